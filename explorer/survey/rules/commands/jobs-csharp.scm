; languages: C#
; contains: BackgroundService | IHostedService | IJob | RecurringJob | BackgroundJob

((class_declaration name: (_) @name (base_list (identifier) @by)) @match
  (#any-of? @by "BackgroundService" "IHostedService" "IJob") (#set! kind "job")
  (#set! method "ExecuteAsync StartAsync Execute"))
((invocation_expression function: (_) @by arguments: (argument_list
  (argument (lambda_expression body: (invocation_expression function: (_) @runs))) . (argument) @schedule.source)) @match
  (#match? @by "(?i)(RecurringJob|jobManager)\\w*\\.AddOrUpdate") (#not-match? @schedule.source "^[a-z]*Options$|^new ")
  (#not-match? @runs "Cron") (#set! kind "schedule"))
((invocation_expression function: (_) @by arguments: (argument_list
  . (argument (lambda_expression body: (invocation_expression function: (_) @runs))))) @match
  (#match? @by "(?i)BackgroundJob\\w*\\.(Enqueue|Schedule)") (#set! kind "schedule"))

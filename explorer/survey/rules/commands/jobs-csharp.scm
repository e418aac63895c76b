; languages: C#
; contains: BackgroundService | IHostedService | IJob | AddOrUpdate

((class_declaration name: (_) @name (base_list (identifier) @by)) @match
  (#any-of? @by "BackgroundService" "IHostedService" "IJob") (#set! kind "job")
  (#set! method "ExecuteAsync StartAsync Execute"))
((invocation_expression function: (_) @by arguments: (argument_list . (argument (string_literal) @name)?
  (argument (lambda_expression body: (invocation_expression function: (_) @runs))) . (argument) @schedule)) @match
  (#match? @by "(?i)^\\w*(RecurringJob|jobManager)\\w*\\.AddOrUpdate") (#set! kind "schedule"))

; languages: Go
; contains: robfig/cron | time.Tick( | hibiken/asynq

((call_expression function: (selector_expression field: (_) @_method) @by
  arguments: (argument_list . (_) @schedule . (_) @runs .)) @match
  (#any-of? @_method "AddFunc" "AddJob") (#set! kind "schedule"))
((function_declaration name: (_) @name body: (block (statement_list (for_statement (range_clause
  right: (call_expression function: (_) @by arguments: (_) @schedule.source)))))) @match
  (#eq? @by "time.Tick") (#set! kind "job"))
((call_expression function: (selector_expression field: (_) @_method) @by arguments: (argument_list . (_) @name . (_) @runs .))
  @match (#eq? @_method "HandleFunc") (#not-match? @name "/") (#set! kind "job"))

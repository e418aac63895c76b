; languages: Python
; contains: celery | huey | dramatiq | rq import | _rq | apscheduler | .task | procrastinate | crontab( | repeat_every

((decorated_definition (decorator) @by definition: (function_definition name: (_) @name) @match)
  (#match? @by "^@([\\w.]+\\.)?((shared_|db_)?task|actor|job)(\\(|\\s*$)") (#set! kind "job"))
((decorated_definition (decorator (call arguments: (_) @schedule.source)) @by
  definition: (function_definition name: (_) @name) @match)
  (#match? @by "^@([\\w.]+\\.)?((db_)?periodic_task|scheduled_job|periodic|repeat_every)\\(") (#set! kind "job"))
((dictionary (pair key: (_) @_task value: (_) @name) (pair key: (_) @_schedule value: (_) @schedule.source)) @match
  (#match? @_task "^.task.$") (#match? @_schedule "^.schedule.$") (#set! kind "schedule"))
((dictionary (pair key: (_) @_schedule value: (_) @schedule.source) (pair key: (_) @_task value: (_) @name)) @match
  (#match? @_task "^.task.$") (#match? @_schedule "^.schedule.$") (#set! kind "schedule"))
((call function: (attribute attribute: (_) @_method) @by
  arguments: (argument_list . (_) @schedule.source . (call function: (attribute object: (_) @runs)))) @match
  (#eq? @_method "add_periodic_task") (#set! kind "schedule"))
((call function: (attribute attribute: (_) @_method) @by arguments: (_) @arguments) @match
  (#eq? @_method "add_job") (#set! kind "schedule"))
((call function: (attribute attribute: (_) @_method) @by arguments: (argument_list . [(identifier) (attribute)] @runs))
  @match (#eq? @_method "enqueue") (#set! kind "enqueue"))

; languages: Ruby
; contains: def perform | Sidekiq:: | ApplicationJob | cron:

((class name: (_) @name superclass: (superclass (_) @by)) @match (#match? @by "(Job|Worker|ActiveJob::Base)$")
  (#not-match? @name "^(Application|Base)(Job|Worker)$") (#set! kind "job") (#set! method "perform"))
((class name: (_) @name body: (body_statement (call method: (_) @_method arguments: (argument_list (_) @by)))) @match
  (#eq? @_method "include") (#match? @by "(^Sidekiq::(Job|Worker)|ApplicationWorker)$")
  (#set! kind "job") (#set! method "perform"))
((hash (pair key: (_) @by value: (string) @schedule) (pair key: (_) @_class value: (_) @name)) @match
  (#eq? @by "cron") (#eq? @_class "class") (#set! kind "schedule"))

; languages: JavaScript, TypeScript
; contains: bullmq | bull" | bull' | node-cron | node-schedule | CronJob | croner | @nestjs/schedule | repeat: | upsertJobScheduler | cron.schedule(

((new_expression constructor: (_) @by arguments: (arguments . (_) @name . (_) @runs)) @match (#eq? @by "Worker")
  (#not-match? @runs "^\\{") (#set! kind "job"))
((call_expression function: (member_expression object: (_) @queue property: (_) @_method) @by
  arguments: (arguments (_) @runs .)) @match (#eq? @_method "process") (#set! kind "job"))
((call_expression function: (_) @by arguments: (arguments . (_) @schedule . (_) @runs)) @match
  (#match? @by "^((\\w*[cC]ron\\.)?schedule|(\\w+\\.)?scheduleJob)$") (#not-match? @runs "^[\"'`]") (#set! kind "schedule"))
((new_expression constructor: (_) @by arguments: (arguments . (_) @schedule . (_) @runs)) @match
  (#any-of? @by "CronJob" "Cron") (#set! kind "schedule"))
((_ [constructor: (_) function: (_)] @by arguments: (arguments (object (pair key: (_) @_key value: (_) @schedule)))) @match
  (#match? @by "^CronJob") (#eq? @_key "cronTime") (#set! kind "schedule"))
((call_expression function: (_) @by arguments: (arguments . (_) @name (object (pair key: (_) @_key value: (_) @schedule.source))))
  @match (#match? @by "\\.add$") (#eq? @_key "repeat") (#set! kind "schedule"))
((call_expression function: (_) @by arguments: (arguments . (_) @name . (_) @schedule.source)) @match
  (#match? @by "\\.upsertJobScheduler$") (#set! kind "schedule"))

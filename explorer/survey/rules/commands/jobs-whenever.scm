; languages: Ruby
; path: (^|/)config/schedule\.rb$

((call method: (_) @by arguments: (_) @schedule.source
  block: (do_block body: (body_statement (call arguments: (argument_list . (string) @name)) @match)))
  (#eq? @by "every") (#set! kind "schedule"))

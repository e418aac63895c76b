; languages: TypeScript
; contains: @nestjs/schedule | @nestjs/bull

((class_body (decorator (call_expression function: (_) @_name arguments: (arguments (_) @schedule))) @by
  . (decorator)* . (method_definition name: (_) @name) @match)
  (#any-of? @_name "Cron" "Interval") (#not-match? @schedule "^\\{") (#set! kind "job"))
((class_body (decorator (call_expression function: (_) @_name)) @by . (method_definition name: (_) @name) @match)
  (#eq? @_name "Process") (#set! kind "job"))
((_ decorator: (decorator (call_expression function: (_) @_name)) @by
  [name: (_) @name declaration: (class_declaration name: (_) @name)]) @match
  (#eq? @_name "Processor") (#set! kind "job") (#set! method "process"))

; languages: TypeScript
; contains: @Controller( | NestFactory | setGlobalPrefix | enableVersioning | useGlobalGuards | APP_GUARD | RouterModule.

([(class_declaration name: (_) @name) (abstract_class_declaration name: (_) @name)] @match (#set! kind "class"))
((class_body (method_definition name: (_) @name) @match) (#set! kind "method"))

([(export_statement (decorator) @value @written.source @match)
  (class_declaration (decorator) @value @written.source @match)
  (abstract_class_declaration (decorator) @value @written.source @match)
  (class_body (decorator) @value @written.source @match)]
  (#not-match? @match "^@Api") (#set! kind "annotation"))

((member_expression object: (identifier) @_factory) @match (#eq? @_factory "NestFactory") (#set! kind "application"))
((call_expression function: (member_expression property: (_) @name) arguments: (_) @arguments) @match
  (#any-of? @name "setGlobalPrefix" "enableVersioning" "useGlobalGuards") (#set! kind "option"))
((object (pair value: (identifier) @_token)) @provider @match (#eq? @_token "APP_GUARD") (#set! kind "guard"))
((call_expression function: (member_expression object: (identifier) @_router) arguments: (_) @arguments) @match
  (#eq? @_router "RouterModule") (#set! kind "modules"))

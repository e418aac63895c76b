; languages: JavaScript, TypeScript
; contains: envalid | @t3-oss/env | arse(process.env | arse(import.meta.env | validate(process.env | validationSchema | envSchema | EnvSchema | convict

((pair key: (property_identifier) @property value: (call_expression) @schema) @match
  (#match? @property "^[A-Z][A-Z\\d_]+$")
  (#match? @schema "^((z|[jJ]oi|yup|envalid)\\s*\\.|(str|bool|num|port|host|url|email|json)\\()") (#set! kind "schema"))
((object (pair key: (_) @_key value: (string) @name)) @schema @match
  (#eq? @_key "env") (#match? @name "^.[A-Z][A-Z\\d_]+.$") (#set! kind "schema"))

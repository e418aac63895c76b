; languages: Rust
; contains: env::var | dotenvy::var | dotenv::var | env = " | env)]

((call_expression function: (scoped_identifier) @_callee arguments: (_) @arguments) @match
  (#match? @_callee "(env|dotenvy)::var(_os)?$") (#set! kind "read"))
((attribute (identifier) @_attribute arguments: (token_tree (identifier) @_key . (string_literal) @name) @schema) @match
  (#any-of? @_attribute "arg" "clap" "structopt") (#eq? @_key "env") (#set! kind "schema"))
((field_declaration_list (attribute_item (attribute arguments: (token_tree) @schema)) . (field_declaration name: (_) @field) @match)
  (#match? @schema "[(,]\\s*env\\s*[,)]") (#set! kind "schema"))

((call_expression function: (field_expression value: (call_expression) @match field: (_) @_method)
  arguments: (arguments [(closure_expression body: (_) @default) (call_expression) @default (string_literal) @default]))
  (#any-of? @_method "unwrap_or" "unwrap_or_else") (#set! kind "fallback"))

; languages: Rust

([(call_expression) (macro_invocation)] @call @match (#set! kind "call"))
([(string_literal) (raw_string_literal)] @text @match (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
([(function_item name: (_) @name return_type: (_)? @type.source) (closure_expression)] @match (#set! kind "function"))

; An extractor is unpacked where it is declared, as in `State(app): State<App>`.
((parameter pattern: [(identifier) @name (tuple_struct_pattern type: (_) (identifier) @name)] type: (_) @type.source)
  @match (#set! kind "parameter"))
((field_declaration name: (_) @name type: (_) @type.source) @match (#set! kind "field"))
((let_declaration pattern: (identifier) @name type: (_)? @type.source value: (_)? @value) @match (#set! kind "variable"))

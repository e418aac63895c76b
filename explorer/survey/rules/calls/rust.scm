; languages: Rust

([(call_expression) (macro_invocation)] @call @match (#set! kind "call"))
([(string_literal) (raw_string_literal)] @text @match (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
; An extractor is unpacked where it is declared, as in `State(app): State<App>`.
((parameter pattern: [(identifier) @name (tuple_struct_pattern type: (_) (identifier) @name)] type: (_) @type.source)
  @match (#set! kind "parameter"))
((let_declaration pattern: (identifier) @name type: (_)? @type.source value: (_)? @value) @match (#set! kind "variable"))

; languages: Rust

([(function_item name: (_) @name return_type: (_)? @type.source) (closure_expression)] @match (#set! kind "function"))
((field_declaration name: (_) @name type: (_) @type.source) @match (#set! kind "field"))

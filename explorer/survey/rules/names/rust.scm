; languages: Rust

([(const_item name: (_) @name value: (_) @value) (static_item name: (_) @name value: (_) @value)
  (let_declaration pattern: (identifier) @name value: (_) @value)] @match (#set! kind "define"))
([(function_item name: (_) @name) (struct_item name: (_) @name) (enum_item name: (_) @name)] @match
  (#set! kind "define"))

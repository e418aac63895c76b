; languages: Rust

([(const_item name: (_) @name value: (_) @value) (static_item name: (_) @name value: (_) @value)
  (let_declaration pattern: (identifier) @name value: (_) @value)] @match (#set! kind "define"))
([(function_item name: (_) @name) (struct_item name: (_) @name) (enum_item name: (_) @name)] @match
  (#set! kind "define"))

((scoped_use_list path: (_) @name) @match (#set! kind "group"))
([(use_declaration argument: [(identifier) (scoped_identifier)] @name @match)
  (use_list [(identifier) (scoped_identifier) (self)] @name @match)
  (use_as_clause path: (_) @name alias: (_) @alias) @match] (#set! kind "use"))
((use_wildcard (_) @name) @match (#set! kind "use all"))

; languages: C#

((variable_declarator name: (_) @name "=" . (_) @value) @match (#set! kind "define"))
([(method_declaration name: (_) @name) (interface_declaration name: (_) @name) (record_declaration name: (_) @name)]
  @match (#set! kind "define"))
((class_declaration name: (_) @name (base_list)? @bases.source) @match (#set! kind "define"))

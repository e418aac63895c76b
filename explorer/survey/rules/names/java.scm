; languages: Java

((variable_declarator name: (_) @name value: (_) @value) @match (#set! kind "define"))
([(method_declaration name: (_) @name) (interface_declaration name: (_) @name) (enum_declaration name: (_) @name)
  (record_declaration name: (_) @name)] @match (#set! kind "define"))
((class_declaration name: (_) @name superclass: (superclass (_) @bases)?) @match (#set! kind "define"))

((import_declaration "static" (scoped_identifier scope: (_) @module name: (_) @name) . ";") @match (#set! kind "import"))
((import_declaration "static" (scoped_identifier) @module (asterisk)) @match (#set! kind "import"))

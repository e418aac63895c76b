; languages: JavaScript, TypeScript

((variable_declarator name: (identifier) @name value: (_) @value) @match (#set! kind "define"))
((function_declaration name: (_) @name) @match (#set! kind "define"))
((class_declaration name: (_) @name (class_heritage)? @bases.source) @match (#set! kind "define"))
((class_body (method_definition name: (_) @name) @match) (#set! kind "define"))

; What a module exports as a whole is named "default", also in CommonJS.
((export_statement value: (_) @value) @match (#set! kind "define") (#set! name "default"))
((export_statement "default" declaration: (_ name: (_) @value)) @match (#set! kind "define") (#set! name "default"))
((export_statement (export_clause (export_specifier name: (_) @value alias: (_) @name)) !source) @match
  (#set! kind "define"))
((assignment_expression left: (member_expression) @_left right: (_) @value) @match
  (#eq? @_left "module.exports") (#set! kind "define") (#set! name "default"))
((assignment_expression left: (member_expression object: (_) @_left property: (_) @name) right: (_) @value) @match
  (#any-of? @_left "exports" "module.exports") (#set! kind "define"))

((import_statement (import_clause (identifier) @alias) source: (_) @module) @match
  (#set! kind "import") (#set! name "default"))
((import_statement (import_clause (namespace_import (_) @alias)) source: (_) @module) @match (#set! kind "import"))
((import_statement (import_clause (named_imports (import_specifier name: (_) @name alias: (_)? @alias)))
  source: (_) @module) @match (#set! kind "import"))
((export_statement (export_clause (export_specifier name: (_) @name alias: (_)? @alias)) source: (_) @module) @match
  (#set! kind "import"))
((export_statement "*" source: (_) @module) @match (#set! kind "import"))
((variable_declarator
  name: (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern key: (_) @name value: (_) @alias)])
  value: (call_expression function: (_) @_call arguments: (arguments (string) @module))) @match
  (#eq? @_call "require") (#set! kind "import"))

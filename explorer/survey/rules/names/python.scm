; languages: Python

((assignment left: (identifier) @name right: (_) @value) @match (#set! kind "define"))
((function_definition name: (_) @name) @match (#set! kind "define"))
((class_definition name: (_) @name superclasses: (_)? @bases) @match (#set! kind "define"))

((import_statement name: (dotted_name) @module.source @alias) @match (#set! kind "import"))
((import_statement name: (aliased_import name: (_) @module.source alias: (_) @alias)) @match (#set! kind "import"))
((import_from_statement module_name: (_) @module.source name: (dotted_name) @name @alias) @match (#set! kind "import"))
((import_from_statement module_name: (_) @module.source name: (aliased_import name: (_) @name alias: (_) @alias)) @match
  (#set! kind "import"))
((import_from_statement module_name: (_) @module.source (wildcard_import)) @match (#set! kind "import"))

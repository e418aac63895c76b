; languages: Python

((call) @call @match (#set! kind "call"))
((string) @text @match (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
((parameters [(identifier) @name (default_parameter name: (_) @name) (typed_parameter . (_) @name type: (_) @type.source)
  (typed_default_parameter name: (_) @name type: (_) @type.source)] @match) (#set! kind "parameter"))
((assignment left: (identifier) @name type: (_)? @type.source right: (_)? @value) @match
  (#set! kind "variable"))
((as_pattern . (_) @value alias: (as_pattern_target (identifier) @name)) @match (#set! kind "variable"))
((for_statement left: (identifier) @name @match) (#set! kind "variable"))

; languages: PHP
; contains: env( | $_ENV

((function_call_expression function: (_) @_callee arguments: (arguments . (_)) @arguments) @match
  (#match? @_callee "^\\\\?(get)?env$") (#set! kind "read"))
((subscript_expression . (variable_name) @_owner . (_) @name) @match (#eq? @_owner "$_ENV") (#set! kind "read"))
((assignment_expression left: (subscript_expression) @match) (#match? @match "^\\$_ENV") (#set! kind "write"))
((binary_expression left: (_) @match "??" right: (_) @default) (#match? @match "env\\(|_ENV") (#set! kind "fallback"))
((conditional_expression condition: (_) @match !body alternative: (_) @default) (#match? @match "env\\(")
  (#set! kind "fallback"))

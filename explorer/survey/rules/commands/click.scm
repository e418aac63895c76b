; languages: Python
; contains: click | typer | .command( | .group(

((decorated_definition (decorator) @call definition: (function_definition name: (_) @name
  body: (block . (expression_statement (string) @help)?)) @match)
  (#match? @call "^@([\\w.]+\\.)?(command|group|callback|option|argument)\\b") (#set! kind "decorator"))
((decorated_definition (decorator) @_call definition: (function_definition parameters: (parameters
  [(identifier) @name (typed_parameter (identifier) @name type: (type (_) @type))
   (default_parameter name: (_) @name value: (_) @default)
   (typed_default_parameter name: (_) @name type: (type (_) @type) value: (_) @default)])) @match)
  (#match? @_call "^@[\\w.]+\\.(command|callback)\\b") (#set! kind "parameter"))
((type (generic_type (type_parameter (type (call function: (_) @_callee) @call)))) @match
  (#match? @_callee "(Option|Argument)$") (#set! kind "annotation"))

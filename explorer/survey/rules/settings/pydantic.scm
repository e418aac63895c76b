; languages: Python
; contains: BaseSettings | Settings):

((class_definition name: (_) @name superclasses: (_) @bases) @match (#set! kind "class"))
((class_definition body: (block (expression_statement
  (assignment left: (identifier) @name type: (_)? @type.source right: (_)? @value) @match))) (#set! kind "field"))

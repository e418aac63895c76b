; languages: Python

((function_definition name: (_) @name return_type: (_)? @type.source) @match (#set! kind "function"))
((class_definition name: (_) @name superclasses: (argument_list [(identifier) (attribute) (subscript)] @type.source @match))
  (#set! kind "base"))
((assignment left: (attribute object: (_) @_self attribute: (_) @name) type: (_)? @type.source right: (_)? @value) @match
  (#eq? @_self "self") (#set! kind "field"))
((class_definition body: (block (expression_statement (assignment left: (_) @name type: (_) @type.source) @match)))
  (#set! kind "field"))

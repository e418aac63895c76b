; languages: C#

([(method_declaration returns: (_) @type.source name: (_) @name) (constructor_declaration) (lambda_expression)] @match
  (#set! kind "function"))
([(class_declaration name: (_) @name (base_list (_) @type.source @match))
  (interface_declaration name: (_) @name (base_list (_) @type.source @match))] (#set! kind "base"))
((property_declaration type: (_) @type.source name: (_) @name) @match (#set! kind "field"))
((field_declaration (variable_declaration type: (_) @type.source (variable_declarator name: (_) @name))) @match
  (#set! kind "field"))
((class_declaration (parameter_list (parameter type: (_) @type.source name: (_) @name) @match)) (#set! kind "field"))

; languages: Java

([(method_declaration type: (_) @type.source name: (_) @name) (constructor_declaration) (lambda_expression)] @match
  (#set! kind "function"))
([(class_declaration name: (_) @name superclass: (superclass (_) @type.source @match))
  (interface_declaration name: (_) @name (extends_interfaces (type_list (_) @type.source @match)))] (#set! kind "base"))
((field_declaration type: (_) @type.source declarator: (variable_declarator name: (_) @name)) @match (#set! kind "field"))

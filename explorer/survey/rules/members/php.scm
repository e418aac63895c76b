; languages: PHP

([(function_definition name: (_) @name return_type: (_)? @type.source) (anonymous_function) (arrow_function)
  (method_declaration name: (_) @name return_type: (_)? @type.source)] @match (#set! kind "function"))
((class_declaration name: (_) @name [(base_clause (_) @type.source @match)
  (declaration_list (use_declaration [(name) (qualified_name)] @type.source @match))]) (#set! kind "base"))
([(property_promotion_parameter type: (_) @type.source name: (_) @name)
  (property_declaration type: (_) @type.source (property_element name: (_) @name))] @match (#set! kind "field"))
((assignment_expression left: (member_access_expression object: (_) @_self name: (_) @name) right: (_) @value) @match
  (#eq? @_self "$this") (#set! kind "field"))

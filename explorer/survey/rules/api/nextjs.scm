; languages: JavaScript, TypeScript

([(export_statement declaration: (function_declaration name: (_) @name))
  (export_statement declaration: (_ (variable_declarator name: (identifier) @name value: (_) @value)))
  (export_statement declaration: (_ (variable_declarator
    name: (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern value: (_) @name)]))))
  (export_statement (export_clause (export_specifier name: (_) @name !alias)))
  (export_statement (export_clause (export_specifier alias: (_) @name)))]
  @match (#set! kind "export"))
([(export_statement "default" declaration: (_ name: (_) @value)) (export_statement value: (_) @value)] @match
  (#set! kind "default"))

([(binary_expression left: (_) @_subject right: (string) @method)
  (switch_statement value: (parenthesized_expression (_) @_subject) body: (_ (switch_case value: (string) @method)))]
  @match (#match? @_subject "^(\\w+[?]?[.])?method$") (#set! kind "method"))

([(pair key: (_) @_key value: (_) @value) (object (shorthand_property_identifier) @_key @value)] @match
  (#eq? @_key "basePath") (#set! kind "base"))

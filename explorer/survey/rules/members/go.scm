; languages: Go

([(function_declaration name: (_) @name result: (_)? @type.source) (func_literal)
  (method_declaration name: (_) @name result: (_)? @type.source)] @match (#set! kind "function"))
((type_spec name: (_) @name type: (struct_type (field_declaration_list (field_declaration !name) @type.source @match)))
  (#set! kind "base"))
((type_spec name: (_) @owner
  type: (struct_type (field_declaration_list (field_declaration name: (_) @name type: (_) @type.source) @match)))
  (#set! kind "field"))

; languages: Go
; contains: env:" | envconfig | envPrefix | caarlos0/env

((type_spec name: (_) @struct type: (struct_type (field_declaration_list
  (field_declaration type: (_) @type tag: (_) @tag) @match))) (#match? @tag "env") (#set! kind "tag"))
((call_expression function: (_) @_callee arguments: (argument_list . (_) @prefix)) @match
  (#match? @_callee "^envconfig\\.(PrefixLookuper|(Must)?Process)$") (#match? @prefix "^\"") (#set! kind "prefix"))
((composite_literal type: (_) @_type body: (literal_value (keyed_element key: (_) @_key value: (_) @prefix))) @match
  (#eq? @_type "env.Options") (#eq? @_key "Prefix") (#set! kind "prefix"))

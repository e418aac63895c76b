; languages: PHP
; contains: Eloquent | Authenticatable | extends Model | protected $table | belongsTo | hasMany

((class_declaration (abstract_modifier)? @abstract.source name: (_) @name (base_clause (_) @bases)) @match
  (#set! kind "class"))
((property_element name: (_) @name default_value: (_) @value) @match (#eq? @name "$table") (#set! kind "field"))
((method_declaration name: (_) @name body: (compound_statement (return_statement (member_call_expression) @value))) @match
  (#match? @value "^\\$this\\s*->(belongsTo|has(One|Many)|morph)") (#set! kind "field"))

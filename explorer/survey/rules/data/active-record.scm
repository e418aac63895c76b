; languages: Ruby
; contains: ApplicationRecord | ActiveRecord::Base | belongs_to | has_many | has_one | table_name

((class name: (_) @name superclass: (superclass (_) @bases)) @match (#set! kind "class"))
((module name: (_) @name) @match (#set! kind "class"))
((class body: (body_statement (call method: (identifier) @_name arguments: (argument_list (_) @value)))) @match
  (#eq? @_name "include") (#set! kind "base"))
((assignment left: (call receiver: (self) method: (_) @name) right: (_) @value) @match (#set! kind "field"))
((call !receiver method: (identifier) @_name arguments: (argument_list . (simple_symbol) @name)) @value @match
  (#any-of? @_name "belongs_to" "has_one" "has_many" "has_and_belongs_to_many") (#set! kind "field"))

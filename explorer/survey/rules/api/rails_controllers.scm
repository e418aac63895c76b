; languages: Ruby
; path: (^|/)app/controllers/

((class name: (_) @name superclass: (superclass (_) @base)) @match (#set! kind "class"))
((method name: (_) @name) @match (#set! kind "action"))
((body_statement (call !receiver method: (_) @_name) @call @match)
  (#match? @_name "^(skip_|prepend_|append_)?before_(action|filter)$") (#set! kind "filter"))
((call !receiver method: (_) @_name arguments: (_) @modules) @match (#eq? @_name "include") (#set! kind "include"))

; languages: Ruby
; contains: OptionParser | optparse | < Thor

((call receiver: (_) method: (_) @_method arguments: (argument_list . (string) @_first)) @call @match
  (#match? @_method "^on(_tail|_head)?$") (#match? @_first "^.-") (#set! kind "chain"))
((class body: (body_statement (call !receiver method: (_) @_method) @call @match))
  (#any-of? @_method "desc" "option" "method_option" "class_option") (#set! kind "thor"))
((class body: (body_statement (method name: (_) @name) @match)) (#set! kind "thor"))

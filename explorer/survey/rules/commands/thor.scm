; languages: Ruby
; contains: < Thor |  desc " |  desc '

((class body: (body_statement (call !receiver method: (_) @_method) @call @match))
  (#any-of? @_method "desc" "option" "method_option" "class_option" "subcommand") (#set! kind "thor"))
((class body: (body_statement (method name: (_) @name) @match)) (#set! kind "thor"))

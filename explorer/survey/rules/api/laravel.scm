; languages: PHP
; contains: Route:: | router-> | withRouting | loadRoutesFrom

([(expression_statement [(scoped_call_expression) (member_call_expression)] @call @match)
  (arrow_function body: [(scoped_call_expression) (member_call_expression)] @call @match)]
  (#match? @call "^([A-Za-z\\\\]*\\\\)?Route\\s*::|^[$](\\w+->)?router\\s*->|^Auth::routes") (#set! kind "call"))
((member_call_expression name: (_) @_name arguments: (_) @arguments @match)
  (#eq? @_name "withRouting") (#set! kind "routing"))
([(require_expression (_) @file) (require_once_expression (_) @file) (include_expression (_) @file)
  (include_once_expression (_) @file)] @match (#set! kind "load"))
((member_call_expression name: (_) @_name arguments: (arguments . (_) @file)) @match
  (#eq? @_name "loadRoutesFrom") (#set! kind "load"))
((foreach_statement . (_) @values . [(variable_name) @name (pair (_) @key (_) @name)] body: (_) @_body) @match
  (#match? @_body "Route::|[$]router|require|include") (#set! kind "loop"))

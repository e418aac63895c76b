; languages: Python
; path: (^|/)management/commands/[^_/][^/]*\.py$

((class_definition name: (_) @name) @match (#eq? @name "Command")
  (#set! kind "class") (#set! program "manage.py") (#set! runs "handle") (#set! named "after its file"))
((class_definition body: (block (expression_statement (assignment left: (_) @_left right: (_) @help)) @match))
  (#eq? @_left "help") (#set! kind "member"))

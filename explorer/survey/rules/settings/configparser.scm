; languages: Python
; contains: configparser

((subscript value: (subscript value: (identifier) @_parser subscript: (string)) subscript: (string) @name) @match
  (#match? @_parser "^(config|cfg|ini)") (#set! kind "read"))
((assignment left: (subscript value: (subscript)) @match) (#set! kind "write"))
((boolean_operator left: (call) @value @match "or" right: (_) @default) (#match? @match "\\]\\[") (#set! kind "fallback"))

; languages: C, C++
; contains: getenv(

((call_expression function: (_) @_callee arguments: (argument_list . (string_literal) @name)) @match
  (#match? @_callee "^(std::|secure_)?getenv$") (#set! kind "read"))

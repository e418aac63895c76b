; languages: Go
; path: (config|env|settings|options)[^/]*(/[^/]*)?$

((keyed_element key: (_) @name value: (_) @entry) @match (#match? @name "^\"[A-Z][A-Z\\d_]+\"$") (#set! kind "option"))
((expression_case value: (expression_list (_) @name @match)) (#match? @name "^\"[A-Z][A-Z\\d_]+\"$")
  (#set! kind "option"))

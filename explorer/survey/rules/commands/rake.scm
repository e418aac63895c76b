; languages: Ruby
; path: \.rake$

((call !receiver method: (_) @_method arguments: (_)) @call @match (#any-of? @_method "namespace" "desc" "task")
  (#set! kind "rake"))

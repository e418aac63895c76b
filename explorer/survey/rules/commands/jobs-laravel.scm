; languages: PHP
; path: (^|/)app/Jobs/

((class_declaration name: (_) @name (base_clause (_) @by) body: (declaration_list (method_declaration name: (_) @_method)))
  @match (#eq? @_method "handle") (#set! kind "job") (#set! method "handle"))

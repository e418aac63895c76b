; languages: Python
; contains: DEFAULT_PERMISSION_CLASSES

((pair key: (string (string_content) @_key) value: (_) @value) @match
  (#eq? @_key "DEFAULT_PERMISSION_CLASSES") (#set! kind "setting"))

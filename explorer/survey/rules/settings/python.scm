; languages: Python
; contains: environ | getenv | decouple | starlette.config | envvar= | getattr(settings

((call function: [(identifier) (attribute)] @_callee arguments: (argument_list) @arguments) @match
  (#match? @_callee "^((\\w+\\.)?getenv|(_?os\\.)?environ\\.(get|setdefault))$") (#set! kind "read"))
((subscript value: (_) @_owner subscript: (_) @name) @match (#match? @_owner "^(os\\.)?environ$") (#set! kind "read"))
((comparison_operator . (string) @name (_) @_owner .) @match (#match? @_owner "^(os\\.)?environ$") (#set! kind "read"))
((assignment left: (subscript value: (_) @_owner) @match) (#match? @_owner "environ$") (#set! kind "write"))

; django-environ, environs, decouple and Starlette.
((call function: [(identifier) (attribute)] @_callee arguments: (argument_list . (string) @_name) @arguments) @match
  (#match? @_callee "^(env(\\.(str|bool|int|float|list|tuple|dict|json|url|path|db|cache|email|\\w+_url))?|(decouple\\.)?config)$")
  (#match? @_name "^.[A-Z][A-Z\\d_]+.$") (#set! kind "read") (#set! by "keyword"))
((call function: (_) @_callee arguments: (argument_list
  (keyword_argument name: (_) @property value: (tuple . (_) . (_) @default .)) @match))
  (#match? @_callee "^(environ\\.)?(FileAware)?Env$") (#set! kind "read"))
((keyword_argument name: (_) @_key value: (string) @name) @match (#eq? @_key "envvar") (#set! kind "read"))
((dictionary (pair key: (_) @_key value: (string) @name)) @schema @match
  (#match? @_key "^.env(_?(key|var|name))?.$") (#match? @name "^.[A-Z][A-Z\\d_]+.$") (#set! kind "schema"))
((call function: (identifier) @_callee arguments: (argument_list . (identifier) @_owner . (string) @name . (_) @default))
  @match (#eq? @_callee "getattr") (#eq? @_owner "settings") (#set! kind "read"))

((boolean_operator left: (call) @value @match "or" right: (_) @default) (#match? @match "env") (#set! kind "fallback"))

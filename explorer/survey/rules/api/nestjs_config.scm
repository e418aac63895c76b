; languages: TypeScript
; path: (?i)config
; contains: refix: | PREFIX:

; What `config.get("app.apiPrefix")` may read.
((pair key: (_) @name value: (_) @value) @match (#match? @name "refix$|PREFIX$") (#set! kind "prefix"))

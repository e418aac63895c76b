; languages: TypeScript

; What `config.get("app.apiPrefix")` may read.
((pair key: (_) @name value: (_) @value) @match (#match? @name "refix$|PREFIX$") (#set! kind "prefix"))

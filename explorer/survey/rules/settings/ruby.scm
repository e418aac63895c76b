; languages: Ruby
; contains: ENV[ | ENV.

((element_reference object: (constant) @_owner . (_) @name) @match (#eq? @_owner "ENV") (#set! kind "read"))
((call receiver: (constant) @_owner method: (_) @_method arguments: (_) @arguments
  block: (block body: (block_body . (_) @default .))?) @match
  (#eq? @_owner "ENV") (#any-of? @_method "fetch" "key?" "has_key?" "include?") (#set! kind "read"))
((assignment left: (element_reference) @match) (#match? @match "^ENV") (#set! kind "write"))
((binary left: (_) @match "||" right: (_) @default) (#match? @match "^ENV") (#set! kind "fallback"))
((operator_assignment left: (_) @match "||=" right: (_) @default) (#match? @match "^ENV") (#set! kind "fallback"))

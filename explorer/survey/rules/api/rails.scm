; languages: Ruby
; path: (^|/)config/routes(/.+)?\.rb$

([(program (call !receiver) @call @match) (body_statement (call !receiver) @call @match)
  (block_body (call !receiver) @call @match) (then (call !receiver) @call @match) (else (call !receiver) @call @match)
  (if_modifier body: (call !receiver) @call @match) (unless_modifier body: (call !receiver) @call @match)]
  (#set! kind "call"))
((call receiver: (call receiver: (_) @owner method: (_) @_routes) block: (_)) @match
  (#eq? @_routes "routes") (#set! kind "routes"))
((call receiver: (_) @values method: (_) @_each block: (_ parameters: (_ . (identifier) @name))) @match
  (#any-of? @_each "each" "each_with_index") (#set! kind "loop"))
((argument_list . (pair key: [(string) (identifier) (constant) (scope_resolution) (call)] @key) @match) (#set! kind "pair"))
((method name: (_) @name) @match (#set! kind "method"))

([(if condition: (_) @condition.source consequence: (_) @match) (if_modifier condition: (_) @condition.source) @match]
  (#set! kind "if"))
([(unless condition: (_) @condition.source consequence: (_) @match)
  (unless_modifier condition: (_) @condition.source) @match]
  (#set! kind "unless"))

; languages: Ruby

([(body_statement (call) @value @match) (block_body (call) @value @match) (then (call) @value @match)
  (if_modifier body: (call) @value @match) (unless_modifier body: (call) @value @match)] (#set! kind "call"))
((assignment left: [(identifier) (constant)] @name right: (_) @value) @match (#set! kind "define"))
((call receiver: (_) @value method: (_) @_each block: (_ parameters: (_ . (identifier) @name .)) @match)
  (#eq? @_each "each") (#set! kind "loop"))

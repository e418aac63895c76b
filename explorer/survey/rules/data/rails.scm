; languages: Ruby

([(body_statement (call) @call @match) (block_body (call) @call @match) (then (call) @call @match)
  (if_modifier body: (call) @call @match) (unless_modifier body: (call) @call @match)] (#set! kind "call"))

; languages: Ruby

((call) @call @match (#set! kind "call"))
((body_statement (identifier) @call @match) (#set! kind "call"))
([(string) (heredoc_body)] @text @match (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
([(method_parameters [(identifier) @name (_ name: (_) @name)] @match) (block_parameters (identifier) @name @match)]
  (#set! kind "parameter"))
((assignment left: (identifier) @name right: (_) @value) @match (#set! kind "variable"))

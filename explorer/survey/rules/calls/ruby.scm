; languages: Ruby

((call) @call @match (#set! kind "call"))
((body_statement (identifier) @call @match) (#set! kind "call"))
([(string) (heredoc_body)] @text @match (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
([(method name: (_) @name) (singleton_method name: (_) @name) (do_block)] @match (#set! kind "function"))
((class name: (_) @name superclass: (superclass (_) @type.source @match)) (#set! kind "base"))
((class name: (_) @name body: (body_statement (call method: (_) @_call arguments: (argument_list (_) @type.source @match))))
  (#eq? @_call "include") (#set! kind "base"))

([(method_parameters [(identifier) @name (_ name: (_) @name)] @match) (block_parameters (identifier) @name @match)]
  (#set! kind "parameter"))
([(assignment left: [(identifier) (instance_variable)] @name right: (_) @value)
  (operator_assignment left: (instance_variable) @name "||=" right: (_) @value)] @match (#set! kind "variable"))

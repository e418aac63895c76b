; languages: Ruby

([(method name: (_) @name) (singleton_method name: (_) @name) (do_block)] @match (#set! kind "function"))
((class name: (_) @name superclass: (superclass (_) @type.source @match)) (#set! kind "base"))
((class name: (_) @name body: (body_statement (call method: (_) @_call arguments: (argument_list (_) @type.source @match))))
  (#eq? @_call "include") (#set! kind "base"))
([(assignment left: (instance_variable) @name right: (_) @value)
  (operator_assignment left: (instance_variable) @name "||=" right: (_) @value)] @match (#set! kind "field"))

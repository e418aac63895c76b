; languages: Ruby

([(method parameters: (_) @parameters.source) (singleton_method parameters: (_) @parameters.source)]
  @match (#set! kind "function"))
((call arguments: (argument_list . [(string) (identifier)])) @call @match (#set! kind "call"))

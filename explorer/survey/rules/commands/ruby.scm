; languages: Ruby
; contains: OptionParser | optparse

((call receiver: (_) method: (_) @_method arguments: (argument_list . (string) @_first)) @call @match
  (#match? @_method "^on(_tail|_head)?$") (#match? @_first "^.-") (#set! kind "chain"))

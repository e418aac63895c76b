; languages: Swift
; contains: processInfo.environment | Environment.get

((call_expression . (navigation_expression) @_callee (call_suffix (value_arguments . (value_argument) @name))) @match
  (#match? @_callee "(processInfo\\.environment|^Environment\\.get)$") (#set! kind "read"))
((nil_coalescing_expression value: (_) @match if_nil: (_) @default) (#set! kind "fallback"))

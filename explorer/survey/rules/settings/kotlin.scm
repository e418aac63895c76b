; languages: Kotlin
; contains: getenv( | System.getProperty(" | @Value(

((call_expression . (navigation_expression) @_callee (value_arguments . (_)) @arguments) @match
  (#any-of? @_callee "System.getenv" "System.getProperty") (#set! kind "read"))
((annotation (constructor_invocation (value_arguments) @text)) @match (#match? @text "\\\\\\$\\{")
  (#set! kind "placeholders"))
((binary_expression left: (_) @match "?:" right: (_) @default) (#match? @match "^System") (#set! kind "fallback"))

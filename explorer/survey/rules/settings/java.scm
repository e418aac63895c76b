; languages: Java
; contains: getenv( | System.getProperty(" | springframework.core.env | @Value( | @ConfigProperty

((method_invocation object: (identifier) @_owner name: (_) @_method arguments: (argument_list . (_)) @arguments) @match
  (#any-of? @_owner "System" "env" "environment") (#any-of? @_method "getenv" "getProperty" "getRequiredProperty")
  (#set! kind "read"))
((method_invocation object: (method_invocation) @_owner name: (_) @_method arguments: (_) @arguments) @match
  (#eq? @_owner "System.getenv()") (#any-of? @_method "get" "getOrDefault") (#set! kind "read"))
((annotation name: (_) @_name arguments: (_) @arguments) @match (#eq? @_name "ConfigProperty") (#set! kind "read"))
((annotation arguments: (_) @text) @match (#match? @text "\\$\\{") (#set! kind "placeholders"))

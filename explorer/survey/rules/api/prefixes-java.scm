; languages: Java
; contains: setContextPath | getServletMappings | DispatcherServlet

((method_invocation name: (_) @_name @match) (#eq? @_name "setContextPath") (#set! kind "unread prefix"))
((method_declaration name: (_) @_name @match body: (_) @_body)
  (#eq? @_name "getServletMappings") (#match? @_body "\"/\\w") (#set! kind "unread prefix"))
((method_invocation name: (_) @_name @match arguments: (_) @_paths)
  (#any-of? @_name "addMapping" "addUrlMappings") (#match? @_paths "\"/\\w[^\"]*/\\*\"") (#set! kind "unread prefix"))

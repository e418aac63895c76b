; languages: Kotlin
; contains: springframework.web.bind | springframework.stereotype.Controller | .ws.rs. | addPathPrefix | web.reactive.function.server | web.servlet.function

((class_declaration name: (_) @name) @match (#set! kind "class"))
((function_declaration name: (_) @name) @match (#set! kind "method"))

([(class_declaration (modifiers (annotation) @value @written.source @match))
  (function_declaration (modifiers (annotation) @value @written.source @match))]
  (#not-match? @match "^@(Api|Operation|Parameter)") (#set! kind "annotation"))
((import) @match
  (#match? @match "springframework.*[.](RouterFunctions?|coRouter|router);?\\s*$") (#set! kind "functional"))
((call_expression (navigation_expression (identifier) @_name .) (value_arguments) @arguments) @match
  (#eq? @_name "addPathPrefix") (#set! kind "prefix"))

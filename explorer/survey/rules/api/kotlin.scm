; languages: Kotlin
; contains: springframework.web.bind | springframework.stereotype.Controller | .ws.rs. | web.reactive.function.server | web.servlet.function

((class_declaration name: (_) @name) @match (#set! kind "class"))
((function_declaration name: (_) @name) @match (#set! kind "method"))

([(class_declaration (modifiers (annotation) @value @written.source @match))
  (function_declaration (modifiers (annotation) @value @written.source @match))]
  (#not-match? @match "^@(Api|Operation|Parameter)") (#set! kind "annotation"))
((import) @match
  (#match? @match "springframework.*[.](RouterFunctions?|coRouter|router);?\\s*$") (#set! kind "functional"))

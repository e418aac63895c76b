; languages: Java
; contains: springframework.web.bind | springframework.stereotype.Controller | .ws.rs. | addPathPrefix | web.reactive.function.server | web.servlet.function

([(class_declaration name: (_) @name) (interface_declaration name: (_) @name) (record_declaration name: (_) @name)]
  @match (#set! kind "class"))
((method_declaration name: (_) @name) @match (#set! kind "method") (#set! overloads "yes"))

([(class_declaration (modifiers [(annotation) (marker_annotation)] @value @written.source @match))
  (interface_declaration (modifiers [(annotation) (marker_annotation)] @value @written.source @match))
  (record_declaration (modifiers [(annotation) (marker_annotation)] @value @written.source @match))
  (method_declaration (modifiers [(annotation) (marker_annotation)] @value @written.source @match))]
  (#not-match? @match "^@(Api|Operation|Parameter)") (#set! kind "annotation"))
((import_declaration) @match
  (#match? @match "springframework.*[.](RouterFunctions?|coRouter|router);?\\s*$") (#set! kind "functional"))
((method_invocation name: (_) @_name arguments: (_) @arguments) @match
  (#eq? @_name "addPathPrefix") (#set! kind "prefix"))

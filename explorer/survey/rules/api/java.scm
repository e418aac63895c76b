; languages: Java
; contains: springframework.web.bind | springframework.stereotype.Controller | .ws.rs.

([(class_declaration name: (_) @name) (interface_declaration name: (_) @name) (record_declaration name: (_) @name)]
  @match (#set! kind "class"))
((method_declaration name: (_) @name) @match (#set! kind "method"))

([(class_declaration (modifiers [(annotation) (marker_annotation)] @value @written.source @match))
  (interface_declaration (modifiers [(annotation) (marker_annotation)] @value @written.source @match))
  (record_declaration (modifiers [(annotation) (marker_annotation)] @value @written.source @match))
  (method_declaration (modifiers [(annotation) (marker_annotation)] @value @written.source @match))]
  (#not-match? @match "^@(Api|Operation|Parameter|Override)") (#set! kind "annotation"))

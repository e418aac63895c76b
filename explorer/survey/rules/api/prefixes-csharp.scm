; languages: C#
; contains: UsePathBase | ModelConvention

((invocation_expression function: (member_access_expression name: (_) @_name @match))
  (#eq? @_name "UsePathBase") (#set! kind "unread prefix"))
((class_declaration name: (_) @match (base_list) @_bases body: (_) @_body)
  (#match? @_bases "ModelConvention") (#match? @_body "AttributeRouteModel") (#set! kind "unread prefix"))

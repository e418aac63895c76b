; languages: C#
; contains: [Http | , Http | [Route( | [ApiController | : Controller | Controller : | ControllerRoute | RouteTokenTransformerConvention | UseMvc | IOutboundParameterTransformer

((class_declaration name: (_) @name) @match (#set! kind "class"))
((method_declaration (modifier)* @modifiers.source name: (_) @name) @match (#set! kind "method"))

([(class_declaration (attribute_list (attribute) @value @written.source @match))
  (method_declaration (attribute_list (attribute) @value @written.source @match))]
  (#not-match? @match "^(Produces|Swagger)") (#set! kind "annotation"))

((invocation_expression function: (member_access_expression name: (_) @name) arguments: (_) @arguments) @match
  (#any-of? @name "MapControllerRoute" "MapAreaControllerRoute" "MapDefaultControllerRoute" "MapRoute"
    "UseMvcWithDefaultRoute")
  (#set! kind "convention"))
((object_creation_expression type: (_) @_type) @match
  (#eq? @_type "RouteTokenTransformerConvention") (#set! kind "transformer"))
((class_declaration (base_list) @_bases body: (_) @_body) @match
  (#match? @_bases "IOutboundParameterTransformer") (#match? @_body "[$]1-[$]2|-[$]1|Kebab") (#set! kind "hyphens"))

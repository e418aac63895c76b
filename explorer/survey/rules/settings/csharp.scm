; languages: C#
; contains: GetEnvironmentVariable( | onfiguration[ | onfig[ | AppSettings[ | GetValue< | GetConnectionString(

((invocation_expression function: (member_access_expression) @_callee arguments: (argument_list . (argument) @name))
  @match (#match? @_callee "Environment\\.GetEnvironmentVariable$") (#set! kind "read"))
((invocation_expression function: (member_access_expression) @_callee arguments: (_) @arguments) @match
  (#match? @_callee "[cC]onfig(uration)?\\.GetValue<") (#set! kind "read"))
((invocation_expression function: (member_access_expression name: (_) @_method) arguments: (_) @arguments) @match
  (#eq? @_method "GetConnectionString") (#set! kind "read") (#set! prefix "ConnectionStrings:"))
((element_access_expression expression: (_) @_owner subscript: (_) @arguments) @match
  (#match? @_owner "(\\b_?[cC]onfig(uration)?|AppSettings)$") (#set! kind "read"))
((assignment_expression left: (element_access_expression) @match) (#set! kind "write"))
((binary_expression left: (_) @match "??" right: (_) @default) (#set! kind "fallback"))

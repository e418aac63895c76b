; languages: Go
; contains: "flag" | spf13/cobra | spf13/pflag | urfave/cli

((var_spec name: (_) @variable value: (_) @call) @match
  (#match? @call "^&?(cobra|cli)\\.(Command|App)\\{|^p?flag\\.NewFlagSet") (#set! kind "global"))
([(short_var_declaration left: (_) @variable right: (_) @call) (assignment_statement left: (_) @variable right: (_) @call)]
  @match (#match? @call "^&?(cobra|cli)\\.(Command\\{|App\\{|NewApp)|^[\\w.]+\\.(NewFlagSet|\\w*Flags)\\(") (#set! kind "chain"))
((assignment_statement left: (expression_list (selector_expression) @field) right: (_) @call) @match
  (#match? @field "\\.(Name|Usage|Short|Flags|Commands|Action|RunE?)$") (#set! kind "field"))
((return_statement (expression_list . [(identifier) (unary_expression) (composite_literal)] @call @returned)) @match
  (#match? @call "^&?(cobra|cli)\\.(Command|App)\\{|^\\w+$") (#set! kind "chain"))
((call_expression function: (selector_expression field: (_) @_method) arguments: (argument_list . (_))) @call @match
  (#match? @_method "^(AddCommand|((String|Bool|U?[iI]nt|Float|Duration|Count|IP|Text)(\\d+|Slice|Array|To\\w+?|Func)?(Var)?|Var|Func)P?)$")
  (#set! kind "chain"))
((expression_statement (call_expression function: (_) @_callee arguments: (argument_list . (identifier))) @call) @match
  (#match? @_callee "(Flags?|Commands?|Options)$") (#set! kind "pass"))

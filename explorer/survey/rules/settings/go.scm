; languages: Go
; contains: Getenv | LookupEnv | os.Environ | EnvVar

((call_expression function: (selector_expression) @_callee arguments: (_) @arguments) @match
  (#match? @_callee "^(os|syscall)\\.(Getenv|LookupEnv)$") (#set! kind "read"))
((literal_value (keyed_element key: (_) @_key value: (_) @names) @match) @schema
  (#any-of? @_key "EnvVar" "EnvVars" "Sources") (#match? @names "^(\"|\\[\\]string|cli\\.EnvVars)")
  (#set! kind "schema"))
((call_expression function: (selector_expression) @_callee) @match (#eq? @_callee "os.Environ") (#set! kind "whole"))

((statement_list (short_var_declaration left: (_) @_variable right: (expression_list . (call_expression) @match .))
  . (if_statement condition: (binary_expression left: (_) @_tested "==") consequence: (block (statement_list
    (assignment_statement left: (_) @_set right: (_) @default)))))
  (#eq? @_variable @_tested) (#eq? @_variable @_set) (#set! kind "fallback"))

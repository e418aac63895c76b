; languages: JavaScript, TypeScript
; contains: commander | yargs | from 'cac' | from "cac"

([(expression_statement [(call_expression) (await_expression) (member_expression)] @call)
  (variable_declarator name: (_) @variable value: [(call_expression) (new_expression) (await_expression) (member_expression)] @call)
  (arrow_function body: (call_expression) @call)
  (return_statement (call_expression) @call @returned)] @match
  (#match? @call "^new [\\w.]*Command\\(|^(cac|createCommand)\\(|\\.(command|options?|requiredOption|add(Option|Command|Argument)|arguments?|positional|name|description|action)\\(")
  (#set! kind "chain"))
((object (pair key: (_) @_key value: (string))) @call @match (#eq? @_key "command")
  (#match? @call "\\bhandler\\b|\\bbuilder\\b") (#set! kind "literal"))
((expression_statement (call_expression function: (identifier) arguments: (arguments . (identifier))) @call) @match
  (#set! kind "pass"))

; languages: Rust
; contains: Router::new | Router::< | .route( | .nest( | : Router

([(function_item name: (_) @name) (closure_expression)] @match (#set! kind "function"))
((parameter pattern: (_) @name type: (_) @type.source) @match (#set! kind "parameter"))

((if_expression) @match (#set! kind "branch"))

((let_declaration pattern: (identifier) @target value: [(call_expression) (identifier) (string_literal) (field_expression)
  (await_expression) (try_expression) (reference_expression) (macro_invocation) (struct_expression)] @value) @match
  (#set! kind "declare"))
((let_declaration pattern: (identifier) @target value: [
  (block [(call_expression) (identifier)] @value @match)
  (if_expression consequence: (block [(call_expression) (identifier)] @value @match))]) (#set! kind "assign"))
((let_declaration pattern: (identifier) @target value: (if_expression
  alternative: (else_clause (block [(call_expression) (identifier)] @value @match)))) (#set! kind "assign"))
((assignment_expression left: (_) @target right: (_) @value) @match (#set! kind "assign"))
((expression_statement [(call_expression) (await_expression) (try_expression)] @value) @match (#set! kind "do"))
((return_expression (_) @value) @match (#set! kind "return"))
((function_item body: (block [(call_expression) (identifier) (await_expression)] @value @match)) (#set! kind "return"))

; languages: PHP
; contains: ShouldQueue | $schedule-> | Schedule::

((class_declaration name: (_) @name (class_interface_clause (_) @by)
  body: (declaration_list (method_declaration name: (_) @_method))) @match
  (#match? @by "ShouldQueue") (#eq? @_method "handle") (#set! kind "job") (#set! method "handle"))
((expression_statement (_) @chain) @match (#match? @chain "^(\\$schedule\\s*->|Schedule::)(command|job|call|exec)\\(")
  (#set! kind "schedule"))

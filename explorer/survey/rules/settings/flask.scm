; languages: Python
; contains: app.config | Config: | Config(

((subscript value: (attribute) @_owner subscript: (string) @name) @match
  (#match? @_owner "^(current_)?app\\.config$") (#match? @name "^.[A-Z][A-Z\\d_]+.$") (#set! kind "read"))
((call function: (attribute) @_callee arguments: (argument_list . (string) @_name) @arguments) @match
  (#match? @_callee "^(current_)?app\\.config\\.(get|setdefault)$") (#match? @_name "^.[A-Z][A-Z\\d_]+.$")
  (#set! kind "read"))
((assignment left: (subscript value: (attribute) @_owner) @match) (#match? @_owner "app\\.config$") (#set! kind "write"))

; The class that is given to `from_object`. Its subclasses hold what differs in one environment, which is no default.
((class_definition name: (_) @_class body: (block (expression_statement
  (assignment left: (identifier) @property right: [(string) (integer) (float) (true) (false) (list)] @default) @match)))
  (#match? @_class "^(Base|Default)?Config$") (#match? @property "^[A-Z][A-Z\\d_]+$") (#set! kind "read"))

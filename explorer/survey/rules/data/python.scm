; languages: Python
; contains: django.db | gis.db | auth.models | SQLModel | models.Model | ForeignKey( | Column( | mapped_column | Mapped[ | __tablename__ | table=True | AppConfig | AUTH_USER_MODEL

((class_definition name: (_) @name superclasses: (_)? @bases) @match (#set! kind "class"))
((class_definition body: (block (expression_statement
  (assignment left: (identifier) @name type: (_)? @type.source right: (_)? @value) @match))) (#set! kind "field"))
((decorated_definition (decorator) @_decorator
  definition: (function_definition name: (_) @name body: (block (return_statement (_) @value)))) @match
  (#match? @_decorator "declared_attr") (#set! kind "field"))

((call function: [(identifier) @_name (attribute attribute: (_) @_name)] arguments: (_) @arguments) @match
  (#eq? @_name "Table") (#set! kind "table"))
((module (expression_statement (assignment left: (identifier) @_name right: (_) @value) @match))
  (#eq? @_name "AUTH_USER_MODEL") (#set! kind "user model"))
((module (function_definition name: (_) @name body: (block (return_statement (call function: (_) @_maker)))) @match)
  (#match? @_maker "^([a-z]+\\.)?(Column|mapped_column)$") (#set! kind "column helper"))

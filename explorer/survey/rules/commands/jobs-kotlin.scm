; languages: Kotlin
; contains: @Scheduled

((function_declaration (modifiers (annotation (constructor_invocation (user_type) @by (value_arguments) @schedule.source)))
  name: (_) @name) @match (#eq? @by "Scheduled") (#set! kind "job"))

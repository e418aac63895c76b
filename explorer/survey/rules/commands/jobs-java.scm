; languages: Java
; contains: @Scheduled | org.quartz | @Recurring

((method_declaration (modifiers (annotation name: (_) @_name arguments: (_) @schedule.source) @by) name: (_) @name) @match
  (#any-of? @_name "Scheduled" "Recurring") (#set! kind "job"))
((class_declaration name: (_) @name [(superclass (_) @by) (super_interfaces (type_list (_) @by))]) @match
  (#any-of? @by "Job" "QuartzJobBean") (#set! kind "job") (#set! method "execute executeInternal"))

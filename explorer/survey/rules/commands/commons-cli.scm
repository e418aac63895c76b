; languages: Java
; contains: Option.builder( | commons.cli.Options

((method_invocation name: (_) @_method arguments: (argument_list . [(method_invocation) (string_literal)])) @call @match
  (#eq? @_method "addOption") (#set! kind "chain"))

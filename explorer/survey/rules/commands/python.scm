; languages: Python
; contains: add_argument | add_parser | ArgumentParser | add_option( | add_command( | typer

((expression_statement [(call) @call (assignment left: (_) @variable right: (call) @call)]) @match
  (#match? @call "^[\\w.]*(add_(\\w+_)?(argument|option|group|parser|subparsers|command|typer)|set_defaults|ArgumentParser|OptionParser|Typer)\\(")
  (#set! kind "chain"))
((call function: [(identifier) (attribute)] arguments: (argument_list . (identifier))) @call @match
  (#match? @call "^[\\w.]*(add|register|setup|configure|arg|opt|parser)\\w*\\(") (#set! kind "pass"))

; languages: Rust
; contains: clap | structopt | Subcommand

((attribute_item (attribute (identifier) @_name) @call) @match
  (#any-of? @_name "derive" "command" "arg" "clap" "structopt") (#set! kind "attribute"))
((line_comment outer: (_) doc: (_) @help.source) @match (#set! kind "doc"))
([(struct_item name: (_) @name) (enum_item name: (_) @name)] @match (#set! kind "type"))
((field_declaration name: (_) @name type: (_) @type.source) @match (#set! kind "value"))
((enum_variant name: (_) @name body: (ordered_field_declaration_list type: (_) @type.source)?) @match
  (#set! kind "variant"))
([(function_item) (const_item) (static_item) (impl_item) (mod_item) (trait_item) (type_item)] @match (#set! kind "other"))

([(let_declaration pattern: (_) @variable value: (call_expression) @call) (block (call_expression) @call @returned .)
  (assignment_expression left: (_) @variable right: (call_expression) @call)] @match
  (#match? @call "^(clap::)?(Command|App)::new|^(clap::)?command!|^\\w+\\s*\\.(arg|subcommand)\\(\\s*(Arg|Command)::")
  (#match? @call "\\.(about|version|subcommand)\\(|Arg::|arg!|clap::") (#set! kind "chain"))

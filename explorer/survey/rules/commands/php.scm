; languages: PHP
; contains: $signature = | Console\Command | Artisan::command

((class_declaration name: (_) @name body: (declaration_list
  (property_declaration (property_element name: (_) @_property default_value: (_) @signature)))) @match
  (#eq? @_property "$signature") (#set! kind "class") (#set! program "artisan") (#set! runs "handle"))
((class_declaration attributes: (attribute_list (attribute_group (attribute (name) @_attribute) @call)) name: (_) @name)
  @match (#eq? @_attribute "AsCommand") (#set! kind "class") (#set! runs "execute handle __invoke"))
((class_declaration name: (_) @name (base_clause) @_base) @match (#match? @_base "Command$")
  (#set! kind "class") (#set! runs "execute handle"))
((property_element name: (_) @_name default_value: (_) @help) @match
  (#any-of? @_name "$description" "$defaultDescription") (#set! kind "member"))
((property_element name: (_) @_name default_value: (_) @title) @match (#any-of? @_name "$name" "$defaultName")
  (#set! kind "member"))
((expression_statement (_) @call) @match
  (#match? @call "^\\$this\\s*->(setName|setDescription|setDefinition|setHelp|setAliases|addOption|addArgument)\\(")
  (#set! kind "chain"))
((expression_statement (_) @call) @match (#match? @call "^Artisan::command") (#set! kind "closure"))

; languages: Ruby

((assignment left: [(constant) (identifier)] @name right: (_) @value) @match (#set! kind "define"))
([(method name: (_) @name) (singleton_method name: (_) @name) (module name: (_) @name)] @match (#set! kind "define"))
((class name: (_) @name superclass: (superclass (_) @bases)?) @match (#set! kind "define"))

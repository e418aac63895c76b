; languages: Python
; contains: urlpatterns | ROOT_URLCONF | django.urls import include | django.urls import path | Router( | FastAPI( | Flask( | Blueprint( | Api( | Namespace( | router. | _router( | @app. | .route( | .get("/ | .post("/ | .get('/ | .post('/ | add_url_rule | add_resource | add_namespace | register_blueprint

((function_definition name: (_) @name) @match (#set! kind "function"))
((class_definition name: (_) @name) @match (#set! kind "class"))
((decorated_definition (decorator) @value definition: (_) @match) (#set! kind "decorator"))
((parameters (identifier) @name @match) (#set! kind "parameter"))
((typed_parameter (identifier) @name type: (_) @type.source) @match (#set! kind "parameter"))
((default_parameter name: (_) @name value: (_) @value) @match (#set! kind "parameter"))
((typed_default_parameter name: (_) @name type: (_) @type.source value: (_) @value) @match (#set! kind "parameter"))

((if_statement) @match (#set! kind "branch"))
((for_statement left: [(identifier) @name (pattern_list) @names.source] right: (_) @value) @match (#set! kind "loop"))

((assignment left: (_) @target right: (_) @value) @match (#set! kind "assign"))
((augmented_assignment left: (identifier) @target operator: "+=" right: (_) @value) @match (#set! kind "add"))
((expression_statement (call) @value) @match (#set! kind "do"))
((return_statement (_) @value) @match (#set! kind "return"))

; languages: Go
; contains: viper.

((call_expression function: (selector_expression operand: (_) @_owner field: (_) @method)) @call @match
  (#any-of? @_owner "viper" "v")
  (#match? @method "^(SetDefault|BindEnv|SetEnvPrefix|SetEnvKeyReplacer|AutomaticEnv|Get((String|Bool|U?[iI]nt|Float|Duration)\\w*)?)$")
  (#set! kind "viper"))

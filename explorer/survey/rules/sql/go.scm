; languages: Go
; contains: CREATE TABLE | create table | ALTER TABLE | alter table | DROP TABLE | drop table

([(raw_string_literal) (interpreted_string_literal) (binary_expression)] @sql @match
  (#match? @sql "(?i)(create|alter|drop|rename) +table") (#set! kind "sql"))
([(keyed_element . (literal_element) @_name) (const_spec name: (_) @_name) (var_spec name: (_) @_name)] @match
  (#match? @_name "^([dD]own|[rR]ollback)|Down$") (#set! kind "unused"))

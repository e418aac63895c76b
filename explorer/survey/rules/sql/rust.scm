; languages: Rust
; contains: CREATE TABLE | create table | ALTER TABLE | alter table | DROP TABLE | drop table

([(string_literal) (raw_string_literal)] @sql @match
  (#match? @sql "(?i)(create|alter|drop|rename) +table") (#set! kind "sql"))
((call_expression function: (field_expression field: (_) @_name) arguments: (_) @match)
  (#eq? @_name "down") (#set! kind "unused"))

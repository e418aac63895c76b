; languages: C#
; contains: CREATE TABLE | create table | ALTER TABLE | alter table | DROP TABLE | drop table

([(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression) (binary_expression)] @sql @match
  (#match? @sql "(?i)(create|alter|drop|rename) +table") (#set! kind "sql"))

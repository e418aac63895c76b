; languages: Java
; contains: CREATE TABLE | create table | ALTER TABLE | alter table | DROP TABLE | drop table

([(string_literal) (binary_expression)] @sql @match
  (#match? @sql "(?i)(create|alter|drop|rename) +table") (#set! kind "sql"))

; languages: Python
; contains: CREATE TABLE | create table | ALTER TABLE | alter table | DROP TABLE | drop table

([(string) (concatenated_string) (binary_operator)] @sql @match
  (#match? @sql "(?i)(create|alter|drop|rename) +table") (#set! kind "sql"))
((expression_statement (string) @match) (#set! kind "unused"))

; languages: Swift
; contains: CREATE TABLE | create table | ALTER TABLE | alter table | DROP TABLE | drop table

([(line_string_literal) (multi_line_string_literal)] @sql @match
  (#match? @sql "(?i)(create|alter|drop|rename) +table") (#set! kind "sql"))

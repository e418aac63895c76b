; languages: Ruby
; contains: CREATE TABLE | create table | ALTER TABLE | alter table | DROP TABLE | drop table

([(string) (heredoc_body)] @sql @match
  (#match? @sql "(?i)(create|alter|drop|rename) +table") (#set! kind "sql"))

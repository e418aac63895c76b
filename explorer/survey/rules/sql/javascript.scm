; languages: JavaScript, TypeScript
; contains: CREATE TABLE | create table | ALTER TABLE | alter table | DROP TABLE | drop table

([(string) (template_string) (binary_expression)] @sql @match
  (#match? @sql "(?i)(create|alter|drop|rename) +table") (#set! kind "sql"))
([(pair key: (_) @_name) (assignment_expression left: (member_expression property: (_) @_name))] @match
  (#eq? @_name "down") (#set! kind "unused"))
((call_expression function: (member_expression property: (_) @_name) arguments: (arguments . (string) @sql)) @match
  (#eq? @_name "dropTable") (#set! kind "sql") (#set! before "DROP TABLE "))

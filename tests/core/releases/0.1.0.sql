BEGIN TRANSACTION;
CREATE TABLE "access_attempt" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL, "address" varchar(50) NOT NULL, "at" datetime NOT NULL);
CREATE TABLE "access_entry" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "at" datetime NOT NULL, "user" text NOT NULL, "token" text NOT NULL, "address" text NOT NULL, "action" text NOT NULL, "server" text NOT NULL, "bank" text NOT NULL, "path" text NOT NULL, "detail" text NOT NULL, "outcome" varchar(10) NOT NULL, "job_id" bigint NULL REFERENCES "jobs_job" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "access_entry" VALUES(1,'2026-12-25 08:57:46.091576','','','command line','user:add','','','','Added admin as admin.','done',NULL);
INSERT INTO "access_entry" VALUES(2,'2026-12-25 08:57:49.116383','','','command line','user:password','','','','The password of admin is changed.','done',NULL);
CREATE TABLE "access_token" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(60) NOT NULL, "role" varchar(10) NOT NULL, "digest" varchar(64) NOT NULL UNIQUE, "created_at" datetime NOT NULL, "expires_at" datetime NULL, "used_at" datetime NULL, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_token_per_name" UNIQUE ("user_id", "name"));
CREATE TABLE "auth_group" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL UNIQUE);
CREATE TABLE "auth_group_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_permission" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content_type_id" integer NOT NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "codename" varchar(100) NOT NULL, "name" varchar(255) NOT NULL);
INSERT INTO "auth_permission" VALUES(1,1,'add_chosenserver','Can add chosen server');
INSERT INTO "auth_permission" VALUES(2,1,'change_chosenserver','Can change chosen server');
INSERT INTO "auth_permission" VALUES(3,1,'delete_chosenserver','Can delete chosen server');
INSERT INTO "auth_permission" VALUES(4,1,'view_chosenserver','Can view chosen server');
INSERT INTO "auth_permission" VALUES(5,2,'add_lease','Can add lease');
INSERT INTO "auth_permission" VALUES(6,2,'change_lease','Can change lease');
INSERT INTO "auth_permission" VALUES(7,2,'delete_lease','Can delete lease');
INSERT INTO "auth_permission" VALUES(8,2,'view_lease','Can view lease');
INSERT INTO "auth_permission" VALUES(9,3,'add_job','Can add job');
INSERT INTO "auth_permission" VALUES(10,3,'change_job','Can change job');
INSERT INTO "auth_permission" VALUES(11,3,'delete_job','Can delete job');
INSERT INTO "auth_permission" VALUES(12,3,'view_job','Can view job');
INSERT INTO "auth_permission" VALUES(13,4,'add_attempt','Can add attempt');
INSERT INTO "auth_permission" VALUES(14,4,'change_attempt','Can change attempt');
INSERT INTO "auth_permission" VALUES(15,4,'delete_attempt','Can delete attempt');
INSERT INTO "auth_permission" VALUES(16,4,'view_attempt','Can view attempt');
INSERT INTO "auth_permission" VALUES(17,5,'add_entry','Can add entry');
INSERT INTO "auth_permission" VALUES(18,5,'change_entry','Can change entry');
INSERT INTO "auth_permission" VALUES(19,5,'delete_entry','Can delete entry');
INSERT INTO "auth_permission" VALUES(20,5,'view_entry','Can view entry');
INSERT INTO "auth_permission" VALUES(21,6,'add_token','Can add token');
INSERT INTO "auth_permission" VALUES(22,6,'change_token','Can change token');
INSERT INTO "auth_permission" VALUES(23,6,'delete_token','Can delete token');
INSERT INTO "auth_permission" VALUES(24,6,'view_token','Can view token');
INSERT INTO "auth_permission" VALUES(25,7,'add_roster','Can add roster');
INSERT INTO "auth_permission" VALUES(26,7,'change_roster','Can change roster');
INSERT INTO "auth_permission" VALUES(27,7,'delete_roster','Can delete roster');
INSERT INTO "auth_permission" VALUES(28,7,'view_roster','Can view roster');
INSERT INTO "auth_permission" VALUES(29,8,'add_bankstate','Can add bank state');
INSERT INTO "auth_permission" VALUES(30,8,'change_bankstate','Can change bank state');
INSERT INTO "auth_permission" VALUES(31,8,'delete_bankstate','Can delete bank state');
INSERT INTO "auth_permission" VALUES(32,8,'view_bankstate','Can view bank state');
INSERT INTO "auth_permission" VALUES(33,9,'add_budget','Can add budget');
INSERT INTO "auth_permission" VALUES(34,9,'change_budget','Can change budget');
INSERT INTO "auth_permission" VALUES(35,9,'delete_budget','Can delete budget');
INSERT INTO "auth_permission" VALUES(36,9,'view_budget','Can view budget');
INSERT INTO "auth_permission" VALUES(37,10,'add_gap','Can add gap');
INSERT INTO "auth_permission" VALUES(38,10,'change_gap','Can change gap');
INSERT INTO "auth_permission" VALUES(39,10,'delete_gap','Can delete gap');
INSERT INTO "auth_permission" VALUES(40,10,'view_gap','Can view gap');
INSERT INTO "auth_permission" VALUES(41,11,'add_call','Can add call');
INSERT INTO "auth_permission" VALUES(42,11,'change_call','Can change call');
INSERT INTO "auth_permission" VALUES(43,11,'delete_call','Can delete call');
INSERT INTO "auth_permission" VALUES(44,11,'view_call','Can view call');
INSERT INTO "auth_permission" VALUES(45,12,'add_evidence','Can add evidence');
INSERT INTO "auth_permission" VALUES(46,12,'change_evidence','Can change evidence');
INSERT INTO "auth_permission" VALUES(47,12,'delete_evidence','Can delete evidence');
INSERT INTO "auth_permission" VALUES(48,12,'view_evidence','Can view evidence');
INSERT INTO "auth_permission" VALUES(49,13,'add_hold','Can add hold');
INSERT INTO "auth_permission" VALUES(50,13,'change_hold','Can change hold');
INSERT INTO "auth_permission" VALUES(51,13,'delete_hold','Can delete hold');
INSERT INTO "auth_permission" VALUES(52,13,'view_hold','Can view hold');
INSERT INTO "auth_permission" VALUES(53,14,'add_topic','Can add topic');
INSERT INTO "auth_permission" VALUES(54,14,'change_topic','Can change topic');
INSERT INTO "auth_permission" VALUES(55,14,'delete_topic','Can delete topic');
INSERT INTO "auth_permission" VALUES(56,14,'view_topic','Can view topic');
INSERT INTO "auth_permission" VALUES(57,15,'add_work','Can add work');
INSERT INTO "auth_permission" VALUES(58,15,'change_work','Can change work');
INSERT INTO "auth_permission" VALUES(59,15,'delete_work','Can delete work');
INSERT INTO "auth_permission" VALUES(60,15,'view_work','Can view work');
INSERT INTO "auth_permission" VALUES(61,16,'add_addedfolder','Can add added folder');
INSERT INTO "auth_permission" VALUES(62,16,'change_addedfolder','Can change added folder');
INSERT INTO "auth_permission" VALUES(63,16,'delete_addedfolder','Can delete added folder');
INSERT INTO "auth_permission" VALUES(64,16,'view_addedfolder','Can view added folder');
INSERT INTO "auth_permission" VALUES(65,17,'add_watch','Can add watch');
INSERT INTO "auth_permission" VALUES(66,17,'change_watch','Can change watch');
INSERT INTO "auth_permission" VALUES(67,17,'delete_watch','Can delete watch');
INSERT INTO "auth_permission" VALUES(68,17,'view_watch','Can view watch');
INSERT INTO "auth_permission" VALUES(69,18,'add_tally','Can add tally');
INSERT INTO "auth_permission" VALUES(70,18,'change_tally','Can change tally');
INSERT INTO "auth_permission" VALUES(71,18,'delete_tally','Can delete tally');
INSERT INTO "auth_permission" VALUES(72,18,'view_tally','Can view tally');
INSERT INTO "auth_permission" VALUES(73,19,'add_sighting','Can add sighting');
INSERT INTO "auth_permission" VALUES(74,19,'change_sighting','Can change sighting');
INSERT INTO "auth_permission" VALUES(75,19,'delete_sighting','Can delete sighting');
INSERT INTO "auth_permission" VALUES(76,19,'view_sighting','Can view sighting');
INSERT INTO "auth_permission" VALUES(77,20,'add_row','Can add row');
INSERT INTO "auth_permission" VALUES(78,20,'change_row','Can change row');
INSERT INTO "auth_permission" VALUES(79,20,'delete_row','Can delete row');
INSERT INTO "auth_permission" VALUES(80,20,'view_row','Can view row');
INSERT INTO "auth_permission" VALUES(81,21,'add_pagecopy','Can add page copy');
INSERT INTO "auth_permission" VALUES(82,21,'change_pagecopy','Can change page copy');
INSERT INTO "auth_permission" VALUES(83,21,'delete_pagecopy','Can delete page copy');
INSERT INTO "auth_permission" VALUES(84,21,'view_pagecopy','Can view page copy');
INSERT INTO "auth_permission" VALUES(85,22,'add_treecopy','Can add tree copy');
INSERT INTO "auth_permission" VALUES(86,22,'change_treecopy','Can change tree copy');
INSERT INTO "auth_permission" VALUES(87,22,'delete_treecopy','Can delete tree copy');
INSERT INTO "auth_permission" VALUES(88,22,'view_treecopy','Can view tree copy');
INSERT INTO "auth_permission" VALUES(89,23,'add_trashed','Can add trashed');
INSERT INTO "auth_permission" VALUES(90,23,'change_trashed','Can change trashed');
INSERT INTO "auth_permission" VALUES(91,23,'delete_trashed','Can delete trashed');
INSERT INTO "auth_permission" VALUES(92,23,'view_trashed','Can view trashed');
INSERT INTO "auth_permission" VALUES(93,24,'add_revision','Can add revision');
INSERT INTO "auth_permission" VALUES(94,24,'change_revision','Can change revision');
INSERT INTO "auth_permission" VALUES(95,24,'delete_revision','Can delete revision');
INSERT INTO "auth_permission" VALUES(96,24,'view_revision','Can view revision');
INSERT INTO "auth_permission" VALUES(97,25,'add_replacement','Can add replacement');
INSERT INTO "auth_permission" VALUES(98,25,'change_replacement','Can change replacement');
INSERT INTO "auth_permission" VALUES(99,25,'delete_replacement','Can delete replacement');
INSERT INTO "auth_permission" VALUES(100,25,'view_replacement','Can view replacement');
INSERT INTO "auth_permission" VALUES(101,26,'add_flag','Can add flag');
INSERT INTO "auth_permission" VALUES(102,26,'change_flag','Can change flag');
INSERT INTO "auth_permission" VALUES(103,26,'delete_flag','Can delete flag');
INSERT INTO "auth_permission" VALUES(104,26,'view_flag','Can view flag');
INSERT INTO "auth_permission" VALUES(105,27,'add_banksync','Can add bank sync');
INSERT INTO "auth_permission" VALUES(106,27,'change_banksync','Can change bank sync');
INSERT INTO "auth_permission" VALUES(107,27,'delete_banksync','Can delete bank sync');
INSERT INTO "auth_permission" VALUES(108,27,'view_banksync','Can view bank sync');
INSERT INTO "auth_permission" VALUES(109,28,'add_draft','Can add draft');
INSERT INTO "auth_permission" VALUES(110,28,'change_draft','Can change draft');
INSERT INTO "auth_permission" VALUES(111,28,'delete_draft','Can delete draft');
INSERT INTO "auth_permission" VALUES(112,28,'view_draft','Can view draft');
INSERT INTO "auth_permission" VALUES(113,29,'add_savedtemplate','Can add saved template');
INSERT INTO "auth_permission" VALUES(114,29,'change_savedtemplate','Can change saved template');
INSERT INTO "auth_permission" VALUES(115,29,'delete_savedtemplate','Can delete saved template');
INSERT INTO "auth_permission" VALUES(116,29,'view_savedtemplate','Can view saved template');
INSERT INTO "auth_permission" VALUES(117,30,'add_owedbuild','Can add owed build');
INSERT INTO "auth_permission" VALUES(118,30,'change_owedbuild','Can change owed build');
INSERT INTO "auth_permission" VALUES(119,30,'delete_owedbuild','Can delete owed build');
INSERT INTO "auth_permission" VALUES(120,30,'view_owedbuild','Can view owed build');
INSERT INTO "auth_permission" VALUES(121,31,'add_allowance','Can add allowance');
INSERT INTO "auth_permission" VALUES(122,31,'change_allowance','Can change allowance');
INSERT INTO "auth_permission" VALUES(123,31,'delete_allowance','Can delete allowance');
INSERT INTO "auth_permission" VALUES(124,31,'view_allowance','Can view allowance');
INSERT INTO "auth_permission" VALUES(125,32,'add_placement','Can add placement');
INSERT INTO "auth_permission" VALUES(126,32,'change_placement','Can change placement');
INSERT INTO "auth_permission" VALUES(127,32,'delete_placement','Can delete placement');
INSERT INTO "auth_permission" VALUES(128,32,'view_placement','Can view placement');
INSERT INTO "auth_permission" VALUES(129,33,'add_exploration','Can add exploration');
INSERT INTO "auth_permission" VALUES(130,33,'change_exploration','Can change exploration');
INSERT INTO "auth_permission" VALUES(131,33,'delete_exploration','Can delete exploration');
INSERT INTO "auth_permission" VALUES(132,33,'view_exploration','Can view exploration');
INSERT INTO "auth_permission" VALUES(133,34,'add_exploredpage','Can add explored page');
INSERT INTO "auth_permission" VALUES(134,34,'change_exploredpage','Can change explored page');
INSERT INTO "auth_permission" VALUES(135,34,'delete_exploredpage','Can delete explored page');
INSERT INTO "auth_permission" VALUES(136,34,'view_exploredpage','Can view explored page');
INSERT INTO "auth_permission" VALUES(137,35,'add_permission','Can add permission');
INSERT INTO "auth_permission" VALUES(138,35,'change_permission','Can change permission');
INSERT INTO "auth_permission" VALUES(139,35,'delete_permission','Can delete permission');
INSERT INTO "auth_permission" VALUES(140,35,'view_permission','Can view permission');
INSERT INTO "auth_permission" VALUES(141,36,'add_group','Can add group');
INSERT INTO "auth_permission" VALUES(142,36,'change_group','Can change group');
INSERT INTO "auth_permission" VALUES(143,36,'delete_group','Can delete group');
INSERT INTO "auth_permission" VALUES(144,36,'view_group','Can view group');
INSERT INTO "auth_permission" VALUES(145,37,'add_user','Can add user');
INSERT INTO "auth_permission" VALUES(146,37,'change_user','Can change user');
INSERT INTO "auth_permission" VALUES(147,37,'delete_user','Can delete user');
INSERT INTO "auth_permission" VALUES(148,37,'view_user','Can view user');
INSERT INTO "auth_permission" VALUES(149,38,'add_contenttype','Can add content type');
INSERT INTO "auth_permission" VALUES(150,38,'change_contenttype','Can change content type');
INSERT INTO "auth_permission" VALUES(151,38,'delete_contenttype','Can delete content type');
INSERT INTO "auth_permission" VALUES(152,38,'view_contenttype','Can view content type');
INSERT INTO "auth_permission" VALUES(153,39,'add_session','Can add session');
INSERT INTO "auth_permission" VALUES(154,39,'change_session','Can change session');
INSERT INTO "auth_permission" VALUES(155,39,'delete_session','Can delete session');
INSERT INTO "auth_permission" VALUES(156,39,'view_session','Can view session');
CREATE TABLE "auth_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "is_superuser" bool NOT NULL, "username" varchar(150) NOT NULL UNIQUE, "last_name" varchar(150) NOT NULL, "email" varchar(254) NOT NULL, "is_staff" bool NOT NULL, "is_active" bool NOT NULL, "date_joined" datetime NOT NULL, "first_name" varchar(150) NOT NULL);
INSERT INTO "auth_user" VALUES(1,'pbkdf2_sha256$1000000$gj3HSOj5ClP0Avt855P26S$dXi7BAAq6A605WsZ37vwhgSUrhDUWs58VcT4OPEIzZE=',NULL,1,'admin','','',1,1,'2026-12-25 08:57:46.083309','');
CREATE TABLE "auth_user_groups" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_user_user_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "banks_bankstate" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "gone" bool NOT NULL, "name" text NOT NULL, "fact_count" bigint NOT NULL, "last_write_at" datetime NULL, "created_at" datetime NULL, "written" bool NOT NULL, "busy" bool NOT NULL, "visited_at" datetime NULL, "error" text NOT NULL, "activity" text NOT NULL CHECK ((JSON_VALID("activity") OR "activity" IS NULL)), "findings" text NOT NULL CHECK ((JSON_VALID("findings") OR "findings" IS NULL)), "newest_operation_at" datetime NULL, "calls_collected_at" datetime NULL, CONSTRAINT "one_state_per_bank" UNIQUE ("server", "bank"));
INSERT INTO "banks_bankstate" VALUES(1,'http://hindsight.invalid','release-fixture',0,'release-fixture',20,'2026-12-25 08:57:36.864806','2026-12-25 08:57:27.297697',0,1,'2026-12-25 08:57:44.408180','','{"2026-12-25": 20}','[]','2026-12-25 08:57:38.253447','2026-12-25 08:57:43.277157');
CREATE TABLE "banks_budget" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "usd" real NULL, "tokens" bigint NULL, "reached_on" date NULL, "enforced_at_tokens" bigint NULL, "state_id" bigint NOT NULL UNIQUE REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "banks_call" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "trace_id" text NOT NULL, "run_id" text NOT NULL, "at" datetime NOT NULL, "day" date NOT NULL, "kind" text NOT NULL, "llm" text NOT NULL, "model_id" text NOT NULL, "question_digest" text NOT NULL, "unplaced" bool NOT NULL, "merged" bool NOT NULL, "calls" integer NOT NULL, "input_tokens" bigint NOT NULL, "output_tokens" bigint NOT NULL, "usd" real NULL, "state_id" bigint NOT NULL REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "each_trace_counts_once" UNIQUE ("state_id", "trace_id"));
INSERT INTO "banks_call" VALUES(1,'ccb84b33-4100-46e4-a290-3316d3f00d24','ad023f37-5977-4e5f-93ab-e72b81fe0060','2026-12-25 08:57:36.618646','2026-12-25','consolidation','gpt-4o-mini','','',0,0,1,4895,181,0.00084285,1);
INSERT INTO "banks_call" VALUES(2,'62761ad3-e307-47bf-9e11-2ac97a57fdc9','732b3ecc-5f3b-4fd9-a040-c48dc7a53814','2026-12-25 08:57:35.681275','2026-12-25','retain','gpt-4o-mini','','',0,0,1,3241,186,0.00059775,1);
INSERT INTO "banks_call" VALUES(3,'8c35380a-c0fb-4646-8d53-18921f49e45a','ac77eba2-88ca-4e28-9cd2-61a9bac612ef','2026-12-25 08:57:33.301323','2026-12-25','refresh','gpt-4o-mini','mm-d04ec9e64170519885af87b6c4fc78d0','',0,0,1,6230,106,0.0009981,1);
INSERT INTO "banks_call" VALUES(4,'ff6c9a8d-fcfb-496b-98ed-605ea2a5be30','ce365012-2a50-4eaf-8915-bf0260be11f0','2026-12-25 08:57:33.272265','2026-12-25','refresh','gpt-4o-mini','mm-28057b73bebe5fe59eb9db6d733580ad','',0,0,1,6271,150,0.00103065,1);
INSERT INTO "banks_call" VALUES(5,'80cbf5a9-3d04-4b56-ba0a-712bb0a6389d','5dc96617-89b7-48b8-a301-7e0cc22e2cdf','2026-12-25 08:57:33.213034','2026-12-25','refresh','gpt-4o-mini','mm-d04ec9e64170519885af87b6c4fc78d0','6c745b8f48a91f70',0,0,1,5518,67,0.0008679,1);
INSERT INTO "banks_call" VALUES(6,'6f78fcd3-12e3-4f9a-84ec-98359075af67','7e55bbd9-da10-4495-9a9b-74a10a92dc4b','2026-12-25 08:57:33.181250','2026-12-25','refresh','gpt-4o-mini','mm-28057b73bebe5fe59eb9db6d733580ad','aa90da5ccffeb8ce',0,0,1,5733,94,0.00091635,1);
INSERT INTO "banks_call" VALUES(7,'92a0dc11-2594-4205-a567-9339f80c4d1f','5dc96617-89b7-48b8-a301-7e0cc22e2cdf','2026-12-25 08:57:33.127538','2026-12-25','refresh','gpt-4o-mini','mm-d04ec9e64170519885af87b6c4fc78d0','6c745b8f48a91f70',0,0,1,5069,77,0.00080655,1);
INSERT INTO "banks_call" VALUES(8,'7caccc64-fb00-42ea-8297-97f0cce29693','7e55bbd9-da10-4495-9a9b-74a10a92dc4b','2026-12-25 08:57:33.097987','2026-12-25','refresh','gpt-4o-mini','mm-28057b73bebe5fe59eb9db6d733580ad','aa90da5ccffeb8ce',0,0,1,5283,104,0.00085485,1);
INSERT INTO "banks_call" VALUES(9,'f01cd204-abfa-44d5-955a-fda27a074b6a','9cc9a67d-84c0-411f-bd52-88977268510d','2026-12-25 08:57:32.880541','2026-12-25','refresh','gpt-4o-mini','mm-abf8cf3be4ca5e2e8e95fa5381759fb2','',0,0,1,6279,76,0.00098745,1);
INSERT INTO "banks_call" VALUES(10,'d7c60ccc-049c-4b39-a355-d3422e71207f','b8d6ab08-032b-4f86-ad12-3fc1c163843e','2026-12-25 08:57:32.777678','2026-12-25','refresh','gpt-4o-mini','mm-abf8cf3be4ca5e2e8e95fa5381759fb2','0a93b2f3e0a92376',0,0,1,5446,52,0.0008481,1);
INSERT INTO "banks_call" VALUES(11,'cce3d42a-f066-4501-96a4-9b871909ec07','b8d6ab08-032b-4f86-ad12-3fc1c163843e','2026-12-25 08:57:32.713661','2026-12-25','refresh','gpt-4o-mini','mm-abf8cf3be4ca5e2e8e95fa5381759fb2','0a93b2f3e0a92376',0,0,1,4999,62,0.00078705,1);
INSERT INTO "banks_call" VALUES(12,'40556e14-a82f-4687-bf88-35d2f124412f','d4eb5167-7124-44e1-b87d-8dd97885192a','2026-12-25 08:57:32.526379','2026-12-25','refresh','gpt-4o-mini','mm-4534d00364df5b90aeb4f7b9ca4a63e1','',0,0,1,6183,76,0.00097305,1);
INSERT INTO "banks_call" VALUES(13,'c316bc76-dc83-4c5d-8065-a9a9bf2c469a','345da315-d734-478b-9a29-d6c4ac6cb33d','2026-12-25 08:57:32.393434','2026-12-25','refresh','gpt-4o-mini','mm-4534d00364df5b90aeb4f7b9ca4a63e1','770c8aa12c8460a6',0,0,1,5465,53,0.00085155,1);
INSERT INTO "banks_call" VALUES(14,'7a277933-6f97-49ab-b1c2-1541e9b72c81','345da315-d734-478b-9a29-d6c4ac6cb33d','2026-12-25 08:57:32.325256','2026-12-25','refresh','gpt-4o-mini','mm-4534d00364df5b90aeb4f7b9ca4a63e1','770c8aa12c8460a6',0,0,1,5015,64,0.00079065,1);
INSERT INTO "banks_call" VALUES(15,'b026c40e-4731-4079-8a37-0ca9d3ad404f','5dc96617-89b7-48b8-a301-7e0cc22e2cdf','2026-12-25 08:57:32.172248','2026-12-25','refresh','gpt-4o-mini','mm-d04ec9e64170519885af87b6c4fc78d0','6c745b8f48a91f70',0,0,1,4709,83,0.00075615,1);
INSERT INTO "banks_call" VALUES(16,'84bffb4d-d2e0-4e51-837f-806fccab51c1','7e55bbd9-da10-4495-9a9b-74a10a92dc4b','2026-12-25 08:57:32.144945','2026-12-25','refresh','gpt-4o-mini','mm-28057b73bebe5fe59eb9db6d733580ad','aa90da5ccffeb8ce',0,0,1,4784,84,0.000768,1);
INSERT INTO "banks_call" VALUES(17,'d02a244c-9561-4ceb-9171-9cf61016aa98','b8d6ab08-032b-4f86-ad12-3fc1c163843e','2026-12-25 08:57:32.123348','2026-12-25','refresh','gpt-4o-mini','mm-abf8cf3be4ca5e2e8e95fa5381759fb2','0a93b2f3e0a92376',0,0,1,4679,82,0.00075105,1);
INSERT INTO "banks_call" VALUES(18,'2e38a2f8-4c2d-4ccf-9d28-a71d90652766','345da315-d734-478b-9a29-d6c4ac6cb33d','2026-12-25 08:57:31.621388','2026-12-25','refresh','gpt-4o-mini','mm-4534d00364df5b90aeb4f7b9ca4a63e1','770c8aa12c8460a6',0,0,1,4688,84,0.0007536,1);
INSERT INTO "banks_call" VALUES(19,'76392fe5-7deb-490d-a26f-3ca0159b6d7d','b8d6ab08-032b-4f86-ad12-3fc1c163843e','2026-12-25 08:57:31.280708','2026-12-25','refresh','gpt-4o-mini','mm-abf8cf3be4ca5e2e8e95fa5381759fb2','0a93b2f3e0a92376',0,0,1,4431,82,0.00071385,1);
INSERT INTO "banks_call" VALUES(20,'3305e6b4-d3d6-49c7-80d6-5d096668c5ad','5dc96617-89b7-48b8-a301-7e0cc22e2cdf','2026-12-25 08:57:31.265081','2026-12-25','refresh','gpt-4o-mini','mm-d04ec9e64170519885af87b6c4fc78d0','6c745b8f48a91f70',0,0,1,4436,83,0.0007152,1);
INSERT INTO "banks_call" VALUES(21,'572b8a12-a877-4fc9-bdad-3d4a8ae4a53a','7e55bbd9-da10-4495-9a9b-74a10a92dc4b','2026-12-25 08:57:31.247039','2026-12-25','refresh','gpt-4o-mini','mm-28057b73bebe5fe59eb9db6d733580ad','aa90da5ccffeb8ce',0,0,1,4437,84,0.00071595,1);
INSERT INTO "banks_call" VALUES(22,'2d6d7aa5-9afc-4da1-9183-453145e13b79','345da315-d734-478b-9a29-d6c4ac6cb33d','2026-12-25 08:57:31.244637','2026-12-25','refresh','gpt-4o-mini','mm-4534d00364df5b90aeb4f7b9ca4a63e1','770c8aa12c8460a6',0,0,1,4433,84,0.00071535,1);
INSERT INTO "banks_call" VALUES(23,'16fa293e-872d-482d-baae-3c60f09ba589','41df38d9-a4a1-4c90-83ba-8c133a930de4','2026-12-25 08:57:30.709391','2026-12-25','consolidation','gpt-4o-mini','','',0,0,1,4506,130,0.0007539,1);
INSERT INTO "banks_call" VALUES(24,'0758700b-8b1f-4d51-a19c-92bf866a561f','41df38d9-a4a1-4c90-83ba-8c133a930de4','2026-12-25 08:57:29.805449','2026-12-25','consolidation','gpt-4o-mini','','',0,0,1,4455,77,0.00071445,1);
INSERT INTO "banks_call" VALUES(25,'0e6f62d0-ccb5-48c4-be75-e08c97098d52','41df38d9-a4a1-4c90-83ba-8c133a930de4','2026-12-25 08:57:29.424887','2026-12-25','consolidation','gpt-4o-mini','','',0,0,1,4436,64,0.0007038,1);
INSERT INTO "banks_call" VALUES(26,'95735ba4-9dbd-4368-a310-3fa4ac83e669','41df38d9-a4a1-4c90-83ba-8c133a930de4','2026-12-25 08:57:29.051656','2026-12-25','consolidation','gpt-4o-mini','','',0,0,1,4434,62,0.0007023,1);
CREATE TABLE "banks_evidence" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "model_id" text NOT NULL, "refreshed_at" datetime NULL, "memory_ids" text NOT NULL CHECK ((JSON_VALID("memory_ids") OR "memory_ids" IS NULL)), "state_id" bigint NOT NULL REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_evidence_per_model" UNIQUE ("state_id", "model_id"));
CREATE TABLE "banks_gap" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "first_day" date NOT NULL, "last_day" date NOT NULL, "state_id" bigint NOT NULL REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "banks_hold" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "model_id" text NOT NULL, "reason" varchar(10) NOT NULL, "before" text NOT NULL CHECK ((JSON_VALID("before") OR "before" IS NULL)), "after" text NOT NULL CHECK ((JSON_VALID("after") OR "after" IS NULL)), "state_id" bigint NOT NULL REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_hold_per_reason" UNIQUE ("state_id", "model_id", "reason"));
CREATE TABLE "banks_roster" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL UNIQUE, "listed_at" datetime NULL, "error" text NOT NULL, "defaults" text NOT NULL CHECK ((JSON_VALID("defaults") OR "defaults" IS NULL)));
INSERT INTO "banks_roster" VALUES(1,'http://hindsight.invalid','2026-12-25 08:57:43.208182','','{}');
CREATE TABLE "banks_topic" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "model_id" text NOT NULL, "name" text NOT NULL, "question_digest" text NOT NULL, "state_id" bigint NOT NULL REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_topic_per_model" UNIQUE ("state_id", "model_id"));
INSERT INTO "banks_topic" VALUES(1,'mm-28057b73bebe5fe59eb9db6d733580ad','Initiatives and enhancements','aa90da5ccffeb8ce',1);
INSERT INTO "banks_topic" VALUES(2,'mm-4534d00364df5b90aeb4f7b9ca4a63e1','Core concepts','770c8aa12c8460a6',1);
INSERT INTO "banks_topic" VALUES(3,'mm-abf8cf3be4ca5e2e8e95fa5381759fb2','Component map','0a93b2f3e0a92376',1);
INSERT INTO "banks_topic" VALUES(4,'mm-d04ec9e64170519885af87b6c4fc78d0','Key decisions and rationale','6c745b8f48a91f70',1);
CREATE TABLE "banks_work" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "operation_id" text NOT NULL, "kind" text NOT NULL, "status" text NOT NULL, "created_at" datetime NOT NULL, "updated_at" datetime NOT NULL, "next_retry_at" datetime NULL, "retries" integer NOT NULL, "cause" text NOT NULL, "model_id" text NOT NULL, "outcome" text NOT NULL, "dismissed" bool NOT NULL, "detailed" bool NOT NULL, "parent_id" text NOT NULL, "stored" integer NULL, "extraction_errors" integer NOT NULL, "state_id" bigint NOT NULL REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_note_per_operation" UNIQUE ("state_id", "operation_id"));
INSERT INTO "banks_work" VALUES(1,'48e9ae52-ac92-45d6-9631-81189662e814','consolidation','completed','2026-12-25 08:57:38.253447','2026-12-25 08:57:38.370101',NULL,0,'','','',0,0,'',NULL,0,1);
INSERT INTO "banks_work" VALUES(2,'c28b7cf2-8402-4b6f-bca6-5d704fb8a356','import_documents','completed','2026-12-25 08:57:38.036537','2026-12-25 08:57:38.287117',NULL,0,'','','',0,1,'',1,0,1);
INSERT INTO "banks_work" VALUES(3,'462e74b9-74f2-4304-9735-c5e07c0b6076','consolidation','completed','2026-12-25 08:57:35.889101','2026-12-25 08:57:36.957386',NULL,0,'','','',0,0,'',NULL,0,1);
INSERT INTO "banks_work" VALUES(4,'fefc47dc-6026-48f8-8c2e-7c4662a14a9d','retain','completed','2026-12-25 08:57:35.540277','2026-12-25 08:57:35.906859',NULL,0,'','','',0,1,'7acad002-b9bc-4f59-95be-8abff1a256a0',5,0,1);
INSERT INTO "banks_work" VALUES(5,'2c9d39fa-97f0-4746-850b-d108e03916f7','consolidation','completed','2026-12-25 08:57:35.423827','2026-12-25 08:57:35.497630',NULL,0,'','','',0,0,'',NULL,0,1);
INSERT INTO "banks_work" VALUES(6,'802d98ac-3287-4b93-90bc-bc1dd5d38d1f','import_documents','completed','2026-12-25 08:57:35.201357','2026-12-25 08:57:35.453922',NULL,0,'','','',0,1,'',2,0,1);
INSERT INTO "banks_work" VALUES(7,'d22c65ed-1622-463f-8cdf-7b8c2a903968','consolidation','completed','2026-12-25 08:57:34.988092','2026-12-25 08:57:35.077969',NULL,0,'','','',0,0,'',NULL,0,1);
INSERT INTO "banks_work" VALUES(8,'6135d939-b4e2-4c7f-8acf-9bba7435ddef','import_documents','completed','2026-12-25 08:57:34.838957','2026-12-25 08:57:35.034568',NULL,0,'','','',0,1,'',2,0,1);
INSERT INTO "banks_work" VALUES(9,'bbeab2d8-397f-4307-9a6c-feffdd133100','consolidation','completed','2026-12-25 08:57:31.948444','2026-12-25 08:57:32.415543',NULL,0,'','','',0,0,'',NULL,0,1);
INSERT INTO "banks_work" VALUES(10,'4cdb0cff-4e8b-450b-b8cc-3dcfb06c9653','import_documents','completed','2026-12-25 08:57:31.750826','2026-12-25 08:57:32.297116',NULL,0,'','','',0,1,'',2,0,1);
INSERT INTO "banks_work" VALUES(11,'a1db3205-cab2-4bcd-92b9-0a3e9272e72f','refresh_mental_model','completed','2026-12-25 08:57:31.009264','2026-12-25 08:57:33.663477',NULL,0,'','mm-28057b73bebe5fe59eb9db6d733580ad','content_written',0,0,'',NULL,0,1);
INSERT INTO "banks_work" VALUES(12,'a54881a9-67ef-46a1-9786-98680909ce9f','refresh_mental_model','completed','2026-12-25 08:57:30.988273','2026-12-25 08:57:33.677728',NULL,0,'','mm-d04ec9e64170519885af87b6c4fc78d0','content_written',0,0,'',NULL,0,1);
INSERT INTO "banks_work" VALUES(13,'8197d673-d557-456c-981b-ad89ff3d5863','refresh_mental_model','completed','2026-12-25 08:57:30.966902','2026-12-25 08:57:32.953627',NULL,0,'','mm-4534d00364df5b90aeb4f7b9ca4a63e1','content_written',0,0,'',NULL,0,1);
INSERT INTO "banks_work" VALUES(14,'efc34579-ee48-4f50-9fcf-cba1514d4180','refresh_mental_model','completed','2026-12-25 08:57:30.946926','2026-12-25 08:57:33.366508',NULL,0,'','mm-abf8cf3be4ca5e2e8e95fa5381759fb2','content_written',0,0,'',NULL,0,1);
INSERT INTO "banks_work" VALUES(15,'8e08f52c-57bb-4e38-a37f-79615f7057bc','consolidation','completed','2026-12-25 08:57:28.522899','2026-12-25 08:57:31.037128',NULL,0,'','','',0,0,'',NULL,0,1);
INSERT INTO "banks_work" VALUES(16,'74d2b465-969c-4e32-89cd-3cfdb65fa5bf','import_documents','completed','2026-12-25 08:57:28.085278','2026-12-25 08:57:28.599020',NULL,0,'','','',0,1,'',14,0,1);
INSERT INTO "banks_work" VALUES(17,'cffdbd66-d5b0-4295-bd88-65ba62fb4e38','consolidation','completed','2026-12-25 08:57:27.837445','2026-12-25 08:57:27.929114',NULL,0,'','','',0,0,'',NULL,0,1);
INSERT INTO "banks_work" VALUES(18,'8867899b-3dcf-4360-b88b-16430d725adf','import_documents','completed','2026-12-25 08:57:27.308545','2026-12-25 08:57:27.848033',NULL,0,'','','',0,1,'',5,0,1);
CREATE TABLE "dashboard_chosenserver" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "url" text NOT NULL, "token" text NOT NULL);
CREATE TABLE "django_content_type" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app_label" varchar(100) NOT NULL, "model" varchar(100) NOT NULL);
INSERT INTO "django_content_type" VALUES(1,'dashboard','chosenserver');
INSERT INTO "django_content_type" VALUES(2,'jobs','lease');
INSERT INTO "django_content_type" VALUES(3,'jobs','job');
INSERT INTO "django_content_type" VALUES(4,'access','attempt');
INSERT INTO "django_content_type" VALUES(5,'access','entry');
INSERT INTO "django_content_type" VALUES(6,'access','token');
INSERT INTO "django_content_type" VALUES(7,'banks','roster');
INSERT INTO "django_content_type" VALUES(8,'banks','bankstate');
INSERT INTO "django_content_type" VALUES(9,'banks','budget');
INSERT INTO "django_content_type" VALUES(10,'banks','gap');
INSERT INTO "django_content_type" VALUES(11,'banks','call');
INSERT INTO "django_content_type" VALUES(12,'banks','evidence');
INSERT INTO "django_content_type" VALUES(13,'banks','hold');
INSERT INTO "django_content_type" VALUES(14,'banks','topic');
INSERT INTO "django_content_type" VALUES(15,'banks','work');
INSERT INTO "django_content_type" VALUES(16,'repos','addedfolder');
INSERT INTO "django_content_type" VALUES(17,'repos','watch');
INSERT INTO "django_content_type" VALUES(18,'repos','tally');
INSERT INTO "django_content_type" VALUES(19,'repos','sighting');
INSERT INTO "django_content_type" VALUES(20,'repos','row');
INSERT INTO "django_content_type" VALUES(21,'pages','pagecopy');
INSERT INTO "django_content_type" VALUES(22,'pages','treecopy');
INSERT INTO "django_content_type" VALUES(23,'editing','trashed');
INSERT INTO "django_content_type" VALUES(24,'editing','revision');
INSERT INTO "django_content_type" VALUES(25,'editing','replacement');
INSERT INTO "django_content_type" VALUES(26,'editing','flag');
INSERT INTO "django_content_type" VALUES(27,'search','banksync');
INSERT INTO "django_content_type" VALUES(28,'seeding','draft');
INSERT INTO "django_content_type" VALUES(29,'seeding','savedtemplate');
INSERT INTO "django_content_type" VALUES(30,'seeding','owedbuild');
INSERT INTO "django_content_type" VALUES(31,'explorer','allowance');
INSERT INTO "django_content_type" VALUES(32,'explorer','placement');
INSERT INTO "django_content_type" VALUES(33,'explorer','exploration');
INSERT INTO "django_content_type" VALUES(34,'explorer','exploredpage');
INSERT INTO "django_content_type" VALUES(35,'auth','permission');
INSERT INTO "django_content_type" VALUES(36,'auth','group');
INSERT INTO "django_content_type" VALUES(37,'auth','user');
INSERT INTO "django_content_type" VALUES(38,'contenttypes','contenttype');
INSERT INTO "django_content_type" VALUES(39,'sessions','session');
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
INSERT INTO "django_migrations" VALUES(1,'jobs','0001_initial','2026-12-25 08:57:25.324657');
INSERT INTO "django_migrations" VALUES(2,'contenttypes','0001_initial','2026-12-25 08:57:25.341369');
INSERT INTO "django_migrations" VALUES(3,'auth','0001_initial','2026-12-25 08:57:25.361522');
INSERT INTO "django_migrations" VALUES(4,'access','0001_initial','2026-12-25 08:57:25.387459');
INSERT INTO "django_migrations" VALUES(5,'contenttypes','0002_remove_content_type_name','2026-12-25 08:57:25.411685');
INSERT INTO "django_migrations" VALUES(6,'auth','0002_alter_permission_name_max_length','2026-12-25 08:57:25.424556');
INSERT INTO "django_migrations" VALUES(7,'auth','0003_alter_user_email_max_length','2026-12-25 08:57:25.437407');
INSERT INTO "django_migrations" VALUES(8,'auth','0004_alter_user_username_opts','2026-12-25 08:57:25.448667');
INSERT INTO "django_migrations" VALUES(9,'auth','0005_alter_user_last_login_null','2026-12-25 08:57:25.459785');
INSERT INTO "django_migrations" VALUES(10,'auth','0006_require_contenttypes_0002','2026-12-25 08:57:25.464395');
INSERT INTO "django_migrations" VALUES(11,'auth','0007_alter_validators_add_error_messages','2026-12-25 08:57:25.472318');
INSERT INTO "django_migrations" VALUES(12,'auth','0008_alter_user_username_max_length','2026-12-25 08:57:25.483263');
INSERT INTO "django_migrations" VALUES(13,'auth','0009_alter_user_last_name_max_length','2026-12-25 08:57:25.494617');
INSERT INTO "django_migrations" VALUES(14,'auth','0010_alter_group_name_max_length','2026-12-25 08:57:25.505382');
INSERT INTO "django_migrations" VALUES(15,'auth','0011_update_proxy_permissions','2026-12-25 08:57:25.515867');
INSERT INTO "django_migrations" VALUES(16,'auth','0012_alter_user_first_name_max_length','2026-12-25 08:57:25.526986');
INSERT INTO "django_migrations" VALUES(17,'banks','0001_initial','2026-12-25 08:57:25.594616');
INSERT INTO "django_migrations" VALUES(18,'dashboard','0001_initial','2026-12-25 08:57:25.602347');
INSERT INTO "django_migrations" VALUES(19,'editing','0001_initial','2026-12-25 08:57:25.640842');
INSERT INTO "django_migrations" VALUES(20,'explorer','0001_initial','2026-12-25 08:57:25.686810');
INSERT INTO "django_migrations" VALUES(21,'pages','0001_initial','2026-12-25 08:57:25.706124');
INSERT INTO "django_migrations" VALUES(22,'repos','0001_initial','2026-12-25 08:57:25.733111');
INSERT INTO "django_migrations" VALUES(23,'search','0001_initial','2026-12-25 08:57:25.738444');
INSERT INTO "django_migrations" VALUES(24,'seeding','0001_initial','2026-12-25 08:57:25.743861');
INSERT INTO "django_migrations" VALUES(25,'sessions','0001_initial','2026-12-25 08:57:25.755965');
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
CREATE TABLE "editing_flag" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "page_id" text NOT NULL, "kind" varchar(10) NOT NULL, "before" text NOT NULL, "after" text NOT NULL, "dismissed" bool NOT NULL, "at" datetime NOT NULL, "revision_id" bigint NULL REFERENCES "editing_revision" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_flag_of_a_kind" UNIQUE ("page_id", "bank", "server", "kind"));
CREATE TABLE "editing_replacement" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "page_id" text NOT NULL, "step" varchar(10) NOT NULL, "page" text NOT NULL CHECK ((JSON_VALID("page") OR "page" IS NULL)), "folders" text NOT NULL CHECK ((JSON_VALID("folders") OR "folders" IS NULL)), "old_body" text NOT NULL, "correction" text NOT NULL, "token" char(32) NOT NULL, "staging" bool NOT NULL, "error" text NOT NULL, "created_at" datetime NOT NULL, "revision_id" bigint NOT NULL REFERENCES "editing_revision" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "editing_revision" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "page_id" text NOT NULL, "at" datetime NOT NULL, "status" varchar(10) NOT NULL, "author" varchar(10) NOT NULL, "user" text NOT NULL, "note" text NOT NULL, "body" text NOT NULL);
INSERT INTO "editing_revision" VALUES(1,'http://hindsight.invalid','release-fixture','kp-9bdacce132e04bf58245f4e15e7ab986','2026-12-25 08:57:27.811825','saved','explorer','','Explored at 76f58e9a','No README or manifest says what this repo is for.

Leaving out tests, shop is 5 lines of Python in 1 file. [[page:kp-b7a74ea826514edf9dad8e2f1e69d224]] explains its main types, and [[page:kp-591ef84f442b46bf991131d90321d1d0]] says how to build and test it.

## Where to start reading

No program, public entry file or widely used file was found.

## Components

Where no description is quoted, none was found in a manifest, README or package doc.

### shop

- **Where:** `shop/`, 5 lines
- **Built around:**
  - `Cart` (`shop/cart.py:4`): “Holds items until checkout.”

## Outside dependencies

No manifest declares one that is needed at run time.
');
INSERT INTO "editing_revision" VALUES(2,'http://hindsight.invalid','release-fixture','kp-b7a74ea826514edf9dad8e2f1e69d224','2026-12-25 08:57:27.811825','saved','explorer','','Explored at 76f58e9a','Start with `Cart`. The order follows how widely the rest of the code uses each name, with a lift for those that the README shows. Tests, vendored and generated code do not count.

## Types

### Cart

“Holds items until checkout.”

```python
class Cart
```

- A class of `shop`, at `shop/cart.py:4`.

## Functions

No public function was found.
');
INSERT INTO "editing_revision" VALUES(3,'http://hindsight.invalid','release-fixture','kp-591ef84f442b46bf991131d90321d1d0','2026-12-25 08:57:27.811825','saved','explorer','','Explored at 76f58e9a','## Build, test and lint

No guide, task runner, CI file or manifest gives a command.

## Written rules

No contributing guide states rules for code.

## Formatting and static checks

No formatter or linter configuration was found.

## Tests

No test files were found.

## Naming and recurring shapes

There are too few definitions to show a habit.

## Error handling

No error type or habit was found in the parsed code.

## Commits

There are too few commits to show a habit.
');
INSERT INTO "editing_revision" VALUES(4,'http://hindsight.invalid','release-fixture','kp-1042913e42fe43ada9dbe65eb798ee27','2026-12-25 08:57:27.811825','saved','explorer','','Explored at 76f58e9a','Why the code is as it is, in its authors'' words: from the repo''s documents, its comments and the one commit. A decision that a later commit reverted or changed is marked as superseded.

The repo keeps no decision records.

## Reasons given in commits

### shop

**“Keep prices in cents”** (2026-12-25, `76f58e9a`)

> Floats lose money, so every amount is an integer.

## Tried and reverted

No commit reverts another.
');
INSERT INTO "editing_revision" VALUES(5,'http://hindsight.invalid','release-fixture','kp-6a56fa13923f4ce09aab1c611aaaee0a','2026-12-25 08:57:27.811825','saved','explorer','','Explored at 76f58e9a','On 2026-12-25 (`76f58e9a`), 1 author made 1 commit, not counting merges, releases and bots. Going by their subjects, the code gained 1 other change, most of all in `shop`.

## Not yet released

The repo keeps no changelog.

## Recent work by component

### shop

- Keep prices in cents (2026-12-25, `76f58e9a`)
');
INSERT INTO "editing_revision" VALUES(6,'http://hindsight.invalid','release-fixture','kp-9036a5b2981f4f86bdde784fe6307e45','2026-12-25 08:57:31.922529','saved','person','','','Deploy on port 8080.
');
INSERT INTO "editing_revision" VALUES(7,'http://hindsight.invalid','release-fixture','kp-9036a5b2981f4f86bdde784fe6307e45','2026-12-25 08:57:35.395868','saved','person','','','Deploy on port 9090.
');
INSERT INTO "editing_revision" VALUES(8,'http://hindsight.invalid','release-fixture','kp-1bff34a756de469fb5e571f14d0f1981','2026-12-25 08:57:38.231216','saved','person','','','Words in the trash.
');
INSERT INTO "editing_revision" VALUES(9,'http://hindsight.invalid','release-fixture','kp-9bdacce132e04bf58245f4e15e7ab986','2026-12-25 08:57:33.255121','saved','server','','','No README or manifest says what this repo is for.

Leaving out tests, shop is 5 lines of Python in 1 file. [[page:kp-b7a74ea826514edf9dad8e2f1e69d224]] explains its main types, and [[page:kp-591ef84f442b46bf991131d90321d1d0]] says how to build and test it.

## Where to start reading

No program, public entry file or widely used file was found.

## Components

Where no description is quoted, none was found in a manifest, README or package doc.

### shop

- **Where:** `shop/`, 5 lines
- **Built around:**
  - `Cart` (`shop/cart.py:4`): “Holds items until checkout.”

## Outside dependencies

No manifest declares one that is needed at run time.

- In shop: the `shop` component defines `Cart` (`shop/cart.py:4`): “Holds items until checkout.”
- In shop: the `shop` component defines `Cart` (`shop/cart.py:4`): “Holds items until checkout.”
');
INSERT INTO "editing_revision" VALUES(10,'http://hindsight.invalid','release-fixture','kp-b7a74ea826514edf9dad8e2f1e69d224','2026-12-25 08:57:32.842593','saved','server','','','Start with `Cart`. The order follows how widely the rest of the code uses each name, with a lift for those that the README shows. Tests, vendored and generated code do not count.

## Types

### Cart

“Holds items until checkout.”

```python
class Cart
```

- A class of `shop`, at `shop/cart.py:4`.

## Functions

No public function was found.

- In shop: `Cart` is a core concept, a class of `shop`. “Holds items until checkout.”  `shop/cart.py:4`
- In shop: `Cart` is a core concept, a class of `shop`. “Holds items until checkout.”  `shop/cart.py:4`
');
INSERT INTO "editing_revision" VALUES(11,'http://hindsight.invalid','release-fixture','kp-6a56fa13923f4ce09aab1c611aaaee0a','2026-12-25 08:57:33.593611','saved','server','','','On 2026-12-25 (`76f58e9a`), 1 author made 1 commit, not counting merges, releases and bots. Going by their subjects, the code gained 1 other change, most of all in `shop`.

## Not yet released

The repo keeps no changelog.

## Recent work by component

### shop

- Keep prices in cents (2026-12-25, `76f58e9a`)

- In shop: On 2026-12-25 (`76f58e9a`), 1 author made 1 commit, not counting merges, releases and bots. Going by their subjects, the code gained 1 other change, most of all in `shop`.
- In shop: recent work on `shop`: Keep prices in cents (2026-12-25, `76f58e9a`)
- In shop: On 2026-12-25 (`76f58e9a`), 1 author made 1 commit, not counting merges, releases and bots. Going by their subjects, the code gained 1 other change, most of all in `shop`.
- In shop: recent work on `shop`: Keep prices in cents (2026-12-25, `76f58e9a`)
');
INSERT INTO "editing_revision" VALUES(12,'http://hindsight.invalid','release-fixture','kp-1042913e42fe43ada9dbe65eb798ee27','2026-12-25 08:57:33.639148','saved','server','','','Why the code is as it is, in its authors'' words: from the repo''s documents, its comments and the one commit. A decision that a later commit reverted or changed is marked as superseded.

The repo keeps no decision records.

## Reasons given in commits

### shop

**“Keep prices in cents”** (2026-12-25, `76f58e9a`)

> Floats lose money, so every amount is an integer.

## Tried and reverted

No commit reverts another.

- In shop: decision of 2026-12-25 about `shop`: “Keep prices in cents”. Reason given: “Floats lose money, so every amount is an integer.” `76f58e9a`
- In shop: decision of 2026-12-25 about `shop`: “Keep prices in cents”. Reason given: “Floats lose money, so every amount is an integer.” `76f58e9a`
');
CREATE TABLE "editing_trashed" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "node_id" text NOT NULL, "kind" varchar(10) NOT NULL, "path" text NOT NULL, "above" text NOT NULL CHECK ((JSON_VALID("above") OR "above" IS NULL)), "folders" text NOT NULL CHECK ((JSON_VALID("folders") OR "folders" IS NULL)), "pages" text NOT NULL CHECK ((JSON_VALID("pages") OR "pages" IS NULL)), "page_ids" text NOT NULL CHECK ((JSON_VALID("page_ids") OR "page_ids" IS NULL)), "user" text NOT NULL, "deleted_at" datetime NOT NULL);
INSERT INTO "editing_trashed" VALUES(1,'http://hindsight.invalid','release-fixture','kp-1bff34a756de469fb5e571f14d0f1981','page','Old notes','[]','[]','[{"id": "kp-1bff34a756de469fb5e571f14d0f1981", "model_id": "mm-bf815db47f1c4b17ac9c76d3641677b1", "name": "Old notes", "question": "Old notes", "body": "Words in the trash.\n", "parent_id": null, "tags": [], "trigger": {"budget": null, "mode": "delta", "refresh_after_consolidation": false, "refresh_cron": null, "full_refresh_cron": null, "min_refresh_interval_seconds": null, "fact_types": ["world", "experience", "observation"], "exclude_mental_models": true, "exclude_mental_model_ids": null, "tags_match": null, "tag_groups": null, "include_chunks": null, "recall_max_tokens": null, "recall_chunks_max_tokens": null, "reflect_search_observations_max_tokens": null, "reflect_search_observations_include_entities": null, "response_schema": null, "keep_trace": false}, "max_tokens": 4096, "evidence": {}, "seen_at": "2026-12-25T08:57:38.231216+00:00"}]','["kp-1bff34a756de469fb5e571f14d0f1981"]','','2026-12-25 08:57:43.101108');
CREATE TABLE "explorer_allowance" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(6) NOT NULL, "value" text NOT NULL, CONSTRAINT "one_allowance_per_value" UNIQUE ("kind", "value"));
CREATE TABLE "explorer_exploration" ("job_id" bigint NOT NULL PRIMARY KEY REFERENCES "jobs_job" ("id") DEFERRABLE INITIALLY DEFERRED, "server" text NOT NULL, "bank" text NOT NULL, "source" text NOT NULL, "identity" text NOT NULL, "name" text NOT NULL, "options" text NOT NULL CHECK ((JSON_VALID("options") OR "options" IS NULL)), "batch" varchar(32) NOT NULL, "batch_size" integer unsigned NOT NULL CHECK ("batch_size" >= 0), "allotment" text NULL CHECK ((JSON_VALID("allotment") OR "allotment" IS NULL)), "commit" varchar(64) NOT NULL, "remote" text NOT NULL, "unpushed" bool NOT NULL, "steps" text NOT NULL CHECK ((JSON_VALID("steps") OR "steps" IS NULL)), "spend" text NOT NULL CHECK ((JSON_VALID("spend") OR "spend" IS NULL)), "report" text NOT NULL CHECK ((JSON_VALID("report") OR "report" IS NULL)), "findings" text NULL CHECK ((JSON_VALID("findings") OR "findings" IS NULL)), "draft" text NULL CHECK ((JSON_VALID("draft") OR "draft" IS NULL)), "publishes_id" bigint NULL REFERENCES "explorer_exploration" ("job_id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "explorer_exploration" VALUES(1,'http://hindsight.invalid','release-fixture','/srv/shop','/srv/shop/.git','shop','{"runner": "static", "model": "", "max_usd": 2.0, "max_tokens": 2000000, "max_seconds": 1800, "max_files": 50000, "max_bytes": 500000000, "max_facts": 500, "exclude": [], "focus": "", "language": "", "fresh": false, "dry_run": false}','',1,NULL,'76f58e9abb131b2c9cdfe91d5b011c1b221b1e2d','',0,'[{"at": 0.0, "text": "Opening the repo", "stage": true}, {"at": 0.0, "text": "Listing files", "stage": true}, {"at": 0.1, "text": "Parsing code", "stage": true}, {"at": 0.1, "text": "Reading history", "stage": true}, {"at": 0.1, "text": "Linking references", "stage": true}, {"at": 0.1, "text": "Writing pages", "stage": true}, {"at": 0.2, "text": "Publishing 5 pages", "stage": true}, {"at": 1.0, "text": "The pages can be read. Sending 5 facts", "stage": true}]','{}','{"coverage": {"files_total": 2, "files_included": 2, "bytes_included": 90, "not_read": [], "files_parsed": 1, "commits_read": 1, "notes": []}, "cap": "", "agent_error": "", "files_read": [], "pages_left": [], "not_covered": [], "claims_kept": 0, "claims_carried": 0, "claims_outdated": 0, "claims_dropped": {}, "dropped_examples": [], "pages": {"components": {"name": "Component map", "id": "kp-9bdacce132e04bf58245f4e15e7ab986", "outcome": "created", "order": 0}, "concepts": {"name": "Core concepts", "id": "kp-b7a74ea826514edf9dad8e2f1e69d224", "outcome": "created", "order": 1}, "conventions": {"name": "Conventions and patterns", "id": "kp-591ef84f442b46bf991131d90321d1d0", "outcome": "created", "order": 2}, "decisions": {"name": "Key decisions and rationale", "id": "kp-1042913e42fe43ada9dbe65eb798ee27", "outcome": "created", "order": 3}, "initiatives": {"name": "Initiatives and enhancements", "id": "kp-6a56fa13923f4ce09aab1c611aaaee0a", "outcome": "created", "order": 4}}, "folder": "", "facts_found": 5, "facts_chosen": 5, "facts_sent": 5, "published": true, "withheld": false}',NULL,'{"pages": [{"key": "components", "name": "Component map", "folder": "", "tag": "knowledge:component", "question": "How is shop divided up? Say what each piece is for, where it is entered and which other pieces it needs. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.", "markdown": "No README or manifest says what this repo is for.\n\nLeaving out tests, shop is 5 lines of Python in 1 file. *\u201cCore concepts\u201d* explains its main types, and *\u201cConventions and patterns\u201d* says how to build and test it.\n\n## Where to start reading\n\nNo program, public entry file or widely used file was found.\n\n## Components\n\nWhere no description is quoted, none was found in a manifest, README or package doc.\n\n### shop\n\n- **Where:** `shop/`, 5 lines\n- **Built around:**\n  - `Cart` (`shop/cart.py:4`): \u201cHolds items until checkout.\u201d\n\n## Outside dependencies\n\nNo manifest declares one that is needed at run time.\n"}, {"key": "concepts", "name": "Core concepts", "folder": "", "tag": "knowledge:concept", "question": "Which types, functions and terms must a newcomer to shop learn first? Say what each means and where it is defined. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.", "markdown": "Start with `Cart`. The order follows how widely the rest of the code uses each name, with a lift for those that the README shows. Tests, vendored and generated code do not count.\n\n## Types\n\n### Cart\n\n\u201cHolds items until checkout.\u201d\n\n```python\nclass Cart\n```\n\n- A class of `shop`, at `shop/cart.py:4`.\n\n## Functions\n\nNo public function was found.\n"}, {"key": "conventions", "name": "Conventions and patterns", "folder": "", "tag": "knowledge:convention", "question": "How is work done in shop? Cover building, testing and linting, names, handling errors and writing commits. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.", "markdown": "## Build, test and lint\n\nNo guide, task runner, CI file or manifest gives a command.\n\n## Written rules\n\nNo contributing guide states rules for code.\n\n## Formatting and static checks\n\nNo formatter or linter configuration was found.\n\n## Tests\n\nNo test files were found.\n\n## Naming and recurring shapes\n\nThere are too few definitions to show a habit.\n\n## Error handling\n\nNo error type or habit was found in the parsed code.\n\n## Commits\n\nThere are too few commits to show a habit.\n"}, {"key": "decisions", "name": "Key decisions and rationale", "folder": "", "tag": "knowledge:decision", "question": "What has been decided in shop, when, and for what reason? Mark any decision that a later one undid or changed. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.", "markdown": "Why the code is as it is, in its authors'' words: from the repo''s documents, its comments and the one commit. A decision that a later commit reverted or changed is marked as superseded.\n\nThe repo keeps no decision records.\n\n## Reasons given in commits\n\n### shop\n\n**\u201cKeep prices in cents\u201d** (2026-12-25, `76f58e9a`)\n\n> Floats lose money, so every amount is an integer.\n\n## Tried and reverted\n\nNo commit reverts another.\n"}, {"key": "initiatives", "name": "Initiatives and enhancements", "folder": "", "tag": "knowledge:feature-work", "question": "What is being built in shop now, and what shipped lately? Where a memory comes with a [[page:<id>]] link, keep it. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.", "markdown": "On 2026-12-25 (`76f58e9a`), 1 author made 1 commit, not counting merges, releases and bots. Going by their subjects, the code gained 1 other change, most of all in `shop`.\n\n## Not yet released\n\nThe repo keeps no changelog.\n\n## Recent work by component\n\n### shop\n\n- Keep prices in cents (2026-12-25, `76f58e9a`)\n"}], "documents": [{"id": "survey:components", "title": "Component map", "tag": "knowledge:component", "facts": [{"text": "In shop: the `shop` component defines `Cart` (`shop/cart.py:4`): \u201cHolds items until checkout.\u201d", "weight": 0.6, "date": ""}]}, {"id": "survey:concepts", "title": "Core concepts", "tag": "knowledge:concept", "facts": [{"text": "In shop: `Cart` is a core concept, a class of `shop`. \u201cHolds items until checkout.\u201d  `shop/cart.py:4`", "weight": 0.9, "date": ""}]}, {"id": "survey:decisions", "title": "Key decisions and rationale", "tag": "knowledge:decision", "facts": [{"text": "In shop: decision of 2026-12-25 about `shop`: \u201cKeep prices in cents\u201d. Reason given: \u201cFloats lose money, so every amount is an integer.\u201d `76f58e9a`", "weight": 0.45, "date": "2026-12-25"}]}, {"id": "survey:initiatives", "title": "Initiatives and enhancements", "tag": "knowledge:feature-work", "facts": [{"text": "In shop: On 2026-12-25 (`76f58e9a`), 1 author made 1 commit, not counting merges, releases and bots. Going by their subjects, the code gained 1 other change, most of all in `shop`.", "weight": 0.8, "date": "2026-12-25"}, {"text": "In shop: recent work on `shop`: Keep prices in cents (2026-12-25, `76f58e9a`)", "weight": 0.55, "date": "2026-12-25"}]}], "cited": {"components": ["shop/cart.py:4"], "concepts": ["shop/cart.py:4"], "conventions": [], "decisions": ["76f58e9a"], "initiatives": ["76f58e9a"]}, "facts_found": 5, "complete": true}',NULL);
CREATE TABLE "explorer_exploredpage" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" text NOT NULL, "page_id" text NOT NULL, "digest" varchar(64) NOT NULL, "commit" varchar(64) NOT NULL, "cited" text NOT NULL CHECK ((JSON_VALID("cited") OR "cited" IS NULL)), "offer" text NOT NULL, "conflict" bool NOT NULL, "offer_commit" varchar(64) NOT NULL, "offer_cited" text NOT NULL CHECK ((JSON_VALID("offer_cited") OR "offer_cited" IS NULL)), "declined" varchar(64) NOT NULL, "checked_head" varchar(64) NOT NULL, "drift" text NOT NULL CHECK ((JSON_VALID("drift") OR "drift" IS NULL)), "placement_id" bigint NOT NULL REFERENCES "explorer_placement" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_page_per_key" UNIQUE ("placement_id", "key"));
INSERT INTO "explorer_exploredpage" VALUES(1,'components','kp-9bdacce132e04bf58245f4e15e7ab986','11b5510ca6c9d0162d728ffe14859076cd48e860cec33e2d5978f5786c15b141','76f58e9abb131b2c9cdfe91d5b011c1b221b1e2d','["shop/cart.py:4"]','',0,'','[]','','','[]',1);
INSERT INTO "explorer_exploredpage" VALUES(2,'concepts','kp-b7a74ea826514edf9dad8e2f1e69d224','cd618620216367189638f91dc5fb3624df43b0e4b8927bfb6de35186ab273e86','76f58e9abb131b2c9cdfe91d5b011c1b221b1e2d','["shop/cart.py:4"]','',0,'','[]','','','[]',1);
INSERT INTO "explorer_exploredpage" VALUES(3,'conventions','kp-591ef84f442b46bf991131d90321d1d0','bd8e4010aa0a7caec22cdb6b708335948661332eab58deafab78f02d85f417f3','76f58e9abb131b2c9cdfe91d5b011c1b221b1e2d','[]','',0,'','[]','','','[]',1);
INSERT INTO "explorer_exploredpage" VALUES(4,'decisions','kp-1042913e42fe43ada9dbe65eb798ee27','be7e0a2b9489644b3718a962c687a43d2326010b9d16e66892d572cb7109f506','76f58e9abb131b2c9cdfe91d5b011c1b221b1e2d','["76f58e9a"]','',0,'','[]','','','[]',1);
INSERT INTO "explorer_exploredpage" VALUES(5,'initiatives','kp-6a56fa13923f4ce09aab1c611aaaee0a','75fa585b5988974ade54d740698ba3bc388380bb4120daa0aa443c5dd87079f5','76f58e9abb131b2c9cdfe91d5b011c1b221b1e2d','["76f58e9a"]','',0,'','[]','','','[]',1);
CREATE TABLE "explorer_placement" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "identity" text NOT NULL, "label" text NOT NULL, "at_top" bool NOT NULL, "source" text NOT NULL, "remote" text NOT NULL, "commit" varchar(64) NOT NULL, "unpushed" bool NOT NULL, CONSTRAINT "one_placement_per_label" UNIQUE ("server", "bank", "label"));
INSERT INTO "explorer_placement" VALUES(1,'http://hindsight.invalid','release-fixture','/srv/shop/.git','shop',1,'/srv/shop','','76f58e9abb131b2c9cdfe91d5b011c1b221b1e2d',0);
CREATE TABLE "jobs_job" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(50) NOT NULL, "server" text NOT NULL, "bank" text NOT NULL, "title" text NOT NULL, "user" text NOT NULL, "args" text NOT NULL CHECK ((JSON_VALID("args") OR "args" IS NULL)), "lock" text NOT NULL, "next_url" text NOT NULL, "status" varchar(12) NOT NULL, "step" text NOT NULL, "done" integer unsigned NOT NULL CHECK ("done" >= 0), "total" integer unsigned NOT NULL CHECK ("total" >= 0), "result" text NOT NULL CHECK ((JSON_VALID("result") OR "result" IS NULL)), "error" text NOT NULL, "cancel_requested" bool NOT NULL, "attempt" integer unsigned NOT NULL CHECK ("attempt" >= 0), "worker" text NOT NULL, "created_at" datetime NOT NULL, "started_at" datetime NULL, "heartbeat_at" datetime NULL, "finished_at" datetime NULL);
INSERT INTO "jobs_job" VALUES(1,'explore','http://hindsight.invalid','release-fixture','Exploring shop','','{"source": "/srv/shop", "identity": "/srv/shop/.git", "name": "shop", "bank": "release-fixture", "options": {"runner": "static", "model": "", "max_usd": 2.0, "max_tokens": 2000000, "max_seconds": 1800, "max_files": 50000, "max_bytes": 500000000, "max_facts": 500, "exclude": [], "focus": "", "language": "", "fresh": false, "dry_run": false}}','/srv/shop/.git','/explore/runs/1/','done','The pages can be read. Sending 5 facts',0,0,'{}','',0,1,'host/pid:[4026531836] 6366','2026-12-25 08:57:26.054577','2026-12-25 08:57:26.049681','2026-12-25 08:57:28.058700','2026-12-25 08:57:28.650393');
CREATE TABLE "jobs_lease" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" text NOT NULL UNIQUE, "holder" text NOT NULL, "until" datetime NOT NULL);
CREATE TABLE "pages_pagecopy" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "page_id" text NOT NULL, "name" text NOT NULL, "stamp" datetime NULL, "digest" varchar(32) NOT NULL, "generation" integer unsigned NOT NULL CHECK ("generation" >= 0), "checked_at" datetime NOT NULL, "updated_at" datetime NOT NULL, "question" text NOT NULL, "body" text NOT NULL, CONSTRAINT "one_page_copy" UNIQUE ("server", "bank", "page_id"));
INSERT INTO "pages_pagecopy" VALUES(1,'http://hindsight.invalid','release-fixture','kp-9036a5b2981f4f86bdde784fe6307e45','Deploy','2026-12-25 08:57:35.395868','a3f62a67c2658672',0,'2026-12-25 08:57:35.564490','2026-12-25 08:57:35.564490','Deploy','Deploy on port 9090.
');
INSERT INTO "pages_pagecopy" VALUES(2,'http://hindsight.invalid','release-fixture','kp-9bdacce132e04bf58245f4e15e7ab986','Component map','2026-12-25 08:57:33.255121','cccd64cb457be68f',0,'2026-12-25 08:57:40.858581','2026-12-25 08:57:40.858581','How is shop divided up? Say what each piece is for, where it is entered and which other pieces it needs. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.','No README or manifest says what this repo is for.

Leaving out tests, shop is 5 lines of Python in 1 file. [[page:kp-b7a74ea826514edf9dad8e2f1e69d224]] explains its main types, and [[page:kp-591ef84f442b46bf991131d90321d1d0]] says how to build and test it.

## Where to start reading

No program, public entry file or widely used file was found.

## Components

Where no description is quoted, none was found in a manifest, README or package doc.

### shop

- **Where:** `shop/`, 5 lines
- **Built around:**
  - `Cart` (`shop/cart.py:4`): “Holds items until checkout.”

## Outside dependencies

No manifest declares one that is needed at run time.

- In shop: the `shop` component defines `Cart` (`shop/cart.py:4`): “Holds items until checkout.”
- In shop: the `shop` component defines `Cart` (`shop/cart.py:4`): “Holds items until checkout.”
');
INSERT INTO "pages_pagecopy" VALUES(3,'http://hindsight.invalid','release-fixture','kp-591ef84f442b46bf991131d90321d1d0','Conventions and patterns','2026-12-25 08:57:27.811825','5e2b215f53cf0e06',0,'2026-12-25 08:57:40.858581','2026-12-25 08:57:40.858581','How is work done in shop? Cover building, testing and linting, names, handling errors and writing commits. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.','## Build, test and lint

No guide, task runner, CI file or manifest gives a command.

## Written rules

No contributing guide states rules for code.

## Formatting and static checks

No formatter or linter configuration was found.

## Tests

No test files were found.

## Naming and recurring shapes

There are too few definitions to show a habit.

## Error handling

No error type or habit was found in the parsed code.

## Commits

There are too few commits to show a habit.
');
INSERT INTO "pages_pagecopy" VALUES(4,'http://hindsight.invalid','release-fixture','kp-b7a74ea826514edf9dad8e2f1e69d224','Core concepts','2026-12-25 08:57:32.842593','c9567e85258e4a4f',0,'2026-12-25 08:57:40.858581','2026-12-25 08:57:40.858581','Which types, functions and terms must a newcomer to shop learn first? Say what each means and where it is defined. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.','Start with `Cart`. The order follows how widely the rest of the code uses each name, with a lift for those that the README shows. Tests, vendored and generated code do not count.

## Types

### Cart

“Holds items until checkout.”

```python
class Cart
```

- A class of `shop`, at `shop/cart.py:4`.

## Functions

No public function was found.

- In shop: `Cart` is a core concept, a class of `shop`. “Holds items until checkout.”  `shop/cart.py:4`
- In shop: `Cart` is a core concept, a class of `shop`. “Holds items until checkout.”  `shop/cart.py:4`
');
INSERT INTO "pages_pagecopy" VALUES(5,'http://hindsight.invalid','release-fixture','kp-6a56fa13923f4ce09aab1c611aaaee0a','Initiatives and enhancements','2026-12-25 08:57:33.593611','40ee2d338a0c8282',0,'2026-12-25 08:57:40.858581','2026-12-25 08:57:40.858581','What is being built in shop now, and what shipped lately? Where a memory comes with a [[page:<id>]] link, keep it. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.','On 2026-12-25 (`76f58e9a`), 1 author made 1 commit, not counting merges, releases and bots. Going by their subjects, the code gained 1 other change, most of all in `shop`.

## Not yet released

The repo keeps no changelog.

## Recent work by component

### shop

- Keep prices in cents (2026-12-25, `76f58e9a`)

- In shop: On 2026-12-25 (`76f58e9a`), 1 author made 1 commit, not counting merges, releases and bots. Going by their subjects, the code gained 1 other change, most of all in `shop`.
- In shop: recent work on `shop`: Keep prices in cents (2026-12-25, `76f58e9a`)
- In shop: On 2026-12-25 (`76f58e9a`), 1 author made 1 commit, not counting merges, releases and bots. Going by their subjects, the code gained 1 other change, most of all in `shop`.
- In shop: recent work on `shop`: Keep prices in cents (2026-12-25, `76f58e9a`)
');
INSERT INTO "pages_pagecopy" VALUES(6,'http://hindsight.invalid','release-fixture','kp-1042913e42fe43ada9dbe65eb798ee27','Key decisions and rationale','2026-12-25 08:57:33.639148','871b8c7b57238405',0,'2026-12-25 08:57:40.858581','2026-12-25 08:57:40.858581','What has been decided in shop, when, and for what reason? Mark any decision that a later one undid or changed. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.','Why the code is as it is, in its authors'' words: from the repo''s documents, its comments and the one commit. A decision that a later commit reverted or changed is marked as superseded.

The repo keeps no decision records.

## Reasons given in commits

### shop

**“Keep prices in cents”** (2026-12-25, `76f58e9a`)

> Floats lose money, so every amount is an integer.

## Tried and reverted

No commit reverts another.

- In shop: decision of 2026-12-25 about `shop`: “Keep prices in cents”. Reason given: “Floats lose money, so every amount is an integer.” `76f58e9a`
- In shop: decision of 2026-12-25 about `shop`: “Keep prices in cents”. Reason given: “Floats lose money, so every amount is an integer.” `76f58e9a`
');
CREATE TABLE "pages_treecopy" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "generation" integer unsigned NOT NULL CHECK ("generation" >= 0), "fetched_generation" integer unsigned NOT NULL CHECK ("fetched_generation" >= 0), "fetched_at" datetime NULL, "error" text NOT NULL, "failed_at" datetime NULL, "page_count" integer unsigned NOT NULL CHECK ("page_count" >= 0), "digest" varchar(32) NOT NULL, "packed" BLOB NOT NULL, CONSTRAINT "one_tree_copy" UNIQUE ("server", "bank"));
INSERT INTO "pages_treecopy" VALUES(1,'http://hindsight.invalid','release-fixture',1,1,'2026-12-25 08:57:43.154598','',NULL,6,'0ce211ce9f0f967c',X'7801ED56C16EE33610FD15C2971E9A1822454A645034872DD0168B9E5A600F4E608CC8A1AD46A204898A1314FDF70E253B7116DEEE1E7AD9B697381A928FC379336F66B359FD71B7AA26B7C378B7BA61616A9A2B76B76A3B87E9FB6EE5B08970B74AC601FD80E37E0B3EE2B0B55D18BBA67610EB2EA4BD7198F07C9B1D16FB09D313F6F684F1F1625B8797B53A10FE2334DB11E912379E3BE6C1C66D7CEE71B66EEE56876E68DCE21F3EF538D4182CB99E1CE9AA31E12CFEDD270B3ED96672B86D3144C24FAF6C66A093EF97366CEBB72E44D88DDB16A2DD2F1182A659EEA385ED6EE8A6FE8DC77558EEB4FB293CBC5919D0D259827ADAC6EE01C3A5C5E5D427F7F806291E23C260F7DBB3F726072FA37EFAC4C9518A4D1DEB25C027EE88F79EF8C6ED68F7D8523EBCA6CA0362BF8D03A4A8DF300FCD887F52F8577F2C7FFFA9EC9A81FF7BE97522E0FFDC7AC92DAAE4CD66F5D05F9BCA81B5C8738199ACBCD2422A2F912B2CA132BA4859D8C30ED3EFBBAEA504A6D4662DF46458E2BA6ADB6BA8BCB63EAF505A502850A3511E54AE79A98CAF443AFD537760F5C8C67DD733573FD60E1D9BFA5BF62B3CB3C31E2243B07BD6D76831EDF3DD7045761CE82B2603DD4B1F8E417064AF696F1769793931A64D01D18D6BF661A823B22E34CF0CAA6E8AF395DF8CAC3B046649AD66849E8A2DD696C43674F1B88FE0583F74BF931CCC780E7B24E924A8357B4F15CA7CDDD081A60E0B86EDDA96AEB5759CF5719C811BBA7C808691F64E485E3FD13DC9939125F816DB8EE47564BBFA1193A55D536C8889D01D1AA40E7243A04B9057C45176B58801854F64A2B8E6E25AA8DF327DA3CA9B3C5F0BA5B8E0DF66D94D961DF948C4265E95E1E8B5F4528A4A16953786F39C3B93E5823BEED2F6335EC363122C12A7253610E90D613C42D24EA2D86BF05229945A58557A6B40A271BE28B35C1BD03A011E29A676F2C01C650AABC31CFC5BF6AE7B24AAAAA96E5C1D76572CE218E99F63C4E8EE640CD0E278C5F6C430C578C77018BA6171E9409C26D312F27F01C9A7887F8E6551AE35E75AA88B2C57259412418B427189CE1B074EA3F01C0BE384906F59A652A259C0621FDF522B552E5D96E585745E552603ACA42F2B63414291234F281FE68A9B8706CAC92950F19CD28572A51D593B8D5447548307E288B88EDD52EA0DF5D54095338CF1E35A6F118E19775EE70E3D1598FBFAEB788EF4E7F8CDC55A4BA14C7E815F7F5D382C8B8C17D2E6A8489935985C88BC50B6F08A6773D1F9AE7138248E7E9C48545FA93DCA33AD6C4815F8DF49095F1BAA625D5E70825A046506A84A18CDBDF4BAA81C7945D282459E9528D57992FD807DD33D27CBC397799F94A528326D448E58955266B95194029934C031CF0BB409ED05373D45907ECC73F20551546B3AAF0B7DF125F48CC203CFE9322F2D6606A0E2B6E01C001033387FC9CF81148774FD91C43AB51C0CA44B16D3D4FB1AE2248C4267AAAC4A6A7E152A8FCA60655C55B832CF95CEC025D00FA9BF510FAB3089589241FA5CB491FACFE16ABE616E82E3BEEE7BEA720D446C9E6FD987B903C2D2389E93FE913F873AEEA9D6369BD4996FBEABDDF7F7F7A92D3D5CB13449522FFCDAABC723C469C0EBD44A3E5B42F99AEA8758BCC839CFA4303C47293CCA1C1C10395828CA35A3114579CEF97B7C660E6D3DBE68DB30777668D2FCF33AEEB84CA23558485E668A1BAD15785D568595DE967A69AE33E57B6AFB15629851D3C073247D9E6CC2423B0D3ACBFC33208C5DB865BF00B54F08AFAED09C40E903734E0C348D209B82AB1DA383969272F7F58BE529E85F4075911B2E3F2AEFFBFBBF002EBF2152');
CREATE TABLE "repos_addedfolder" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "path" text NOT NULL);
CREATE TABLE "repos_row" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(12) NOT NULL, "rank" integer unsigned NOT NULL CHECK ("rank" >= 0), "name" text NOT NULL, "path" text NOT NULL, "verdict" varchar(12) NOT NULL, "banks" text NOT NULL CHECK ((JSON_VALID("banks") OR "banks" IS NULL)), "words" text NOT NULL, "digest" varchar(32) NOT NULL, "report" text NOT NULL CHECK ((JSON_VALID("report") OR "report" IS NULL)), "watch_id" bigint NOT NULL REFERENCES "repos_watch" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_row" UNIQUE ("watch_id", "key"));
INSERT INTO "repos_row" VALUES(1,'unattributed',0,'','','failing','["cursor"]','unattributed  cursor cursor','0e95465db1459315cc54c0f4c73d58c5','{"key": "unattributed", "name": "", "path": "", "shown_path": "", "verdict": "failing", "cause": "Recall and retain fail: http://127.0.0.1:8899 rejected the plugin''s token (401). The conversation was not stored. Its records name the server http://127.0.0.1:8899 instead of https://api.hindsight.vectorize.io: unless `~/.hindsight/cursor.json` has changed since, an environment variable overrides it. It points at another server (http://127.0.0.1:8899) than the dashboard (http://hindsight.invalid).", "agents": [{"agent": "cursor", "label": "Cursor", "plugin": "cursor", "plugin_label": "Cursor plugin", "bank": "cursor", "server": "http://127.0.0.1:8899", "verdict": "failing", "cause": "Recall and retain fail: http://127.0.0.1:8899 rejected the plugin''s token (401). The conversation was not stored. Its records name the server http://127.0.0.1:8899 instead of https://api.hindsight.vectorize.io: unless `~/.hindsight/cursor.json` has changed since, an environment variable overrides it. It points at another server (http://127.0.0.1:8899) than the dashboard (http://hindsight.invalid).", "fix": "Set `hindsightApiToken` in `~/.hindsight/cursor.json` to a key that the server accepts. Before that, check `HINDSIGHT_API_URL` where the agent starts.", "recall_at": "2026-12-25T05:49:43Z", "recall": "error", "retain_at": null, "chain": [{"link": "installed", "state": "unknown", "detail": "Not found on this machine", "at": null}, {"link": "fired", "state": "proven", "detail": "Recorded", "at": "2026-12-25T05:49:46Z"}, {"link": "accepted", "state": "broken", "detail": "Breaks here", "at": null}, {"link": "stored", "state": "unknown", "detail": "On another server", "at": null}, {"link": "extracted", "state": "unknown", "detail": "Not seen", "at": null}, {"link": "pages", "state": "unknown", "detail": "Not seen", "at": null}], "bank_exists": false, "configured_server": "", "folder": "", "shared": false}], "bank": "", "bank_exists": false, "recall_at": null, "retain_at": null, "git": {"state": "", "behind": null}, "pages": null, "survey": "", "exploration": null, "warnings": [], "days": [{"day": "2026-12-12", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-13", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-14", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-15", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-16", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-17", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-18", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-19", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-20", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-21", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-22", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-23", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-24", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-25", "recalls": 0, "retains": 0, "failures": 2}], "added": false}',1);
INSERT INTO "repos_row" VALUES(2,'60fd7ff586c1',1,'shop','/srv/shop','unknown','["release-fixture"]','shop /srv/shop release-fixture','b9a54c8b53ea25b316ae87fa44f3e457','{"key": "60fd7ff586c1", "name": "shop", "path": "/srv/shop", "shown_path": "/srv/shop", "verdict": "unknown", "cause": "No agent has been seen to use memory in this repo.", "agents": [], "bank": "release-fixture", "bank_exists": false, "recall_at": null, "retain_at": null, "git": {"state": "", "behind": null}, "pages": 6, "survey": "", "exploration": {"repo": "/srv/shop", "bank": "release-fixture", "status": "done", "at": "2026-12-25T08:57:26.054Z", "url": "/explore/runs/1/"}, "warnings": [], "days": [{"day": "2026-12-12", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-13", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-14", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-15", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-16", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-17", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-18", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-19", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-20", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-21", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-22", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-23", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-24", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-25", "recalls": 0, "retains": 0, "failures": 0}], "added": false}',1);
CREATE TABLE "repos_sighting" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(32) NOT NULL, "at" datetime NOT NULL, "event" text NOT NULL CHECK ((JSON_VALID("event") OR "event" IS NULL)), "watch_id" bigint NOT NULL REFERENCES "repos_watch" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_sighting" UNIQUE ("watch_id", "key"));
INSERT INTO "repos_sighting" VALUES(1,'e0d4a06bce9ada419b9c7da5ab2f15f7','2026-12-25 05:49:43','{"plugin": "cursor", "agent": "cursor", "step": "recall", "outcome": "error", "reason": "token", "bank": "cursor", "url": "http://127.0.0.1:8899", "number": 401}',1);
INSERT INTO "repos_sighting" VALUES(2,'e74d67ba0dac6fbd627ee408a5e89b28','2026-12-25 05:49:46','{"plugin": "cursor", "agent": "cursor", "step": "retain", "outcome": "error", "reason": "token", "bank": "cursor", "url": "http://127.0.0.1:8899", "number": 401}',1);
CREATE TABLE "repos_tally" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(32) NOT NULL, "day" date NOT NULL, "bank" text NOT NULL, "folder" text NOT NULL, "column" varchar(10) NOT NULL, "number" integer unsigned NOT NULL CHECK ("number" >= 0), "watch_id" bigint NOT NULL REFERENCES "repos_watch" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_tally" UNIQUE ("watch_id", "key"));
INSERT INTO "repos_tally" VALUES(1,'4538eebc23805747357890b096d87f6b','2026-12-25','cursor','','failures',2,1);
CREATE TABLE "repos_watch" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "home" text NOT NULL, "positions" text NOT NULL CHECK ((JSON_VALID("positions") OR "positions" IS NULL)), "scanned_at" datetime NULL, "overview" text NOT NULL CHECK ((JSON_VALID("overview") OR "overview" IS NULL)), "summary" text NOT NULL, CONSTRAINT "one_watch" UNIQUE ("server", "home"));
INSERT INTO "repos_watch" VALUES(1,'http://hindsight.invalid','/srv/home','{"/srv/tmp/hindsight-plugin.log": {"begun": {}}, "/srv/tmp/hindsight-coding-agent/plugin.log": {"begun": {}}}','2026-12-25 08:57:44.850454','{"counts": {"failing": 1, "unknown": 1}, "server_error": "", "notices": [], "unused": [], "attention": [{"level": "bad", "text": "Cursor: Recall and retain fail: http://127.0.0.1:8899 rejected the plugin''s token (401).", "bank": "cursor", "key": "unattributed", "remedy": "Mend"}]}','{"agents": [{"repo": null, "path": null, "bank": "cursor", "agent": "cursor", "plugin": "cursor", "verdict": "failing", "cause": "Recall and retain fail: http://127.0.0.1:8899 rejected the plugin''s token (401). The conversation was not stored. Its records name the server http://127.0.0.1:8899 instead of https://api.hindsight.vectorize.io: unless `~/.hindsight/cursor.json` has changed since, an environment variable overrides it. It points at another server (http://127.0.0.1:8899) than the dashboard (http://hindsight.invalid).", "fix": "Set `hindsightApiToken` in `~/.hindsight/cursor.json` to a key that the server accepts. Before that, check `HINDSIGHT_API_URL` where the agent starts.", "server": "http://127.0.0.1:8899", "last_recall": null, "last_retain": null}], "repos": [{"name": "shop", "path": "/srv/shop", "bank": "release-fixture", "git": null, "commits_behind": null, "pages": 6, "survey": null}], "warnings": [], "notices": [], "server": {"url": "http://hindsight.invalid", "error": null}, "checked_at": "2026-12-25T08:57:44.850Z"}');
CREATE TABLE "search_banksync" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "revision" bigint NOT NULL, "changes" integer unsigned NOT NULL CHECK ("changes" >= 0), "changes_synced" integer unsigned NOT NULL CHECK ("changes_synced" >= 0), "last_write_at" datetime NULL, "active_at" datetime NULL, "synced_at" datetime NULL, "due_at" datetime NOT NULL, "error" text NOT NULL, CONSTRAINT "one_bank_sync" UNIQUE ("server", "bank"));
INSERT INTO "search_banksync" VALUES(1,'http://hindsight.invalid','release-fixture',245448692816,6,5,NULL,NULL,'2026-12-25 08:57:40.931619','2026-12-25 08:57:43.205077','');
CREATE TABLE "seeding_draft" ("id" char(32) NOT NULL PRIMARY KEY, "name" text NOT NULL, "text" text NOT NULL, "notes" text NOT NULL CHECK ((JSON_VALID("notes") OR "notes" IS NULL)), "is_import" bool NOT NULL, "created_at" datetime NOT NULL);
CREATE TABLE "seeding_owedbuild" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "model_id" text NOT NULL, CONSTRAINT "one_owed_build" UNIQUE ("server", "bank", "model_id"));
CREATE TABLE "seeding_savedtemplate" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "slug" text NOT NULL UNIQUE, "title" text NOT NULL, "description" text NOT NULL, "text" text NOT NULL, "pages" integer unsigned NOT NULL CHECK ("pages" >= 0), "saved_at" datetime NOT NULL);
CREATE UNIQUE INDEX "one_active_job_per_lock" ON "jobs_job" ("kind", "server", "lock") WHERE ("status" IN ('queued', 'running') AND NOT ("lock" = ''));
CREATE INDEX "jobs_job_status_7d017a_idx" ON "jobs_job" ("status");
CREATE INDEX "jobs_job_kind_0c5f38_idx" ON "jobs_job" ("kind", "server", "id" DESC);
CREATE UNIQUE INDEX "auth_group_permissions_group_id_permission_id_0cd325b0_uniq" ON "auth_group_permissions" ("group_id", "permission_id");
CREATE INDEX "auth_group_permissions_group_id_b120cbf9" ON "auth_group_permissions" ("group_id");
CREATE INDEX "auth_group_permissions_permission_id_84c5c92e" ON "auth_group_permissions" ("permission_id");
CREATE UNIQUE INDEX "auth_user_groups_user_id_group_id_94350c0c_uniq" ON "auth_user_groups" ("user_id", "group_id");
CREATE INDEX "auth_user_groups_user_id_6a12ed8b" ON "auth_user_groups" ("user_id");
CREATE INDEX "auth_user_groups_group_id_97559544" ON "auth_user_groups" ("group_id");
CREATE UNIQUE INDEX "auth_user_user_permissions_user_id_permission_id_14a6b632_uniq" ON "auth_user_user_permissions" ("user_id", "permission_id");
CREATE INDEX "auth_user_user_permissions_user_id_a95ead1b" ON "auth_user_user_permissions" ("user_id");
CREATE INDEX "auth_user_user_permissions_permission_id_1fbb5f2c" ON "auth_user_user_permissions" ("permission_id");
CREATE INDEX "access_attempt_name_73534c57" ON "access_attempt" ("name");
CREATE INDEX "access_attempt_address_eed4b5c6" ON "access_attempt" ("address");
CREATE INDEX "access_entry_at_704786f6" ON "access_entry" ("at");
CREATE INDEX "access_entry_job_id_0cbcdb70" ON "access_entry" ("job_id");
CREATE INDEX "access_token_user_id_af6c3173" ON "access_token" ("user_id");
CREATE UNIQUE INDEX "django_content_type_app_label_model_76bd3d3b_uniq" ON "django_content_type" ("app_label", "model");
CREATE UNIQUE INDEX "auth_permission_content_type_id_codename_01ab375a_uniq" ON "auth_permission" ("content_type_id", "codename");
CREATE INDEX "auth_permission_content_type_id_2f476e4b" ON "auth_permission" ("content_type_id");
CREATE INDEX "banks_gap_state_id_355d12dc" ON "banks_gap" ("state_id");
CREATE INDEX "banks_call_state_id_5f42f86c" ON "banks_call" ("state_id");
CREATE INDEX "banks_call_state_i_4d918f_idx" ON "banks_call" ("state_id", "at");
CREATE INDEX "banks_evidence_state_id_10e31e8e" ON "banks_evidence" ("state_id");
CREATE INDEX "banks_hold_state_id_95628f61" ON "banks_hold" ("state_id");
CREATE INDEX "banks_topic_state_id_95d731ea" ON "banks_topic" ("state_id");
CREATE INDEX "banks_work_state_id_f8497a33" ON "banks_work" ("state_id");
CREATE INDEX "banks_work_state_i_6aabce_idx" ON "banks_work" ("state_id", "updated_at");
CREATE INDEX "editing_rev_page_id_2282b1_idx" ON "editing_revision" ("page_id", "bank", "server", "at");
CREATE INDEX "editing_replacement_revision_id_c5f8f7a5" ON "editing_replacement" ("revision_id");
CREATE INDEX "editing_flag_revision_id_90710508" ON "editing_flag" ("revision_id");
CREATE INDEX "explorer_exploration_publishes_id_435d9c0c" ON "explorer_exploration" ("publishes_id");
CREATE INDEX "explorer_ex_server_838b2a_idx" ON "explorer_exploration" ("server", "identity");
CREATE INDEX "explorer_ex_batch_fc800d_idx" ON "explorer_exploration" ("batch");
CREATE INDEX "explorer_exploredpage_page_id_4b320015" ON "explorer_exploredpage" ("page_id");
CREATE INDEX "explorer_exploredpage_placement_id_8a126399" ON "explorer_exploredpage" ("placement_id");
CREATE INDEX "pages_pagecopy_updated_at_c91748da" ON "pages_pagecopy" ("updated_at");
CREATE INDEX "repos_tally_watch_id_38c90b73" ON "repos_tally" ("watch_id");
CREATE INDEX "repos_sighting_watch_id_19358c6d" ON "repos_sighting" ("watch_id");
CREATE INDEX "repos_row_watch_id_c7b27e04" ON "repos_row" ("watch_id");
CREATE INDEX "repos_row_watch_i_680221_idx" ON "repos_row" ("watch_id", "rank");
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('django_migrations',25);
INSERT INTO "sqlite_sequence" VALUES('django_content_type',39);
INSERT INTO "sqlite_sequence" VALUES('auth_permission',156);
INSERT INTO "sqlite_sequence" VALUES('auth_group',0);
INSERT INTO "sqlite_sequence" VALUES('auth_user',1);
INSERT INTO "sqlite_sequence" VALUES('jobs_job',1);
INSERT INTO "sqlite_sequence" VALUES('jobs_lease',15);
INSERT INTO "sqlite_sequence" VALUES('explorer_placement',1);
INSERT INTO "sqlite_sequence" VALUES('explorer_exploredpage',5);
INSERT INTO "sqlite_sequence" VALUES('editing_revision',12);
INSERT INTO "sqlite_sequence" VALUES('search_banksync',1);
INSERT INTO "sqlite_sequence" VALUES('editing_replacement',1);
INSERT INTO "sqlite_sequence" VALUES('pages_pagecopy',7);
INSERT INTO "sqlite_sequence" VALUES('pages_treecopy',1);
INSERT INTO "sqlite_sequence" VALUES('editing_trashed',1);
INSERT INTO "sqlite_sequence" VALUES('banks_roster',1);
INSERT INTO "sqlite_sequence" VALUES('banks_bankstate',1);
INSERT INTO "sqlite_sequence" VALUES('banks_call',26);
INSERT INTO "sqlite_sequence" VALUES('banks_work',18);
INSERT INTO "sqlite_sequence" VALUES('banks_topic',8);
INSERT INTO "sqlite_sequence" VALUES('repos_watch',1);
INSERT INTO "sqlite_sequence" VALUES('repos_sighting',2);
INSERT INTO "sqlite_sequence" VALUES('repos_tally',1);
INSERT INTO "sqlite_sequence" VALUES('repos_row',2);
INSERT INTO "sqlite_sequence" VALUES('access_entry',2);
COMMIT;

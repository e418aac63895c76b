BEGIN TRANSACTION;
CREATE TABLE "access_attempt" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL, "address" varchar(50) NOT NULL, "at" datetime NOT NULL);
CREATE TABLE "access_entry" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "at" datetime NOT NULL, "user" text NOT NULL, "token" text NOT NULL, "address" text NOT NULL, "action" text NOT NULL, "server" text NOT NULL, "bank" text NOT NULL, "path" text NOT NULL, "detail" text NOT NULL, "outcome" varchar(10) NOT NULL, "job_id" bigint NULL REFERENCES "jobs_job" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "access_entry" VALUES(1,'2026-12-31 05:55:47.980635','','','command line','user:add','','','','Added admin as admin.','done',NULL);
INSERT INTO "access_entry" VALUES(2,'2026-12-31 05:55:53.213946','','','command line','user:token','','','','Made the reporter token “laptop” for admin.','done',NULL);
CREATE TABLE "access_token" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(60) NOT NULL, "role" varchar(10) NOT NULL, "digest" varchar(64) NOT NULL UNIQUE, "created_at" datetime NOT NULL, "expires_at" datetime NULL, "used_at" datetime NULL, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_token_per_name" UNIQUE ("user_id", "name"));
INSERT INTO "access_token" VALUES(1,'laptop','reporter','a9d5529e47a2c8f929b8d24e1a0e6762de2b460808b8fd135206830533b30497','2026-12-31 05:55:53.199877',NULL,'2026-12-31 05:56:07.545731',1);
CREATE TABLE "alerts_incident" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "subject" text NOT NULL, "cause" text NOT NULL, "fix" text NOT NULL, "url" text NOT NULL, "server" text NOT NULL, "key" varchar(64) NOT NULL, "failure_key" text NOT NULL, "source" text NOT NULL, "since" datetime NULL, "confirmed" bool NOT NULL, "in_doubt" bool NOT NULL, "well_since" datetime NULL, "relapsed" bool NOT NULL, "recoveries" integer unsigned NOT NULL CHECK ("recoveries" >= 0), "recovered_at" datetime NULL, "told" text NOT NULL CHECK ((JSON_VALID("told") OR "told" IS NULL)), CONSTRAINT "one_incident_per_key" UNIQUE ("server", "key"));
INSERT INTO "alerts_incident" VALUES(1,'Claude Code in shop, admin on laptop-1','The server rejected the token.','Set apiToken.','/team/machines/2/','http://hindsight.invalid','766f03b2228b1d34b3ab60bb1c5b9875adabed58a7fc2f65fef5d7f8e7fac9d9','hooks:2:383c8dafc8ffe6f041c47372c31d15f0','dashboard.repos.team.hooks.failing_hooks','2026-12-31 05:56:08.345911',1,0,NULL,0,0,NULL,'[1]');
CREATE TABLE "alerts_notice" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "subject" text NOT NULL, "cause" text NOT NULL, "fix" text NOT NULL, "url" text NOT NULL, "kind" varchar(10) NOT NULL, "at" datetime NOT NULL, "sent_at" datetime NULL, "target_id" bigint NOT NULL REFERENCES "alerts_target" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "alerts_notice" VALUES(1,'Claude Code in shop, admin on laptop-1','The server rejected the token.','Set apiToken.','/team/machines/2/','failing','2026-12-31 05:56:25.025198','2026-12-31 05:56:25.255944',1);
CREATE TABLE "alerts_target" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "label" text NOT NULL, "service" text NOT NULL, "address" text NOT NULL, "digest" varchar(64) NOT NULL UNIQUE, "origin" text NOT NULL, "error" text NOT NULL, "attempts" integer unsigned NOT NULL CHECK ("attempts" >= 0), "retry_at" datetime NULL, "sent_at" datetime NULL);
INSERT INTO "alerts_target" VALUES(1,'Ops','Webhook','http://hooks.invalid/hook/s3cr3t-p4th','f3806576414d0d3af4a79c14206588852be3a96b473f794944700a12f66de1b5','http://localhost:8000','',0,NULL,'2026-12-31 05:56:25.255944');
CREATE TABLE "alerts_watch" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL UNIQUE, "checked_at" datetime NULL, "answered_at" datetime NULL, "down_at" datetime NULL);
INSERT INTO "alerts_watch" VALUES(1,'http://hindsight.invalid','2026-12-31 05:56:49.454966','2026-12-31 05:56:41.406803',NULL);
CREATE TABLE "auth_group" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL UNIQUE);
CREATE TABLE "auth_group_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_permission" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content_type_id" integer NOT NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "codename" varchar(100) NOT NULL, "name" varchar(255) NOT NULL);
INSERT INTO "auth_permission" VALUES(1,1,'add_chosenserver','Can add chosen server');
INSERT INTO "auth_permission" VALUES(2,1,'change_chosenserver','Can change chosen server');
INSERT INTO "auth_permission" VALUES(3,1,'delete_chosenserver','Can delete chosen server');
INSERT INTO "auth_permission" VALUES(4,1,'view_chosenserver','Can view chosen server');
INSERT INTO "auth_permission" VALUES(5,2,'add_usualbudget','Can add usual budget');
INSERT INTO "auth_permission" VALUES(6,2,'change_usualbudget','Can change usual budget');
INSERT INTO "auth_permission" VALUES(7,2,'delete_usualbudget','Can delete usual budget');
INSERT INTO "auth_permission" VALUES(8,2,'view_usualbudget','Can view usual budget');
INSERT INTO "auth_permission" VALUES(9,3,'add_budgetedbank','Can add budgeted bank');
INSERT INTO "auth_permission" VALUES(10,3,'change_budgetedbank','Can change budgeted bank');
INSERT INTO "auth_permission" VALUES(11,3,'delete_budgetedbank','Can delete budgeted bank');
INSERT INTO "auth_permission" VALUES(12,3,'view_budgetedbank','Can view budgeted bank');
INSERT INTO "auth_permission" VALUES(13,4,'add_lease','Can add lease');
INSERT INTO "auth_permission" VALUES(14,4,'change_lease','Can change lease');
INSERT INTO "auth_permission" VALUES(15,4,'delete_lease','Can delete lease');
INSERT INTO "auth_permission" VALUES(16,4,'view_lease','Can view lease');
INSERT INTO "auth_permission" VALUES(17,5,'add_job','Can add job');
INSERT INTO "auth_permission" VALUES(18,5,'change_job','Can change job');
INSERT INTO "auth_permission" VALUES(19,5,'delete_job','Can delete job');
INSERT INTO "auth_permission" VALUES(20,5,'view_job','Can view job');
INSERT INTO "auth_permission" VALUES(21,6,'add_attempt','Can add attempt');
INSERT INTO "auth_permission" VALUES(22,6,'change_attempt','Can change attempt');
INSERT INTO "auth_permission" VALUES(23,6,'delete_attempt','Can delete attempt');
INSERT INTO "auth_permission" VALUES(24,6,'view_attempt','Can view attempt');
INSERT INTO "auth_permission" VALUES(25,7,'add_token','Can add token');
INSERT INTO "auth_permission" VALUES(26,7,'change_token','Can change token');
INSERT INTO "auth_permission" VALUES(27,7,'delete_token','Can delete token');
INSERT INTO "auth_permission" VALUES(28,7,'view_token','Can view token');
INSERT INTO "auth_permission" VALUES(29,8,'add_auditentry','Can add audit entry');
INSERT INTO "auth_permission" VALUES(30,8,'change_auditentry','Can change audit entry');
INSERT INTO "auth_permission" VALUES(31,8,'delete_auditentry','Can delete audit entry');
INSERT INTO "auth_permission" VALUES(32,8,'view_auditentry','Can view audit entry');
INSERT INTO "auth_permission" VALUES(33,9,'add_banklist','Can add bank list');
INSERT INTO "auth_permission" VALUES(34,9,'change_banklist','Can change bank list');
INSERT INTO "auth_permission" VALUES(35,9,'delete_banklist','Can delete bank list');
INSERT INTO "auth_permission" VALUES(36,9,'view_banklist','Can view bank list');
INSERT INTO "auth_permission" VALUES(37,10,'add_bankstate','Can add bank state');
INSERT INTO "auth_permission" VALUES(38,10,'change_bankstate','Can change bank state');
INSERT INTO "auth_permission" VALUES(39,10,'delete_bankstate','Can delete bank state');
INSERT INTO "auth_permission" VALUES(40,10,'view_bankstate','Can view bank state');
INSERT INTO "auth_permission" VALUES(41,11,'add_treecopy','Can add tree copy');
INSERT INTO "auth_permission" VALUES(42,11,'change_treecopy','Can change tree copy');
INSERT INTO "auth_permission" VALUES(43,11,'delete_treecopy','Can delete tree copy');
INSERT INTO "auth_permission" VALUES(44,11,'view_treecopy','Can view tree copy');
INSERT INTO "auth_permission" VALUES(45,12,'add_pagecopy','Can add page copy');
INSERT INTO "auth_permission" VALUES(46,12,'change_pagecopy','Can change page copy');
INSERT INTO "auth_permission" VALUES(47,12,'delete_pagecopy','Can delete page copy');
INSERT INTO "auth_permission" VALUES(48,12,'view_pagecopy','Can view page copy');
INSERT INTO "auth_permission" VALUES(49,13,'add_poll','Can add poll');
INSERT INTO "auth_permission" VALUES(50,13,'change_poll','Can change poll');
INSERT INTO "auth_permission" VALUES(51,13,'delete_poll','Can delete poll');
INSERT INTO "auth_permission" VALUES(52,13,'view_poll','Can view poll');
INSERT INTO "auth_permission" VALUES(53,14,'add_budget','Can add budget');
INSERT INTO "auth_permission" VALUES(54,14,'change_budget','Can change budget');
INSERT INTO "auth_permission" VALUES(55,14,'delete_budget','Can delete budget');
INSERT INTO "auth_permission" VALUES(56,14,'view_budget','Can view budget');
INSERT INTO "auth_permission" VALUES(57,15,'add_operationrecord','Can add operation record');
INSERT INTO "auth_permission" VALUES(58,15,'change_operationrecord','Can change operation record');
INSERT INTO "auth_permission" VALUES(59,15,'delete_operationrecord','Can delete operation record');
INSERT INTO "auth_permission" VALUES(60,15,'view_operationrecord','Can view operation record');
INSERT INTO "auth_permission" VALUES(61,16,'add_modelname','Can add model name');
INSERT INTO "auth_permission" VALUES(62,16,'change_modelname','Can change model name');
INSERT INTO "auth_permission" VALUES(63,16,'delete_modelname','Can delete model name');
INSERT INTO "auth_permission" VALUES(64,16,'view_modelname','Can view model name');
INSERT INTO "auth_permission" VALUES(65,17,'add_modelsources','Can add model sources');
INSERT INTO "auth_permission" VALUES(66,17,'change_modelsources','Can change model sources');
INSERT INTO "auth_permission" VALUES(67,17,'delete_modelsources','Can delete model sources');
INSERT INTO "auth_permission" VALUES(68,17,'view_modelsources','Can view model sources');
INSERT INTO "auth_permission" VALUES(69,18,'add_llmcall','Can add llm call');
INSERT INTO "auth_permission" VALUES(70,18,'change_llmcall','Can change llm call');
INSERT INTO "auth_permission" VALUES(71,18,'delete_llmcall','Can delete llm call');
INSERT INTO "auth_permission" VALUES(72,18,'view_llmcall','Can view llm call');
INSERT INTO "auth_permission" VALUES(73,19,'add_missingperiod','Can add missing period');
INSERT INTO "auth_permission" VALUES(74,19,'change_missingperiod','Can change missing period');
INSERT INTO "auth_permission" VALUES(75,19,'delete_missingperiod','Can delete missing period');
INSERT INTO "auth_permission" VALUES(76,19,'view_missingperiod','Can view missing period');
INSERT INTO "auth_permission" VALUES(77,20,'add_refreshoverride','Can add refresh override');
INSERT INTO "auth_permission" VALUES(78,20,'change_refreshoverride','Can change refresh override');
INSERT INTO "auth_permission" VALUES(79,20,'delete_refreshoverride','Can delete refresh override');
INSERT INTO "auth_permission" VALUES(80,20,'view_refreshoverride','Can view refresh override');
INSERT INTO "auth_permission" VALUES(81,21,'add_backuplimits','Can add backup limits');
INSERT INTO "auth_permission" VALUES(82,21,'change_backuplimits','Can change backup limits');
INSERT INTO "auth_permission" VALUES(83,21,'delete_backuplimits','Can delete backup limits');
INSERT INTO "auth_permission" VALUES(84,21,'view_backuplimits','Can view backup limits');
INSERT INTO "auth_permission" VALUES(85,22,'add_failedfacts','Can add failed facts');
INSERT INTO "auth_permission" VALUES(86,22,'change_failedfacts','Can change failed facts');
INSERT INTO "auth_permission" VALUES(87,22,'delete_failedfacts','Can delete failed facts');
INSERT INTO "auth_permission" VALUES(88,22,'view_failedfacts','Can view failed facts');
INSERT INTO "auth_permission" VALUES(89,23,'add_addedfolder','Can add added folder');
INSERT INTO "auth_permission" VALUES(90,23,'change_addedfolder','Can change added folder');
INSERT INTO "auth_permission" VALUES(91,23,'delete_addedfolder','Can delete added folder');
INSERT INTO "auth_permission" VALUES(92,23,'view_addedfolder','Can view added folder');
INSERT INTO "auth_permission" VALUES(93,24,'add_scan','Can add scan');
INSERT INTO "auth_permission" VALUES(94,24,'change_scan','Can change scan');
INSERT INTO "auth_permission" VALUES(95,24,'delete_scan','Can delete scan');
INSERT INTO "auth_permission" VALUES(96,24,'view_scan','Can view scan');
INSERT INTO "auth_permission" VALUES(97,25,'add_hookevent','Can add hook event');
INSERT INTO "auth_permission" VALUES(98,25,'change_hookevent','Can change hook event');
INSERT INTO "auth_permission" VALUES(99,25,'delete_hookevent','Can delete hook event');
INSERT INTO "auth_permission" VALUES(100,25,'view_hookevent','Can view hook event');
INSERT INTO "auth_permission" VALUES(101,26,'add_dailycount','Can add daily count');
INSERT INTO "auth_permission" VALUES(102,26,'change_dailycount','Can change daily count');
INSERT INTO "auth_permission" VALUES(103,26,'delete_dailycount','Can delete daily count');
INSERT INTO "auth_permission" VALUES(104,26,'view_dailycount','Can view daily count');
INSERT INTO "auth_permission" VALUES(105,27,'add_repostatus','Can add repo status');
INSERT INTO "auth_permission" VALUES(106,27,'change_repostatus','Can change repo status');
INSERT INTO "auth_permission" VALUES(107,27,'delete_repostatus','Can delete repo status');
INSERT INTO "auth_permission" VALUES(108,27,'view_repostatus','Can view repo status');
INSERT INTO "auth_permission" VALUES(109,28,'add_seensession','Can add seen session');
INSERT INTO "auth_permission" VALUES(110,28,'change_seensession','Can change seen session');
INSERT INTO "auth_permission" VALUES(111,28,'delete_seensession','Can delete seen session');
INSERT INTO "auth_permission" VALUES(112,28,'view_seensession','Can view seen session');
INSERT INTO "auth_permission" VALUES(113,29,'add_signalcount','Can add signal count');
INSERT INTO "auth_permission" VALUES(114,29,'change_signalcount','Can change signal count');
INSERT INTO "auth_permission" VALUES(115,29,'delete_signalcount','Can delete signal count');
INSERT INTO "auth_permission" VALUES(116,29,'view_signalcount','Can view signal count');
INSERT INTO "auth_permission" VALUES(117,30,'add_reportingmachine','Can add reporting machine');
INSERT INTO "auth_permission" VALUES(118,30,'change_reportingmachine','Can change reporting machine');
INSERT INTO "auth_permission" VALUES(119,30,'delete_reportingmachine','Can delete reporting machine');
INSERT INTO "auth_permission" VALUES(120,30,'view_reportingmachine','Can view reporting machine');
INSERT INTO "auth_permission" VALUES(121,31,'add_agentstatus','Can add agent status');
INSERT INTO "auth_permission" VALUES(122,31,'change_agentstatus','Can change agent status');
INSERT INTO "auth_permission" VALUES(123,31,'delete_agentstatus','Can delete agent status');
INSERT INTO "auth_permission" VALUES(124,31,'view_agentstatus','Can view agent status');
INSERT INTO "auth_permission" VALUES(125,32,'add_target','Can add target');
INSERT INTO "auth_permission" VALUES(126,32,'change_target','Can change target');
INSERT INTO "auth_permission" VALUES(127,32,'delete_target','Can delete target');
INSERT INTO "auth_permission" VALUES(128,32,'view_target','Can view target');
INSERT INTO "auth_permission" VALUES(129,33,'add_watch','Can add watch');
INSERT INTO "auth_permission" VALUES(130,33,'change_watch','Can change watch');
INSERT INTO "auth_permission" VALUES(131,33,'delete_watch','Can delete watch');
INSERT INTO "auth_permission" VALUES(132,33,'view_watch','Can view watch');
INSERT INTO "auth_permission" VALUES(133,34,'add_incident','Can add incident');
INSERT INTO "auth_permission" VALUES(134,34,'change_incident','Can change incident');
INSERT INTO "auth_permission" VALUES(135,34,'delete_incident','Can delete incident');
INSERT INTO "auth_permission" VALUES(136,34,'view_incident','Can view incident');
INSERT INTO "auth_permission" VALUES(137,35,'add_notice','Can add notice');
INSERT INTO "auth_permission" VALUES(138,35,'change_notice','Can change notice');
INSERT INTO "auth_permission" VALUES(139,35,'delete_notice','Can delete notice');
INSERT INTO "auth_permission" VALUES(140,35,'view_notice','Can view notice');
INSERT INTO "auth_permission" VALUES(141,36,'add_trashed','Can add trashed');
INSERT INTO "auth_permission" VALUES(142,36,'change_trashed','Can change trashed');
INSERT INTO "auth_permission" VALUES(143,36,'delete_trashed','Can delete trashed');
INSERT INTO "auth_permission" VALUES(144,36,'view_trashed','Can view trashed');
INSERT INTO "auth_permission" VALUES(145,37,'add_revision','Can add revision');
INSERT INTO "auth_permission" VALUES(146,37,'change_revision','Can change revision');
INSERT INTO "auth_permission" VALUES(147,37,'delete_revision','Can delete revision');
INSERT INTO "auth_permission" VALUES(148,37,'view_revision','Can view revision');
INSERT INTO "auth_permission" VALUES(149,38,'add_replacement','Can add replacement');
INSERT INTO "auth_permission" VALUES(150,38,'change_replacement','Can change replacement');
INSERT INTO "auth_permission" VALUES(151,38,'delete_replacement','Can delete replacement');
INSERT INTO "auth_permission" VALUES(152,38,'view_replacement','Can view replacement');
INSERT INTO "auth_permission" VALUES(153,39,'add_flag','Can add flag');
INSERT INTO "auth_permission" VALUES(154,39,'change_flag','Can change flag');
INSERT INTO "auth_permission" VALUES(155,39,'delete_flag','Can delete flag');
INSERT INTO "auth_permission" VALUES(156,39,'view_flag','Can view flag');
INSERT INTO "auth_permission" VALUES(157,40,'add_savedtemplate','Can add saved template');
INSERT INTO "auth_permission" VALUES(158,40,'change_savedtemplate','Can change saved template');
INSERT INTO "auth_permission" VALUES(159,40,'delete_savedtemplate','Can delete saved template');
INSERT INTO "auth_permission" VALUES(160,40,'view_savedtemplate','Can view saved template');
INSERT INTO "auth_permission" VALUES(161,41,'add_pendingrefresh','Can add pending refresh');
INSERT INTO "auth_permission" VALUES(162,41,'change_pendingrefresh','Can change pending refresh');
INSERT INTO "auth_permission" VALUES(163,41,'delete_pendingrefresh','Can delete pending refresh');
INSERT INTO "auth_permission" VALUES(164,41,'view_pendingrefresh','Can view pending refresh');
INSERT INTO "auth_permission" VALUES(165,42,'add_seeddraft','Can add seed draft');
INSERT INTO "auth_permission" VALUES(166,42,'change_seeddraft','Can change seed draft');
INSERT INTO "auth_permission" VALUES(167,42,'delete_seeddraft','Can delete seed draft');
INSERT INTO "auth_permission" VALUES(168,42,'view_seeddraft','Can view seed draft');
INSERT INTO "auth_permission" VALUES(169,43,'add_placement','Can add placement');
INSERT INTO "auth_permission" VALUES(170,43,'change_placement','Can change placement');
INSERT INTO "auth_permission" VALUES(171,43,'delete_placement','Can delete placement');
INSERT INTO "auth_permission" VALUES(172,43,'view_placement','Can view placement');
INSERT INTO "auth_permission" VALUES(173,44,'add_exploration','Can add exploration');
INSERT INTO "auth_permission" VALUES(174,44,'change_exploration','Can change exploration');
INSERT INTO "auth_permission" VALUES(175,44,'delete_exploration','Can delete exploration');
INSERT INTO "auth_permission" VALUES(176,44,'view_exploration','Can view exploration');
INSERT INTO "auth_permission" VALUES(177,45,'add_exploredpage','Can add explored page');
INSERT INTO "auth_permission" VALUES(178,45,'change_exploredpage','Can change explored page');
INSERT INTO "auth_permission" VALUES(179,45,'delete_exploredpage','Can delete explored page');
INSERT INTO "auth_permission" VALUES(180,45,'view_exploredpage','Can view explored page');
INSERT INTO "auth_permission" VALUES(181,46,'add_allowlistentry','Can add allowlist entry');
INSERT INTO "auth_permission" VALUES(182,46,'change_allowlistentry','Can change allowlist entry');
INSERT INTO "auth_permission" VALUES(183,46,'delete_allowlistentry','Can delete allowlist entry');
INSERT INTO "auth_permission" VALUES(184,46,'view_allowlistentry','Can view allowlist entry');
INSERT INTO "auth_permission" VALUES(185,47,'add_following','Can add following');
INSERT INTO "auth_permission" VALUES(186,47,'change_following','Can change following');
INSERT INTO "auth_permission" VALUES(187,47,'delete_following','Can delete following');
INSERT INTO "auth_permission" VALUES(188,47,'view_following','Can view following');
INSERT INTO "auth_permission" VALUES(189,48,'add_earlierbase','Can add earlier base');
INSERT INTO "auth_permission" VALUES(190,48,'change_earlierbase','Can change earlier base');
INSERT INTO "auth_permission" VALUES(191,48,'delete_earlierbase','Can delete earlier base');
INSERT INTO "auth_permission" VALUES(192,48,'view_earlierbase','Can view earlier base');
INSERT INTO "auth_permission" VALUES(193,49,'add_permission','Can add permission');
INSERT INTO "auth_permission" VALUES(194,49,'change_permission','Can change permission');
INSERT INTO "auth_permission" VALUES(195,49,'delete_permission','Can delete permission');
INSERT INTO "auth_permission" VALUES(196,49,'view_permission','Can view permission');
INSERT INTO "auth_permission" VALUES(197,50,'add_group','Can add group');
INSERT INTO "auth_permission" VALUES(198,50,'change_group','Can change group');
INSERT INTO "auth_permission" VALUES(199,50,'delete_group','Can delete group');
INSERT INTO "auth_permission" VALUES(200,50,'view_group','Can view group');
INSERT INTO "auth_permission" VALUES(201,51,'add_user','Can add user');
INSERT INTO "auth_permission" VALUES(202,51,'change_user','Can change user');
INSERT INTO "auth_permission" VALUES(203,51,'delete_user','Can delete user');
INSERT INTO "auth_permission" VALUES(204,51,'view_user','Can view user');
INSERT INTO "auth_permission" VALUES(205,52,'add_contenttype','Can add content type');
INSERT INTO "auth_permission" VALUES(206,52,'change_contenttype','Can change content type');
INSERT INTO "auth_permission" VALUES(207,52,'delete_contenttype','Can delete content type');
INSERT INTO "auth_permission" VALUES(208,52,'view_contenttype','Can view content type');
INSERT INTO "auth_permission" VALUES(209,53,'add_session','Can add session');
INSERT INTO "auth_permission" VALUES(210,53,'change_session','Can change session');
INSERT INTO "auth_permission" VALUES(211,53,'delete_session','Can delete session');
INSERT INTO "auth_permission" VALUES(212,53,'view_session','Can view session');
CREATE TABLE "auth_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "is_superuser" bool NOT NULL, "username" varchar(150) NOT NULL UNIQUE, "last_name" varchar(150) NOT NULL, "email" varchar(254) NOT NULL, "is_staff" bool NOT NULL, "is_active" bool NOT NULL, "date_joined" datetime NOT NULL, "first_name" varchar(150) NOT NULL);
INSERT INTO "auth_user" VALUES(1,'!P4hVnwz0pJEtqwqY7HTzQx0GSOigBntpEMojYDso',NULL,1,'admin','','',1,1,'2026-12-31 05:55:47.973364','');
CREATE TABLE "auth_user_groups" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_user_user_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "banks_backuplimits" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "operation_id" text NOT NULL, "limits" text NOT NULL CHECK ((JSON_VALID("limits") OR "limits" IS NULL)), "state_id" bigint NOT NULL REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "banks_bankstate" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "gone" bool NOT NULL, "name" text NOT NULL, "fact_count" bigint NOT NULL, "last_write_at" datetime NULL, "created_at" datetime NULL, "activity" text NOT NULL CHECK ((JSON_VALID("activity") OR "activity" IS NULL)), "findings" text NOT NULL CHECK ((JSON_VALID("findings") OR "findings" IS NULL)), "newest_operation_at" datetime NULL, "calls_collected_at" datetime NULL, CONSTRAINT "one_state_per_bank" UNIQUE ("server", "bank"));
INSERT INTO "banks_bankstate" VALUES(1,'http://hindsight.invalid','release-fixture',0,'release-fixture',38,'2026-12-31 05:56:24.822842','2026-12-31 05:55:23.861503','{"2026-12-31": 38}','[]','2026-12-31 05:56:24.865920','2026-12-31 05:56:31.490654');
CREATE TABLE "banks_budget" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "usd" real NULL, "tokens" bigint NULL, "reached_on" date NULL, "enforced_at_tokens" bigint NULL, "state_id" bigint NOT NULL UNIQUE REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "banks_budget" VALUES(1,NULL,5000000,NULL,NULL,1);
CREATE TABLE "banks_call" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "trace_id" text NOT NULL, "run_id" text NOT NULL, "at" datetime NOT NULL, "day" date NOT NULL, "kind" text NOT NULL, "llm" text NOT NULL, "model_id" text NOT NULL, "question_digest" text NOT NULL, "unplaced" bool NOT NULL, "merged" bool NOT NULL, "calls" integer NOT NULL, "input_tokens" bigint NOT NULL, "output_tokens" bigint NOT NULL, "usd" real NULL, "state_id" bigint NOT NULL REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "each_trace_counts_once" UNIQUE ("state_id", "trace_id"));
INSERT INTO "banks_call" VALUES(1,'fa0261ac-505e-4562-9631-2b3880eeb816','fd9e0bf5-d5e1-40c6-b320-6ab7133b2544','2026-12-31 05:55:54.767529','2026-12-31','consolidation','gpt-4o-mini','','',0,0,1,4423,49,0.00069285,1);
INSERT INTO "banks_call" VALUES(2,'7b709512-4164-416d-835a-5be06acc7140','0a0f1933-9a75-4873-942c-26c76e0d0945','2026-12-31 05:55:53.975356','2026-12-31','retain','gpt-4o-mini','','',0,0,1,3187,43,0.00050385,1);
INSERT INTO "banks_call" VALUES(3,'b8c2592e-622c-4c6b-b586-9338715560d3','ccca2e61-c24b-4ec7-9d87-8c0b625993f3','2026-12-31 05:55:41.943003','2026-12-31','consolidation','gpt-4o-mini','','',0,0,1,4943,194,0.00085785,1);
INSERT INTO "banks_call" VALUES(4,'3d438294-2ae6-4af2-adce-be60b4e5345e','7f5499a6-610a-4cc4-8d7f-1ee077f9f05d','2026-12-31 05:55:40.127846','2026-12-31','retain','gpt-4o-mini','','',0,0,1,3248,192,0.0006024,1);
INSERT INTO "banks_call" VALUES(5,'e832ba3b-5e1f-4ddd-9bae-09ae34f9748f','681d9206-6691-4131-97ee-a1d24d9b5afc','2026-12-31 05:55:33.897301','2026-12-31','consolidation','gpt-4o-mini','','',0,0,1,4710,461,0.0009831,1);
INSERT INTO "banks_call" VALUES(6,'cfe167bd-0c8a-4672-b54c-58639a3c6ff8','681d9206-6691-4131-97ee-a1d24d9b5afc','2026-12-31 05:55:31.458005','2026-12-31','consolidation','gpt-4o-mini','','',0,0,1,4516,140,0.0007614,1);
INSERT INTO "banks_call" VALUES(7,'f9463678-78d9-4115-9c50-d233554128d9','681d9206-6691-4131-97ee-a1d24d9b5afc','2026-12-31 05:55:30.473469','2026-12-31','consolidation','gpt-4o-mini','','',0,0,1,4481,127,0.00074835,1);
INSERT INTO "banks_call" VALUES(8,'ba9f43c2-0649-4bc4-a771-1bd980d4e3c9','681d9206-6691-4131-97ee-a1d24d9b5afc','2026-12-31 05:55:29.316539','2026-12-31','consolidation','gpt-4o-mini','','',0,0,1,4461,83,0.00071895,1);
CREATE TABLE "banks_evidence" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "model_id" text NOT NULL, "refreshed_at" datetime NULL, "memory_ids" text NOT NULL CHECK ((JSON_VALID("memory_ids") OR "memory_ids" IS NULL)), "state_id" bigint NOT NULL REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED, "lost" bool NOT NULL, CONSTRAINT "one_evidence_per_model" UNIQUE ("state_id", "model_id"));
CREATE TABLE "banks_failedfacts" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" bigint NOT NULL, "last_run" datetime NULL, "state_id" bigint NOT NULL UNIQUE REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "banks_failedfacts" VALUES(1,0,'2026-12-31 05:56:24.992841',1);
CREATE TABLE "banks_gap" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "first_day" date NOT NULL, "last_day" date NOT NULL, "state_id" bigint NOT NULL REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "banks_hold" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "model_id" text NOT NULL, "reason" varchar(10) NOT NULL, "before" text NOT NULL CHECK ((JSON_VALID("before") OR "before" IS NULL)), "after" text NOT NULL CHECK ((JSON_VALID("after") OR "after" IS NULL)), "state_id" bigint NOT NULL REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_hold_per_reason" UNIQUE ("state_id", "model_id", "reason"));
CREATE TABLE "banks_roster" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL UNIQUE, "listed_at" datetime NULL, "error" text NOT NULL, "defaults" text NOT NULL CHECK ((JSON_VALID("defaults") OR "defaults" IS NULL)), "seconds" real NOT NULL, "changed_at" datetime NULL);
INSERT INTO "banks_roster" VALUES(1,'http://hindsight.invalid','2026-12-31 05:56:41.492954','','{}',0.05816,'2026-12-31 05:56:24.447692');
CREATE TABLE "banks_topic" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "model_id" text NOT NULL, "name" text NOT NULL, "question_digest" text NOT NULL, "state_id" bigint NOT NULL REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_topic_per_model" UNIQUE ("state_id", "model_id"));
INSERT INTO "banks_topic" VALUES(1,'mm-7fbd80c25f67530ab462cf9c4ccd2678','Key decisions and rationale','6c745b8f48a91f70',1);
INSERT INTO "banks_topic" VALUES(2,'mm-73353009dc4f5ff8877c52d022131c3d','Initiatives and enhancements','aa90da5ccffeb8ce',1);
INSERT INTO "banks_topic" VALUES(3,'mm-4a3f1ff76eab5061a0f47c5fcecb0fc7','Component map','0a93b2f3e0a92376',1);
INSERT INTO "banks_topic" VALUES(4,'mm-8a2c155922505411b429320bce952907','Core concepts','770c8aa12c8460a6',1);
CREATE TABLE "banks_work" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "operation_id" text NOT NULL, "kind" text NOT NULL, "status" text NOT NULL, "created_at" datetime NOT NULL, "updated_at" datetime NOT NULL, "next_retry_at" datetime NULL, "retries" integer NOT NULL, "cause" text NOT NULL, "model_id" text NOT NULL, "outcome" text NOT NULL, "dismissed" bool NOT NULL, "detailed" bool NOT NULL, "parent_id" text NOT NULL, "stored" integer NULL, "extraction_errors" integer NOT NULL, "state_id" bigint NOT NULL REFERENCES "banks_bankstate" ("id") DEFERRABLE INITIALLY DEFERRED, "failed_facts" integer NOT NULL, CONSTRAINT "one_note_per_operation" UNIQUE ("state_id", "operation_id"));
INSERT INTO "banks_work" VALUES(1,'62f67131-1842-482a-9543-cf3facb23c61','consolidation','completed','2026-12-31 05:55:54.288267','2026-12-31 05:55:54.994549',NULL,0,'','','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(2,'3c3cb16c-125c-4e91-84d9-5dd50a5f11ea','consolidation','completed','2026-12-31 05:55:44.017600','2026-12-31 05:55:44.132495',NULL,0,'','','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(3,'803d91bf-0f56-44f9-97e4-1df36ef6bce8','import_documents','completed','2026-12-31 05:55:43.892277','2026-12-31 05:55:44.050592',NULL,0,'','','',0,1,'',1,0,1,0);
INSERT INTO "banks_work" VALUES(4,'8b12c423-3fbc-4aaa-b502-5774e86525f9','consolidation','completed','2026-12-31 05:55:40.802940','2026-12-31 05:55:42.519309',NULL,0,'','','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(5,'eb370661-f8b3-4ea6-8bcb-8fe40ab85d0b','retain','completed','2026-12-31 05:55:39.816852','2026-12-31 05:55:40.818254',NULL,0,'','','',0,1,'afd3b564-15de-4559-9789-0e14a850476a',5,0,1,0);
INSERT INTO "banks_work" VALUES(6,'5427a545-95b6-421c-bc9a-2665837a9768','consolidation','completed','2026-12-31 05:55:39.596858','2026-12-31 05:55:39.755382',NULL,0,'','','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(7,'6fcc5c35-9f67-47e2-a9c8-53cc798a247b','import_documents','completed','2026-12-31 05:55:39.451633','2026-12-31 05:55:39.635741',NULL,0,'','','',0,1,'',1,0,1,0);
INSERT INTO "banks_work" VALUES(8,'fcb93411-c74c-4de1-b36f-4308414bf268','consolidation','completed','2026-12-31 05:55:39.144127','2026-12-31 05:55:39.282834',NULL,0,'','','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(9,'d4886b94-4632-44da-9a95-6393cfdff363','import_documents','completed','2026-12-31 05:55:38.963160','2026-12-31 05:55:39.178254',NULL,0,'','','',0,1,'',1,0,1,0);
INSERT INTO "banks_work" VALUES(10,'9464a150-12ce-4719-87d8-b66e10ae0dd0','refresh_mental_model','pending','2026-12-31 05:55:35.291040','2026-12-31 05:55:35.561780','2026-12-31 06:55:25.882155',0,'','mm-73353009dc4f5ff8877c52d022131c3d','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(11,'a2ce6571-55b1-4e9c-9bb6-199835714a2d','refresh_mental_model','pending','2026-12-31 05:55:35.177509','2026-12-31 05:55:35.299561','2026-12-31 06:55:25.882155',0,'','mm-7fbd80c25f67530ab462cf9c4ccd2678','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(12,'783d766b-0321-49b5-a2ff-c4445abc167c','refresh_mental_model','pending','2026-12-31 05:55:35.125338','2026-12-31 05:55:35.299596','2026-12-31 06:55:25.882155',0,'','mm-8a2c155922505411b429320bce952907','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(13,'3f0dc06b-f286-4ef0-9003-7fb4b0c3a961','refresh_mental_model','pending','2026-12-31 05:55:35.099232','2026-12-31 05:55:35.302302','2026-12-31 06:55:25.882155',0,'','mm-4a3f1ff76eab5061a0f47c5fcecb0fc7','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(14,'9e7a7a58-2502-4765-8928-4319c28bf19c','consolidation','completed','2026-12-31 05:55:33.798224','2026-12-31 05:55:35.621385',NULL,0,'','','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(15,'b16c20f6-923f-418d-8752-7619cd2dd67e','import_documents','completed','2026-12-31 05:55:33.511100','2026-12-31 05:55:33.864968',NULL,0,'','','',0,1,'',1,0,1,0);
INSERT INTO "banks_work" VALUES(16,'b6e8ed44-7ac9-46e2-be47-4bd960e55ea3','consolidation','completed','2026-12-31 05:55:27.713810','2026-12-31 05:55:35.408578',NULL,0,'','','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(17,'21afd5cc-bcb7-4d4d-a029-30ca82b97bd7','import_documents','completed','2026-12-31 05:55:26.590716','2026-12-31 05:55:27.783393',NULL,0,'','','',0,1,'',22,0,1,0);
INSERT INTO "banks_work" VALUES(18,'c4a72f43-632a-449c-8149-4eb6a854662e','consolidation','completed','2026-12-31 05:55:26.003225','2026-12-31 05:55:26.156351',NULL,0,'','','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(19,'7f56005b-8226-40ff-90ab-fa61ac4d25c5','import_documents','completed','2026-12-31 05:55:23.905324','2026-12-31 05:55:26.047974',NULL,0,'','','',0,1,'',7,0,1,0);
INSERT INTO "banks_work" VALUES(20,'14860219-6450-4c35-9ad8-83a92294d398','consolidation','completed','2026-12-31 05:56:24.865920','2026-12-31 05:56:24.992841',NULL,0,'','','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(21,'a13a1aed-ab86-4a9b-a3bd-e3d809f26050','import_documents','completed','2026-12-31 05:56:24.722577','2026-12-31 05:56:24.928107',NULL,0,'','','',0,1,'',4,0,1,0);
INSERT INTO "banks_work" VALUES(22,'f20bb9fc-da2a-40a7-9d21-241074cc0b10','consolidation','completed','2026-12-31 05:56:24.075431','2026-12-31 05:56:24.228629',NULL,0,'','','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(23,'731913e0-e5b7-4394-9395-b8554d1820bc','import_documents','completed','2026-12-31 05:56:22.327794','2026-12-31 05:56:24.116927',NULL,0,'','','',0,1,'',5,0,1,0);
INSERT INTO "banks_work" VALUES(24,'6c8d59d3-1abb-4174-878d-142dceef6a7c','consolidation','completed','2026-12-31 05:56:21.702809','2026-12-31 05:56:21.817472',NULL,0,'','','',0,0,'',NULL,0,1,0);
INSERT INTO "banks_work" VALUES(25,'03f79796-bd76-4ace-9830-e81734be4ce1','import_documents','completed','2026-12-31 05:56:21.342301','2026-12-31 05:56:21.745501',NULL,0,'','','',0,1,'',5,0,1,0);
CREATE TABLE "dashboard_budgetedbank" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "bank" text NOT NULL, "created_at" datetime NULL, "usual_id" bigint NOT NULL REFERENCES "dashboard_usualbudget" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "budgeted_once" UNIQUE ("usual_id", "bank"));
CREATE TABLE "dashboard_chosenserver" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "url" text NOT NULL, "token" text NOT NULL);
CREATE TABLE "dashboard_usualbudget" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL UNIQUE, "usd" real NULL, "tokens" bigint NULL);
CREATE TABLE "django_content_type" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app_label" varchar(100) NOT NULL, "model" varchar(100) NOT NULL);
INSERT INTO "django_content_type" VALUES(1,'dashboard','chosenserver');
INSERT INTO "django_content_type" VALUES(2,'dashboard','usualbudget');
INSERT INTO "django_content_type" VALUES(3,'dashboard','budgetedbank');
INSERT INTO "django_content_type" VALUES(4,'jobs','lease');
INSERT INTO "django_content_type" VALUES(5,'jobs','job');
INSERT INTO "django_content_type" VALUES(6,'access','attempt');
INSERT INTO "django_content_type" VALUES(7,'access','token');
INSERT INTO "django_content_type" VALUES(8,'access','auditentry');
INSERT INTO "django_content_type" VALUES(9,'mirror','banklist');
INSERT INTO "django_content_type" VALUES(10,'mirror','bankstate');
INSERT INTO "django_content_type" VALUES(11,'mirror','treecopy');
INSERT INTO "django_content_type" VALUES(12,'mirror','pagecopy');
INSERT INTO "django_content_type" VALUES(13,'mirror','poll');
INSERT INTO "django_content_type" VALUES(14,'banks','budget');
INSERT INTO "django_content_type" VALUES(15,'banks','operationrecord');
INSERT INTO "django_content_type" VALUES(16,'banks','modelname');
INSERT INTO "django_content_type" VALUES(17,'banks','modelsources');
INSERT INTO "django_content_type" VALUES(18,'banks','llmcall');
INSERT INTO "django_content_type" VALUES(19,'banks','missingperiod');
INSERT INTO "django_content_type" VALUES(20,'banks','refreshoverride');
INSERT INTO "django_content_type" VALUES(21,'banks','backuplimits');
INSERT INTO "django_content_type" VALUES(22,'banks','failedfacts');
INSERT INTO "django_content_type" VALUES(23,'repos','addedfolder');
INSERT INTO "django_content_type" VALUES(24,'repos','scan');
INSERT INTO "django_content_type" VALUES(25,'repos','hookevent');
INSERT INTO "django_content_type" VALUES(26,'repos','dailycount');
INSERT INTO "django_content_type" VALUES(27,'repos','repostatus');
INSERT INTO "django_content_type" VALUES(28,'repos','seensession');
INSERT INTO "django_content_type" VALUES(29,'repos','signalcount');
INSERT INTO "django_content_type" VALUES(30,'team','reportingmachine');
INSERT INTO "django_content_type" VALUES(31,'team','agentstatus');
INSERT INTO "django_content_type" VALUES(32,'alerts','target');
INSERT INTO "django_content_type" VALUES(33,'alerts','watch');
INSERT INTO "django_content_type" VALUES(34,'alerts','incident');
INSERT INTO "django_content_type" VALUES(35,'alerts','notice');
INSERT INTO "django_content_type" VALUES(36,'editing','trashed');
INSERT INTO "django_content_type" VALUES(37,'editing','revision');
INSERT INTO "django_content_type" VALUES(38,'editing','replacement');
INSERT INTO "django_content_type" VALUES(39,'editing','flag');
INSERT INTO "django_content_type" VALUES(40,'seeding','savedtemplate');
INSERT INTO "django_content_type" VALUES(41,'seeding','pendingrefresh');
INSERT INTO "django_content_type" VALUES(42,'seeding','seeddraft');
INSERT INTO "django_content_type" VALUES(43,'explorer','placement');
INSERT INTO "django_content_type" VALUES(44,'explorer','exploration');
INSERT INTO "django_content_type" VALUES(45,'explorer','exploredpage');
INSERT INTO "django_content_type" VALUES(46,'explorer','allowlistentry');
INSERT INTO "django_content_type" VALUES(47,'explorer','following');
INSERT INTO "django_content_type" VALUES(48,'explorer','earlierbase');
INSERT INTO "django_content_type" VALUES(49,'auth','permission');
INSERT INTO "django_content_type" VALUES(50,'auth','group');
INSERT INTO "django_content_type" VALUES(51,'auth','user');
INSERT INTO "django_content_type" VALUES(52,'contenttypes','contenttype');
INSERT INTO "django_content_type" VALUES(53,'sessions','session');
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
INSERT INTO "django_migrations" VALUES(1,'seeding','0001_initial','2026-12-31 05:55:16.720908');
INSERT INTO "django_migrations" VALUES(2,'search','0001_initial','2026-12-31 05:55:16.742428');
INSERT INTO "django_migrations" VALUES(3,'repos','0001_initial','2026-12-31 05:55:16.784497');
INSERT INTO "django_migrations" VALUES(4,'pages','0001_initial','2026-12-31 05:55:16.798147');
INSERT INTO "django_migrations" VALUES(5,'jobs','0001_initial','2026-12-31 05:55:16.822385');
INSERT INTO "django_migrations" VALUES(6,'explorer','0001_initial','2026-12-31 05:55:16.867857');
INSERT INTO "django_migrations" VALUES(7,'editing','0001_initial','2026-12-31 05:55:16.918046');
INSERT INTO "django_migrations" VALUES(8,'dashboard','0001_initial','2026-12-31 05:55:16.927173');
INSERT INTO "django_migrations" VALUES(9,'dashboard','0002_usual_budget','2026-12-31 05:55:16.941252');
INSERT INTO "django_migrations" VALUES(10,'banks','0001_initial','2026-12-31 05:55:17.129856');
INSERT INTO "django_migrations" VALUES(11,'contenttypes','0001_initial','2026-12-31 05:55:17.141646');
INSERT INTO "django_migrations" VALUES(12,'auth','0001_initial','2026-12-31 05:55:17.206405');
INSERT INTO "django_migrations" VALUES(13,'access','0001_initial','2026-12-31 05:55:17.288227');
INSERT INTO "django_migrations" VALUES(14,'dashboard','0003_embedded_key','2026-12-31 05:55:17.431580');
INSERT INTO "django_migrations" VALUES(15,'access','0002_model_names','2026-12-31 05:55:17.470559');
INSERT INTO "django_migrations" VALUES(16,'alerts','0001_initial','2026-12-31 05:55:17.537971');
INSERT INTO "django_migrations" VALUES(17,'contenttypes','0002_remove_content_type_name','2026-12-31 05:55:17.777161');
INSERT INTO "django_migrations" VALUES(18,'auth','0002_alter_permission_name_max_length','2026-12-31 05:55:17.835317');
INSERT INTO "django_migrations" VALUES(19,'auth','0003_alter_user_email_max_length','2026-12-31 05:55:17.881887');
INSERT INTO "django_migrations" VALUES(20,'auth','0004_alter_user_username_opts','2026-12-31 05:55:17.909884');
INSERT INTO "django_migrations" VALUES(21,'auth','0005_alter_user_last_login_null','2026-12-31 05:55:17.957072');
INSERT INTO "django_migrations" VALUES(22,'auth','0006_require_contenttypes_0002','2026-12-31 05:55:17.967959');
INSERT INTO "django_migrations" VALUES(23,'auth','0007_alter_validators_add_error_messages','2026-12-31 05:55:18.010427');
INSERT INTO "django_migrations" VALUES(24,'auth','0008_alter_user_username_max_length','2026-12-31 05:55:18.065782');
INSERT INTO "django_migrations" VALUES(25,'auth','0009_alter_user_last_name_max_length','2026-12-31 05:55:18.108171');
INSERT INTO "django_migrations" VALUES(26,'auth','0010_alter_group_name_max_length','2026-12-31 05:55:18.152154');
INSERT INTO "django_migrations" VALUES(27,'auth','0011_update_proxy_permissions','2026-12-31 05:55:18.290653');
INSERT INTO "django_migrations" VALUES(28,'auth','0012_alter_user_first_name_max_length','2026-12-31 05:55:18.327673');
INSERT INTO "django_migrations" VALUES(29,'mirror','0001_initial','2026-12-31 05:55:18.349590');
INSERT INTO "django_migrations" VALUES(30,'search','0002_mirror','2026-12-31 05:55:18.359786');
INSERT INTO "django_migrations" VALUES(31,'pages','0002_mirror','2026-12-31 05:55:18.364135');
INSERT INTO "django_migrations" VALUES(32,'banks','0002_model_names','2026-12-31 05:55:18.769572');
INSERT INTO "django_migrations" VALUES(33,'mirror','0002_one_poller','2026-12-31 05:55:19.041725');
INSERT INTO "django_migrations" VALUES(34,'banks','0003_failed_facts_and_backup_limits','2026-12-31 05:55:19.429343');
INSERT INTO "django_migrations" VALUES(35,'banks','0004_lost_sources','2026-12-31 05:55:19.474429');
INSERT INTO "django_migrations" VALUES(36,'editing','0002_undoing','2026-12-31 05:55:19.563501');
INSERT INTO "django_migrations" VALUES(37,'explorer','0002_model_names','2026-12-31 05:55:19.582992');
INSERT INTO "django_migrations" VALUES(38,'explorer','0003_following','2026-12-31 05:55:20.080134');
INSERT INTO "django_migrations" VALUES(39,'explorer','0004_follow_explored_repos','2026-12-31 05:55:20.231635');
INSERT INTO "django_migrations" VALUES(40,'explorer','0005_page_name','2026-12-31 05:55:20.288971');
INSERT INTO "django_migrations" VALUES(41,'repos','0002_model_names','2026-12-31 05:55:20.434318');
INSERT INTO "django_migrations" VALUES(42,'repos','0003_scan_field','2026-12-31 05:55:20.647778');
INSERT INTO "django_migrations" VALUES(43,'repos','0004_activity','2026-12-31 05:55:20.712542');
INSERT INTO "django_migrations" VALUES(44,'seeding','0002_model_names','2026-12-31 05:55:20.743726');
INSERT INTO "django_migrations" VALUES(45,'sessions','0001_initial','2026-12-31 05:55:20.766909');
INSERT INTO "django_migrations" VALUES(46,'team','0001_initial','2026-12-31 05:55:20.989372');
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
CREATE TABLE "editing_flag" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "page_id" text NOT NULL, "kind" varchar(10) NOT NULL, "before" text NOT NULL, "after" text NOT NULL, "dismissed" bool NOT NULL, "at" datetime NOT NULL, "revision_id" bigint NULL REFERENCES "editing_revision" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_flag_of_a_kind" UNIQUE ("page_id", "bank", "server", "kind"));
CREATE TABLE "editing_replacement" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "page_id" text NOT NULL, "step" varchar(10) NOT NULL, "page" text NOT NULL CHECK ((JSON_VALID("page") OR "page" IS NULL)), "folders" text NOT NULL CHECK ((JSON_VALID("folders") OR "folders" IS NULL)), "old_body" text NOT NULL, "correction" text NOT NULL, "token" char(32) NOT NULL, "staging" bool NOT NULL, "error" text NOT NULL, "created_at" datetime NOT NULL, "revision_id" bigint NOT NULL REFERENCES "editing_revision" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "editing_revision" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "page_id" text NOT NULL, "at" datetime NOT NULL, "status" varchar(10) NOT NULL, "author" varchar(10) NOT NULL, "user" text NOT NULL, "note" text NOT NULL, "body" text NOT NULL, "seen_at" datetime NULL);
INSERT INTO "editing_revision" VALUES(1,'http://hindsight.invalid','release-fixture','kp-c3c3a5d51b14452e99de9e5bd89180c1','2026-12-31 05:55:25.882155','saved','explorer','','Explored at d7a46533','What shop (Python) is, how to run it and where things are.

> “Shop prices baskets and books their orders.” `README.md:3`

## Stack

- **Code:** 18 lines of Python in 3 files, leaving out tests

## Where to go for what

- What each source file defines: [[page:kp-5024bc6e1dc94617b7e8c0734c4e8b26]]
- The types and functions to learn first: [[page:kp-bd637ba26cbf40e7a5047c88e20ab9ea]]
- How to build, test and lint, and the habits of the code and its commits: [[page:kp-a3d83d37b5df4197b67a4ba00290b9d2]]
- Why the code is as it is, in its authors'' words: [[page:kp-1ff69dd922ef444fb969dcc1a11bde3d]]
- Recent work, the latest release and plans: [[page:kp-17ba7792b2f24286a24d43fc66fd5a45]]

## Where to start reading

- `Ledger` (`shop/money.py:4`): “Keeps every amount in whole cents.”
- `book` (`shop/orders.py:6`): “Turns a basket into an order.”

## How the pieces fit

```mermaid
flowchart LR
    n0["money"]
    n1["orders"]
    n1 --> n0
```

An arrow points at what a piece uses. Only the largest pieces and their main ties are drawn.

## Components

### money

“Amounts of money.” `shop/money.py:1`

- **Where:** `shop/money.py`, 9 lines
- **Built around:**
  - `Ledger` (`shop/money.py:4`): “Keeps every amount in whole cents.”
- **Used by:** `orders` (as in `shop/orders.py:3`)

### orders

- **Where:** `shop/orders.py`, 8 lines
- **Built around:**
  - `book` (`shop/orders.py:6`): “Turns a basket into an order.”
- **Uses:** `money` (as in `shop/orders.py:3`)

### shop

“Prices baskets and books their orders.” `pyproject.toml:3`

- **Where:** `shop/__init__.py`, 1 line
','2000-01-01 00:00:00');
INSERT INTO "editing_revision" VALUES(2,'http://hindsight.invalid','release-fixture','kp-bd637ba26cbf40e7a5047c88e20ab9ea','2026-12-31 05:55:25.882155','saved','explorer','','Explored at d7a46533','The types to learn first in shop: `Ledger`.

The order follows how widely the code uses a name, and whether it is exported and shown in the docs.

## Types

### Ledger

“Keeps every amount in whole cents.”

```python
class Ledger
```

- A class of `money`, at `shop/money.py:4`. Used by 1 other file, in `orders`.
- **Methods:** `total`

## Functions

- `def book(basket)` (`shop/orders.py:6`): “Turns a basket into an order.”
','2000-01-01 00:00:00');
INSERT INTO "editing_revision" VALUES(3,'http://hindsight.invalid','release-fixture','kp-a3d83d37b5df4197b67a4ba00290b9d2','2026-12-31 05:55:25.882155','saved','explorer','','Explored at d7a46533','How to build, test and lint shop, and the habits of its code and commits.
','2000-01-01 00:00:00');
INSERT INTO "editing_revision" VALUES(4,'http://hindsight.invalid','release-fixture','kp-1ff69dd922ef444fb969dcc1a11bde3d','2026-12-31 05:55:25.882155','saved','explorer','','Explored at d7a46533','Why shop is built as it is, in its authors'' words, such as “Keep amounts in cents”.

## Reasons given in commits

### shop

**“Keep amounts in cents”** (2026-12-31, `d7a46533`)

> Floats lost a cent on large baskets, so amounts are whole cents instead.

## What was read

Documents, comments and commit messages. A decision that the code dropped in silence is not marked.
','2000-01-01 00:00:00');
INSERT INTO "editing_revision" VALUES(5,'http://hindsight.invalid','release-fixture','kp-17ba7792b2f24286a24d43fc66fd5a45','2026-12-31 05:55:25.882155','saved','explorer','','Explored at d7a46533','What is being built in shop, and what shipped lately. Recent work is mostly in `shop`.

On 2026-12-31 (`d7a46533`), 1 author made 1 commit to the product''s code, not counting upkeep, merges, releases and bots. Going by their subjects, the code gained 1 other change.

## Recent work by component

### shop

- Keep amounts in cents (2026-12-31, `d7a46533`)

## Changelog

The repo keeps no changelog under any of the usual names.
','2000-01-01 00:00:00');
INSERT INTO "editing_revision" VALUES(6,'http://hindsight.invalid','release-fixture','kp-5024bc6e1dc94617b7e8c0734c4e8b26','2026-12-31 05:55:25.882155','saved','explorer','','Explored at d7a46533','What each source file of shop in `shop/` defines, and what its commits were about: `__init__.py`, `money.py` and `orders.py`.

## `shop/__init__.py:1`

- “Prices baskets.”
- Frequent words: baskets, prices.
- Commits include “Keep amounts in cents” `d7a46533`.

## `shop/money.py:1`

- “Amounts of money.”
- Defines **`Ledger`** (`total`).
- Frequent words: amount, amounts, cents, entries, every, keeps, whole.
- Commits include “Keep amounts in cents” `d7a46533`.

## `shop/orders.py:1`

- “Booking orders.”
- Defines **`book`**.
- Frequent words: basket, booking, ledger, money, order, total, turns.
- Commits include “Keep amounts in cents” `d7a46533`.
','2000-01-01 00:00:00');
INSERT INTO "editing_revision" VALUES(7,'http://hindsight.invalid','release-fixture','kp-e86458a5862145b58db26c8590af9503','2026-12-31 05:55:33.767695','saved','person','','','The service listens on port 8080.',NULL);
INSERT INTO "editing_revision" VALUES(8,'http://hindsight.invalid','release-fixture','kp-e86458a5862145b58db26c8590af9503','2026-12-31 05:55:39.561756','saved','person','','','The service listens on port 9090.','2026-12-31 05:55:33.767695');
INSERT INTO "editing_revision" VALUES(9,'http://hindsight.invalid','release-fixture','kp-ad1174bb4c804358a2a383d1e599a9ab','2026-12-31 05:55:43.990760','saved','person','','','Words in the trash.',NULL);
INSERT INTO "editing_revision" VALUES(10,'http://hindsight.invalid','release-fixture','kp-c3c3a5d51b14452e99de9e5bd89180c1','2026-12-31 05:56:24.002025','saved','explorer','','Explored at c74c2738','What shop (Python) is, how to run it and where things are.

> “Shop prices baskets and books their orders.” `README.md:3`

## Stack

- **Code:** 23 lines of Python in 4 files, leaving out tests

## Where to go for what

- What each source file defines: [[page:kp-5024bc6e1dc94617b7e8c0734c4e8b26]]
- The types and functions to learn first: [[page:kp-bd637ba26cbf40e7a5047c88e20ab9ea]]
- How to build, test and lint, and the habits of the code and its commits: [[page:kp-a3d83d37b5df4197b67a4ba00290b9d2]]
- Why the code is as it is, in its authors'' words: [[page:kp-1ff69dd922ef444fb969dcc1a11bde3d]]
- Recent work, the latest release and plans: [[page:kp-17ba7792b2f24286a24d43fc66fd5a45]]

## Where to start reading

- `Ledger` (`shop/money.py:4`): “Keeps every amount in whole cents.”
- `book` (`shop/orders.py:6`): “Turns a basket into an order.”
- `refund` (`shop/refunds.py:4`): “Pays an order back.”

## How the pieces fit

```mermaid
flowchart LR
    n0["money"]
    n1["orders"]
    n1 --> n0
```

An arrow points at what a piece uses. Only the largest pieces and their main ties are drawn.

## Components

### money

“Amounts of money.” `shop/money.py:1`

- **Where:** `shop/money.py`, 9 lines
- **Built around:**
  - `Ledger` (`shop/money.py:4`): “Keeps every amount in whole cents.”
- **Used by:** `orders` (as in `shop/orders.py:3`)

### orders

- **Where:** `shop/orders.py`, 8 lines
- **Built around:**
  - `book` (`shop/orders.py:6`): “Turns a basket into an order.”
- **Uses:** `money` (as in `shop/orders.py:3`)

### refunds

- **Where:** `shop/refunds.py`, 5 lines
- **Built around:**
  - `refund` (`shop/refunds.py:4`): “Pays an order back.”

### shop

“Prices baskets and books their orders.” `pyproject.toml:3`

- **Where:** `shop/__init__.py`, 1 line
','2000-01-01 00:00:00');
INSERT INTO "editing_revision" VALUES(11,'http://hindsight.invalid','release-fixture','kp-bd637ba26cbf40e7a5047c88e20ab9ea','2026-12-31 05:56:24.002025','saved','explorer','','Explored at c74c2738','The types to learn first in shop: `Ledger`.

The order follows how widely the code uses a name, and whether it is exported and shown in the docs.

## Types

### Ledger

“Keeps every amount in whole cents.”

```python
class Ledger
```

- A class of `money`, at `shop/money.py:4`. Used by 1 other file, in `orders`.
- **Methods:** `total`

## Functions

- `def book(basket)` (`shop/orders.py:6`): “Turns a basket into an order.”
- `def refund(order)` (`shop/refunds.py:4`): “Pays an order back.”
','2000-01-01 00:00:00');
INSERT INTO "editing_revision" VALUES(12,'http://hindsight.invalid','release-fixture','kp-17ba7792b2f24286a24d43fc66fd5a45','2026-12-31 05:56:24.002025','saved','explorer','','Explored at c74c2738','What is being built in shop, and what shipped lately. Recent work is mostly in `refunds` and `shop`.

From 2026-12-31 (`d7a46533`) to 2026-12-31 (`c74c2738`), 1 author made 2 commits to the product''s code, not counting upkeep, merges, releases and bots. Going by their subjects, the code gained 1 addition and 1 other change.

## New code

From the largest of the new files, added in 2026-12 or later:

- `refund` (`shop/refunds.py:4`): “Pays an order back.”

## Recent work by component

### refunds

- Add refunds (2026-12-31, `c74c2738`)

### shop

- Keep amounts in cents (2026-12-31, `d7a46533`)

## Changelog

The repo keeps no changelog under any of the usual names.
','2000-01-01 00:00:00');
INSERT INTO "editing_revision" VALUES(13,'http://hindsight.invalid','release-fixture','kp-5024bc6e1dc94617b7e8c0734c4e8b26','2026-12-31 05:56:24.005380','saved','explorer','','Explored at c74c2738','What each source file of shop in `shop/` defines, and what its commits were about: `__init__.py`, `money.py`, `orders.py` and `refunds.py`.

## `shop/__init__.py:1`

- “Prices baskets.”
- Frequent words: baskets, prices.
- Commits include “Keep amounts in cents” `d7a46533`.

## `shop/money.py:1`

- “Amounts of money.”
- Defines **`Ledger`** (`total`).
- Frequent words: amount, amounts, cents, entries, every, keeps, whole.
- Commits include “Keep amounts in cents” `d7a46533`.

## `shop/orders.py:1`

- “Booking orders.”
- Defines **`book`**.
- Frequent words: basket, booking, ledger, money, order, total, turns.
- Commits include “Keep amounts in cents” `d7a46533`.

## `shop/refunds.py:1`

- “Refunds.”
- Defines **`refund`**.
- Frequent words: back, order, pays.
- Commits include “Add refunds” `c74c2738`.
','2000-01-01 00:00:00');
CREATE TABLE "editing_trashed" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "node_id" text NOT NULL, "kind" varchar(10) NOT NULL, "path" text NOT NULL, "above" text NOT NULL CHECK ((JSON_VALID("above") OR "above" IS NULL)), "folders" text NOT NULL CHECK ((JSON_VALID("folders") OR "folders" IS NULL)), "pages" text NOT NULL CHECK ((JSON_VALID("pages") OR "pages" IS NULL)), "page_ids" text NOT NULL CHECK ((JSON_VALID("page_ids") OR "page_ids" IS NULL)), "user" text NOT NULL, "deleted_at" datetime NOT NULL, "unconfirmed" bool NOT NULL);
INSERT INTO "editing_trashed" VALUES(1,'http://hindsight.invalid','release-fixture','kp-ad1174bb4c804358a2a383d1e599a9ab','page','Old','[]','[]','[{"id": "kp-ad1174bb4c804358a2a383d1e599a9ab", "model_id": "mm-f10d54e574b148d296dc7a6f0825e1cd", "name": "Old", "question": "", "body": "Words in the trash.", "parent_id": null, "tags": [], "trigger": {"budget": null, "mode": "delta", "refresh_after_consolidation": false, "refresh_cron": null, "full_refresh_cron": null, "min_refresh_interval_seconds": null, "fact_types": ["world", "experience", "observation"], "exclude_mental_models": true, "exclude_mental_model_ids": null, "tags_match": null, "tag_groups": null, "include_chunks": null, "recall_max_tokens": null, "recall_chunks_max_tokens": null, "reflect_search_observations_max_tokens": null, "reflect_search_observations_include_entities": null, "response_schema": null, "keep_trace": false}, "max_tokens": 4096, "evidence": {}, "seen_at": "2026-12-31T05:55:43.990760Z", "refreshed_at": null, "rebuilt_at": null, "failed_at": null}]','["kp-ad1174bb4c804358a2a383d1e599a9ab"]','','2026-12-31 05:56:02.909111',0);
CREATE TABLE "explorer_allowance" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(6) NOT NULL, "value" text NOT NULL, CONSTRAINT "one_allowance_per_value" UNIQUE ("kind", "value"));
CREATE TABLE "explorer_earlierbase" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "sections" text NOT NULL CHECK ((JSON_VALID("sections") OR "sections" IS NULL)), "page_id" bigint NOT NULL REFERENCES "explorer_exploredpage" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "explorer_earlierbase" VALUES(1,'[{"title": "", "number": 0, "text": "What each source file of shop in `shop/` defines, and what its commits were about: `__init__.py`, `money.py` and `orders.py`.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "`shop/__init__.py:1`", "number": 0, "text": "## `shop/__init__.py:1`\n\n- \u201cPrices baskets.\u201d\n- Frequent words: baskets, prices.\n- Commits include \u201cKeep amounts in cents\u201d `d7a46533`.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["shop/__init__.py:1", "d7a46533"], "held": false, "kept": false}, {"title": "`shop/money.py:1`", "number": 0, "text": "## `shop/money.py:1`\n\n- \u201cAmounts of money.\u201d\n- Defines **`Ledger`** (`total`).\n- Frequent words: amount, amounts, cents, entries, every, keeps, whole.\n- Commits include \u201cKeep amounts in cents\u201d `d7a46533`.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["d7a46533", "shop/money.py:1"], "held": false, "kept": false}, {"title": "`shop/orders.py:1`", "number": 0, "text": "## `shop/orders.py:1`\n\n- \u201cBooking orders.\u201d\n- Defines **`book`**.\n- Frequent words: basket, booking, ledger, money, order, total, turns.\n- Commits include \u201cKeep amounts in cents\u201d `d7a46533`.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["d7a46533", "shop/orders.py:1"], "held": false, "kept": false}]',6);
INSERT INTO "explorer_earlierbase" VALUES(2,'[{"title": "", "number": 0, "text": "What is being built in shop, and what shipped lately. Recent work is mostly in `shop`.\n\nOn 2026-12-31 (`d7a46533`), 1 author made 1 commit to the product''s code, not counting upkeep, merges, releases and bots. Going by their subjects, the code gained 1 other change.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["d7a46533"], "held": false, "kept": false}, {"title": "recent work by component", "number": 0, "text": "## Recent work by component", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "shop", "number": 0, "text": "### shop\n\n- Keep amounts in cents (2026-12-31, `d7a46533`)", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["d7a46533"], "held": false, "kept": false}, {"title": "changelog", "number": 0, "text": "## Changelog\n\nThe repo keeps no changelog under any of the usual names.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}]',5);
INSERT INTO "explorer_earlierbase" VALUES(3,'[{"title": "", "number": 0, "text": "The types to learn first in shop: `Ledger`.\n\nThe order follows how widely the code uses a name, and whether it is exported and shown in the docs.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "types", "number": 0, "text": "## Types", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "ledger", "number": 0, "text": "### Ledger\n\n\u201cKeeps every amount in whole cents.\u201d\n\n```python\nclass Ledger\n```\n\n- A class of `money`, at `shop/money.py:4`. Used by 1 other file, in `orders`.\n- **Methods:** `total`", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["shop/money.py:4"], "held": false, "kept": false}, {"title": "functions", "number": 0, "text": "## Functions\n\n- `def book(basket)` (`shop/orders.py:6`): \u201cTurns a basket into an order.\u201d", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["shop/orders.py:6"], "held": false, "kept": false}]',2);
INSERT INTO "explorer_earlierbase" VALUES(4,'[{"title": "", "number": 0, "text": "What shop (Python) is, how to run it and where things are.\n\n> \u201cShop prices baskets and books their orders.\u201d `README.md:3`", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["README.md:3"], "held": false, "kept": false}, {"title": "stack", "number": 0, "text": "## Stack\n\n- **Code:** 18 lines of Python in 3 files, leaving out tests", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "where to go for what", "number": 0, "text": "## Where to go for what\n\n- What each source file defines: [[page:kp-5024bc6e1dc94617b7e8c0734c4e8b26]]\n- The types and functions to learn first: [[page:kp-bd637ba26cbf40e7a5047c88e20ab9ea]]\n- How to build, test and lint, and the habits of the code and its commits: [[page:kp-a3d83d37b5df4197b67a4ba00290b9d2]]\n- Why the code is as it is, in its authors'' words: [[page:kp-1ff69dd922ef444fb969dcc1a11bde3d]]\n- Recent work, the latest release and plans: [[page:kp-17ba7792b2f24286a24d43fc66fd5a45]]", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "where to start reading", "number": 0, "text": "## Where to start reading\n\n- `Ledger` (`shop/money.py:4`): \u201cKeeps every amount in whole cents.\u201d\n- `book` (`shop/orders.py:6`): \u201cTurns a basket into an order.\u201d", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["shop/money.py:4", "shop/orders.py:6"], "held": false, "kept": false}, {"title": "how the pieces fit", "number": 0, "text": "## How the pieces fit\n\n```mermaid\nflowchart LR\n    n0[\"money\"]\n    n1[\"orders\"]\n    n1 --> n0\n```\n\nAn arrow points at what a piece uses. Only the largest pieces and their main ties are drawn.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "components", "number": 0, "text": "## Components", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "money", "number": 0, "text": "### money\n\n\u201cAmounts of money.\u201d `shop/money.py:1`\n\n- **Where:** `shop/money.py`, 9 lines\n- **Built around:**\n  - `Ledger` (`shop/money.py:4`): \u201cKeeps every amount in whole cents.\u201d\n- **Used by:** `orders` (as in `shop/orders.py:3`)", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["shop/money.py:4", "shop/money.py:1", "shop/orders.py:3"], "held": false, "kept": false}, {"title": "orders", "number": 0, "text": "### orders\n\n- **Where:** `shop/orders.py`, 8 lines\n- **Built around:**\n  - `book` (`shop/orders.py:6`): \u201cTurns a basket into an order.\u201d\n- **Uses:** `money` (as in `shop/orders.py:3`)", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["shop/orders.py:6", "shop/orders.py:3"], "held": false, "kept": false}, {"title": "shop", "number": 0, "text": "### shop\n\n\u201cPrices baskets and books their orders.\u201d `pyproject.toml:3`\n\n- **Where:** `shop/__init__.py`, 1 line", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["pyproject.toml:3"], "held": false, "kept": false}]',1);
CREATE TABLE "explorer_exploration" ("job_id" bigint NOT NULL PRIMARY KEY REFERENCES "jobs_job" ("id") DEFERRABLE INITIALLY DEFERRED, "server" text NOT NULL, "bank" text NOT NULL, "source" text NOT NULL, "identity" text NOT NULL, "name" text NOT NULL, "options" text NOT NULL CHECK ((JSON_VALID("options") OR "options" IS NULL)), "batch" varchar(32) NOT NULL, "batch_size" integer unsigned NOT NULL CHECK ("batch_size" >= 0), "allotment" text NULL CHECK ((JSON_VALID("allotment") OR "allotment" IS NULL)), "commit" varchar(64) NOT NULL, "remote" text NOT NULL, "unpushed" bool NOT NULL, "steps" text NOT NULL CHECK ((JSON_VALID("steps") OR "steps" IS NULL)), "spend" text NOT NULL CHECK ((JSON_VALID("spend") OR "spend" IS NULL)), "report" text NOT NULL CHECK ((JSON_VALID("report") OR "report" IS NULL)), "findings" text NULL CHECK ((JSON_VALID("findings") OR "findings" IS NULL)), "draft" text NULL CHECK ((JSON_VALID("draft") OR "draft" IS NULL)), "path" text NOT NULL, "ref" text NOT NULL, "publishes_id" bigint NULL REFERENCES "explorer_exploration" ("job_id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "explorer_exploration" VALUES(1,'http://hindsight.invalid','release-fixture','/srv/home/shop','/srv/home/shop/.git','shop','{"runner": "static", "model": "", "max_usd": 2.0, "max_tokens": 2000000, "max_seconds": 1800.0, "max_files": 50000, "max_bytes": 500000000, "max_facts": 500, "exclude": [], "focus": "", "language": "", "fresh": false, "dry_run": false, "ref": "", "path": "", "follow": true, "follow_facts": 0, "people": true}','',1,NULL,'d7a465331ea56fad54f21808e58b93f5568e3fcf','',1,'[{"at": 0.2, "text": "Opening the repo", "stage": true}, {"at": 0.3, "text": "Listing files", "stage": true}, {"at": 0.4, "text": "Reading manifests", "stage": true}, {"at": 0.4, "text": "Parsing code", "stage": true}, {"at": 0.6, "text": "Linking references", "stage": true}, {"at": 0.6, "text": "Reading routes, tables and settings", "stage": true}, {"at": 0.6, "text": "Reading history", "stage": true}, {"at": 0.6, "text": "Writing pages", "stage": true}, {"at": 0.9, "text": "Publishing 6 pages", "stage": true}, {"at": 3.9, "text": "The pages can be read. Sending 13 facts", "stage": true}]','{}','{"coverage": {"files_total": 5, "files_included": 5, "bytes_included": 453, "not_read": [], "files_parsed": 3, "commits_read": 1, "notes": []}, "cap": "", "one_call": 0.0, "agent_error": "", "files_read": [], "pages_left": [], "not_covered": [], "claims_kept": 0, "claims_carried": 0, "claims_outdated": 0, "claims_dropped": {}, "dropped_examples": [], "pages": {"components": {"name": "Component map", "id": "kp-c3c3a5d51b14452e99de9e5bd89180c1", "outcome": "created", "order": 0}, "concepts": {"name": "Core concepts", "id": "kp-bd637ba26cbf40e7a5047c88e20ab9ea", "outcome": "created", "order": 1}, "conventions": {"name": "Conventions and patterns", "id": "kp-a3d83d37b5df4197b67a4ba00290b9d2", "outcome": "created", "order": 2}, "decisions": {"name": "Key decisions and rationale", "id": "kp-1ff69dd922ef444fb969dcc1a11bde3d", "outcome": "created", "order": 3}, "initiatives": {"name": "Initiatives and enhancements", "id": "kp-17ba7792b2f24286a24d43fc66fd5a45", "outcome": "created", "order": 4}, "files": {"name": "File guide", "id": "kp-5024bc6e1dc94617b7e8c0734c4e8b26", "outcome": "created", "order": 5}}, "folder": "", "facts_found": 13, "facts_chosen": 13, "facts_sent": 13, "published": true, "withheld": false}',NULL,'{"pages": [{"key": "components", "name": "Component map", "folder": "", "tag": "knowledge:component", "question": "How is shop divided up? Say what each piece is for, where it is entered and which other pieces it needs. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.", "markdown": "What shop (Python) is, how to run it and where things are.\n\n> \u201cShop prices baskets and books their orders.\u201d `README.md:3`\n\n## Stack\n\n- **Code:** 18 lines of Python in 3 files, leaving out tests\n\n## Where to go for what\n\n- What each source file defines: *\u201cFile guide\u201d*\n- The types and functions to learn first: *\u201cCore concepts\u201d*\n- How to build, test and lint, and the habits of the code and its commits: *\u201cConventions and patterns\u201d*\n- Why the code is as it is, in its authors'' words: *\u201cKey decisions and rationale\u201d*\n- Recent work, the latest release and plans: *\u201cInitiatives and enhancements\u201d*\n\n## Where to start reading\n\n- `Ledger` (`shop/money.py:4`): \u201cKeeps every amount in whole cents.\u201d\n- `book` (`shop/orders.py:6`): \u201cTurns a basket into an order.\u201d\n\n## How the pieces fit\n\n```mermaid\nflowchart LR\n    n0[\"money\"]\n    n1[\"orders\"]\n    n1 --> n0\n```\n\nAn arrow points at what a piece uses. Only the largest pieces and their main ties are drawn.\n\n## Components\n\n### money\n\n\u201cAmounts of money.\u201d `shop/money.py:1`\n\n- **Where:** `shop/money.py`, 9 lines\n- **Built around:**\n  - `Ledger` (`shop/money.py:4`): \u201cKeeps every amount in whole cents.\u201d\n- **Used by:** `orders` (as in `shop/orders.py:3`)\n\n### orders\n\n- **Where:** `shop/orders.py`, 8 lines\n- **Built around:**\n  - `book` (`shop/orders.py:6`): \u201cTurns a basket into an order.\u201d\n- **Uses:** `money` (as in `shop/orders.py:3`)\n\n### shop\n\n\u201cPrices baskets and books their orders.\u201d `pyproject.toml:3`\n\n- **Where:** `shop/__init__.py`, 1 line\n", "default_name": "Component map"}, {"key": "concepts", "name": "Core concepts", "folder": "", "tag": "knowledge:concept", "question": "Which types, functions and terms must a newcomer to shop learn first? Say what each means and where it is defined. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.", "markdown": "The types to learn first in shop: `Ledger`.\n\nThe order follows how widely the code uses a name, and whether it is exported and shown in the docs.\n\n## Types\n\n### Ledger\n\n\u201cKeeps every amount in whole cents.\u201d\n\n```python\nclass Ledger\n```\n\n- A class of `money`, at `shop/money.py:4`. Used by 1 other file, in `orders`.\n- **Methods:** `total`\n\n## Functions\n\n- `def book(basket)` (`shop/orders.py:6`): \u201cTurns a basket into an order.\u201d\n", "default_name": "Core concepts"}, {"key": "conventions", "name": "Conventions and patterns", "folder": "", "tag": "knowledge:convention", "question": "How is work done in shop? Cover building, testing and linting, names, handling errors and writing commits. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.", "markdown": "How to build, test and lint shop, and the habits of its code and commits.\n", "default_name": "Conventions and patterns"}, {"key": "decisions", "name": "Key decisions and rationale", "folder": "", "tag": "knowledge:decision", "question": "What has been decided in shop, when, and for what reason? Mark any decision that a later one undid or changed. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.", "markdown": "Why shop is built as it is, in its authors'' words, such as \u201cKeep amounts in cents\u201d.\n\n## Reasons given in commits\n\n### shop\n\n**\u201cKeep amounts in cents\u201d** (2026-12-31, `d7a46533`)\n\n> Floats lost a cent on large baskets, so amounts are whole cents instead.\n\n## What was read\n\nDocuments, comments and commit messages. A decision that the code dropped in silence is not marked.\n", "default_name": "Key decisions and rationale"}, {"key": "initiatives", "name": "Initiatives and enhancements", "folder": "", "tag": "knowledge:feature-work", "question": "What is being built in shop now, and what shipped lately? Where a memory comes with a [[page:<id>]] link, keep it. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.", "markdown": "What is being built in shop, and what shipped lately. Recent work is mostly in `shop`.\n\nOn 2026-12-31 (`d7a46533`), 1 author made 1 commit to the product''s code, not counting upkeep, merges, releases and bots. Going by their subjects, the code gained 1 other change.\n\n## Recent work by component\n\n### shop\n\n- Keep amounts in cents (2026-12-31, `d7a46533`)\n\n## Changelog\n\nThe repo keeps no changelog under any of the usual names.\n", "default_name": "Initiatives and enhancements"}, {"key": "files", "name": "File guide", "folder": "File guides", "tag": "knowledge:component", "question": "What does each source file of shop define? Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.", "markdown": "What each source file of shop in `shop/` defines, and what its commits were about: `__init__.py`, `money.py` and `orders.py`.\n\n## `shop/__init__.py:1`\n\n- \u201cPrices baskets.\u201d\n- Frequent words: baskets, prices.\n- Commits include \u201cKeep amounts in cents\u201d `d7a46533`.\n\n## `shop/money.py:1`\n\n- \u201cAmounts of money.\u201d\n- Defines **`Ledger`** (`total`).\n- Frequent words: amount, amounts, cents, entries, every, keeps, whole.\n- Commits include \u201cKeep amounts in cents\u201d `d7a46533`.\n\n## `shop/orders.py:1`\n\n- \u201cBooking orders.\u201d\n- Defines **`book`**.\n- Frequent words: basket, booking, ledger, money, order, total, turns.\n- Commits include \u201cKeep amounts in cents\u201d `d7a46533`.\n", "default_name": "File guide"}], "documents": [{"id": "survey:components", "title": "Component map", "tag": "knowledge:component", "facts": [{"text": "In shop: the project describes itself as \u201cShop prices baskets and books their orders.\u201d `README.md:3`", "weight": 1.0, "date": ""}, {"text": "In shop: where to start reading: `Ledger` (`shop/money.py:4`): \u201cKeeps every amount in whole cents.\u201d", "weight": 0.8, "date": ""}, {"text": "In shop: where to start reading: `book` (`shop/orders.py:6`): \u201cTurns a basket into an order.\u201d", "weight": 0.8, "date": ""}, {"text": "In shop: the `money` component (`shop/money.py`) is described as \u201cAmounts of money.\u201d `shop/money.py:1`", "weight": 0.9, "date": ""}, {"text": "In shop: the `money` component defines `Ledger` (`shop/money.py:4`): \u201cKeeps every amount in whole cents.\u201d", "weight": 0.6, "date": ""}, {"text": "In shop: the `orders` component defines `book` (`shop/orders.py:6`): \u201cTurns a basket into an order.\u201d", "weight": 0.58, "date": ""}, {"text": "In shop: the `orders` component: Uses: `money` (as in `shop/orders.py:3`)", "weight": 0.78, "date": ""}, {"text": "In shop: the `shop` component (`shop/__init__.py`) is described as \u201cPrices baskets and books their orders.\u201d `pyproject.toml:3`", "weight": 0.86, "date": ""}]}, {"id": "survey:concepts", "title": "Core concepts", "tag": "knowledge:concept", "facts": [{"text": "In shop: `Ledger` is a core concept, a class of `money`. \u201cKeeps every amount in whole cents.\u201d Used by 1 other file, in `orders`. `shop/money.py:4`", "weight": 0.9, "date": ""}, {"text": "In shop: `def book(basket)` (`shop/orders.py:6`): \u201cTurns a basket into an order.\u201d", "weight": 0.7, "date": ""}]}, {"id": "survey:decisions", "title": "Key decisions and rationale", "tag": "knowledge:decision", "facts": [{"text": "In shop: decision of 2026-12-31 about `shop`: \u201cKeep amounts in cents\u201d. Reason given: \u201cFloats lost a cent on large baskets, so amounts are whole cents instead.\u201d `d7a46533`", "weight": 0.578, "date": "2026-12-31"}]}, {"id": "survey:initiatives", "title": "Initiatives and enhancements", "tag": "knowledge:feature-work", "facts": [{"text": "In shop: On 2026-12-31 (`d7a46533`), 1 author made 1 commit to the product''s code, not counting upkeep, merges, releases and bots. Going by their subjects, the code gained 1 other change. Recent work is mostly in `shop`.", "weight": 0.8, "date": "2026-12-31"}, {"text": "In shop: recent work on `shop`: Keep amounts in cents (2026-12-31, `d7a46533`)", "weight": 0.55, "date": "2026-12-31"}]}], "cited": {"components": ["README.md:3", "shop/money.py:4", "shop/orders.py:6", "shop/money.py:1", "shop/orders.py:3", "pyproject.toml:3"], "concepts": ["shop/money.py:4", "shop/orders.py:6"], "conventions": [], "decisions": ["d7a46533"], "initiatives": ["d7a46533"], "files": ["shop/__init__.py:1", "d7a46533", "shop/money.py:1", "shop/orders.py:1"]}, "facts_found": 13, "complete": true}','','refs/heads/main',NULL);
CREATE TABLE "explorer_exploredpage" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" text NOT NULL, "page_id" text NOT NULL, "digest" varchar(64) NOT NULL, "commit" varchar(64) NOT NULL, "cited" text NOT NULL CHECK ((JSON_VALID("cited") OR "cited" IS NULL)), "offer" text NOT NULL, "conflict" bool NOT NULL, "offer_commit" varchar(64) NOT NULL, "offer_cited" text NOT NULL CHECK ((JSON_VALID("offer_cited") OR "offer_cited" IS NULL)), "declined" varchar(64) NOT NULL, "checked_head" varchar(64) NOT NULL, "drift" text NOT NULL CHECK ((JSON_VALID("drift") OR "drift" IS NULL)), "placement_id" bigint NOT NULL REFERENCES "explorer_placement" ("id") DEFERRABLE INITIALLY DEFERRED, "kept" integer unsigned NOT NULL CHECK ("kept" >= 0), "pending" text NULL CHECK ((JSON_VALID("pending") OR "pending" IS NULL)), "sections" text NOT NULL CHECK ((JSON_VALID("sections") OR "sections" IS NULL)), "name" text NOT NULL, CONSTRAINT "one_page_per_key" UNIQUE ("placement_id", "key"));
INSERT INTO "explorer_exploredpage" VALUES(1,'components','kp-c3c3a5d51b14452e99de9e5bd89180c1','50664045b3bbda0690046686f6e815c9612c19ccb66ffd6e274583e0e65e3a0e','c74c2738960c0e17ea54080d3faa9b5163552100','["README.md:3", "shop/money.py:4", "shop/orders.py:6", "shop/refunds.py:4", "shop/money.py:1", "shop/orders.py:3", "pyproject.toml:3"]','What shop (Python) is, how to run it and where things are.

> “Shop prices baskets and books their orders.” `README.md:3`

## Stack

- **Code:** 23 lines of Python in 4 files, leaving out tests

## Where to go for what

- What each source file defines: [[page:kp-5024bc6e1dc94617b7e8c0734c4e8b26]]
- The types and functions to learn first: [[page:kp-bd637ba26cbf40e7a5047c88e20ab9ea]]
- How to build, test and lint, and the habits of the code and its commits: [[page:kp-a3d83d37b5df4197b67a4ba00290b9d2]]
- Why the code is as it is, in its authors'' words: [[page:kp-1ff69dd922ef444fb969dcc1a11bde3d]]
- Recent work, the latest release and plans: [[page:kp-17ba7792b2f24286a24d43fc66fd5a45]]

## Where to start reading

- `Ledger` (`shop/money.py:4`): “Keeps every amount in whole cents.”
- `book` (`shop/orders.py:6`): “Turns a basket into an order.”
- `refund` (`shop/refunds.py:4`): “Pays an order back.”

## How the pieces fit

```mermaid
flowchart LR
    n0["money"]
    n1["orders"]
    n1 --> n0
```

An arrow points at what a piece uses. Only the largest pieces and their main ties are drawn.

## Components

### money

“Amounts of money.” `shop/money.py:1`

- **Where:** `shop/money.py`, 9 lines
- **Built around:**
  - `Ledger` (`shop/money.py:4`): “Keeps every amount in whole cents.”
- **Used by:** `orders` (as in `shop/orders.py:3`)

### orders

- **Where:** `shop/orders.py`, 8 lines
- **Built around:**
  - `book` (`shop/orders.py:6`): “Turns a basket into an order.”
- **Uses:** `money` (as in `shop/orders.py:3`)

### refunds

- **Where:** `shop/refunds.py`, 5 lines
- **Built around:**
  - `refund` (`shop/refunds.py:4`): “Pays an order back.”

### shop

“Prices baskets and books their orders.” `pyproject.toml:3`

- **Where:** `shop/__init__.py`, 1 line
',0,'c74c2738960c0e17ea54080d3faa9b5163552100','["README.md:3", "shop/money.py:4", "shop/orders.py:6", "shop/refunds.py:4", "shop/money.py:1", "shop/orders.py:3", "pyproject.toml:3"]','','','[]',1,0,NULL,'[{"title": "", "number": 0, "text": "What shop (Python) is, how to run it and where things are.\n\n> \u201cShop prices baskets and books their orders.\u201d `README.md:3`", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["README.md:3"], "held": false, "kept": false}, {"title": "stack", "number": 0, "text": "## Stack\n\n- **Code:** 23 lines of Python in 4 files, leaving out tests", "commit": "c74c2738960c0e17ea54080d3faa9b5163552100", "cited": [], "held": false, "kept": false}, {"title": "where to go for what", "number": 0, "text": "## Where to go for what\n\n- What each source file defines: [[page:kp-5024bc6e1dc94617b7e8c0734c4e8b26]]\n- The types and functions to learn first: [[page:kp-bd637ba26cbf40e7a5047c88e20ab9ea]]\n- How to build, test and lint, and the habits of the code and its commits: [[page:kp-a3d83d37b5df4197b67a4ba00290b9d2]]\n- Why the code is as it is, in its authors'' words: [[page:kp-1ff69dd922ef444fb969dcc1a11bde3d]]\n- Recent work, the latest release and plans: [[page:kp-17ba7792b2f24286a24d43fc66fd5a45]]", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "where to start reading", "number": 0, "text": "## Where to start reading\n\n- `Ledger` (`shop/money.py:4`): \u201cKeeps every amount in whole cents.\u201d\n- `book` (`shop/orders.py:6`): \u201cTurns a basket into an order.\u201d\n- `refund` (`shop/refunds.py:4`): \u201cPays an order back.\u201d", "commit": "c74c2738960c0e17ea54080d3faa9b5163552100", "cited": ["shop/money.py:4", "shop/orders.py:6", "shop/refunds.py:4"], "held": false, "kept": false}, {"title": "how the pieces fit", "number": 0, "text": "## How the pieces fit\n\n```mermaid\nflowchart LR\n    n0[\"money\"]\n    n1[\"orders\"]\n    n1 --> n0\n```\n\nAn arrow points at what a piece uses. Only the largest pieces and their main ties are drawn.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "components", "number": 0, "text": "## Components", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "money", "number": 0, "text": "### money\n\n\u201cAmounts of money.\u201d `shop/money.py:1`\n\n- **Where:** `shop/money.py`, 9 lines\n- **Built around:**\n  - `Ledger` (`shop/money.py:4`): \u201cKeeps every amount in whole cents.\u201d\n- **Used by:** `orders` (as in `shop/orders.py:3`)", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["shop/money.py:4", "shop/money.py:1", "shop/orders.py:3"], "held": false, "kept": false}, {"title": "orders", "number": 0, "text": "### orders\n\n- **Where:** `shop/orders.py`, 8 lines\n- **Built around:**\n  - `book` (`shop/orders.py:6`): \u201cTurns a basket into an order.\u201d\n- **Uses:** `money` (as in `shop/orders.py:3`)", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["shop/orders.py:6", "shop/orders.py:3"], "held": false, "kept": false}, {"title": "refunds", "number": 0, "text": "### refunds\n\n- **Where:** `shop/refunds.py`, 5 lines\n- **Built around:**\n  - `refund` (`shop/refunds.py:4`): \u201cPays an order back.\u201d", "commit": "c74c2738960c0e17ea54080d3faa9b5163552100", "cited": ["shop/refunds.py:4"], "held": false, "kept": false}, {"title": "shop", "number": 0, "text": "### shop\n\n\u201cPrices baskets and books their orders.\u201d `pyproject.toml:3`\n\n- **Where:** `shop/__init__.py`, 1 line", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["pyproject.toml:3"], "held": false, "kept": false}]','Component map');
INSERT INTO "explorer_exploredpage" VALUES(2,'concepts','kp-bd637ba26cbf40e7a5047c88e20ab9ea','d5ec7438a0d01c31e1358d70d04e304b49a907399b7b8e35ac6319a906b1adef','c74c2738960c0e17ea54080d3faa9b5163552100','["shop/money.py:4", "shop/orders.py:6", "shop/refunds.py:4"]','The types to learn first in shop: `Ledger`.

The order follows how widely the code uses a name, and whether it is exported and shown in the docs.

## Types

### Ledger

“Keeps every amount in whole cents.”

```python
class Ledger
```

- A class of `money`, at `shop/money.py:4`. Used by 1 other file, in `orders`.
- **Methods:** `total`

## Functions

- `def book(basket)` (`shop/orders.py:6`): “Turns a basket into an order.”
- `def refund(order)` (`shop/refunds.py:4`): “Pays an order back.”
',0,'c74c2738960c0e17ea54080d3faa9b5163552100','["shop/money.py:4", "shop/orders.py:6", "shop/refunds.py:4"]','','','[]',1,0,NULL,'[{"title": "", "number": 0, "text": "The types to learn first in shop: `Ledger`.\n\nThe order follows how widely the code uses a name, and whether it is exported and shown in the docs.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "types", "number": 0, "text": "## Types", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "ledger", "number": 0, "text": "### Ledger\n\n\u201cKeeps every amount in whole cents.\u201d\n\n```python\nclass Ledger\n```\n\n- A class of `money`, at `shop/money.py:4`. Used by 1 other file, in `orders`.\n- **Methods:** `total`", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["shop/money.py:4"], "held": false, "kept": false}, {"title": "functions", "number": 0, "text": "## Functions\n\n- `def book(basket)` (`shop/orders.py:6`): \u201cTurns a basket into an order.\u201d\n- `def refund(order)` (`shop/refunds.py:4`): \u201cPays an order back.\u201d", "commit": "c74c2738960c0e17ea54080d3faa9b5163552100", "cited": ["shop/orders.py:6", "shop/refunds.py:4"], "held": false, "kept": false}]','Core concepts');
INSERT INTO "explorer_exploredpage" VALUES(3,'conventions','kp-a3d83d37b5df4197b67a4ba00290b9d2','e474c95222f3b86596d891834c178187ab89b57e7616c53fed9ac72de440490a','c74c2738960c0e17ea54080d3faa9b5163552100','[]','How to build, test and lint shop, and the habits of its code and commits.
',0,'c74c2738960c0e17ea54080d3faa9b5163552100','[]','','','[]',1,0,NULL,'[{"title": "", "number": 0, "text": "How to build, test and lint shop, and the habits of its code and commits.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}]','Conventions and patterns');
INSERT INTO "explorer_exploredpage" VALUES(4,'decisions','kp-1ff69dd922ef444fb969dcc1a11bde3d','964bee1c38d0f49e6e67127f1813295380816c584f00c0d6de7492015bda3afd','c74c2738960c0e17ea54080d3faa9b5163552100','["d7a46533"]','Why shop is built as it is, in its authors'' words, such as “Keep amounts in cents”.

## Reasons given in commits

### shop

**“Keep amounts in cents”** (2026-12-31, `d7a46533`)

> Floats lost a cent on large baskets, so amounts are whole cents instead.

## What was read

Documents, comments and commit messages. A decision that the code dropped in silence is not marked.
',0,'c74c2738960c0e17ea54080d3faa9b5163552100','["d7a46533"]','','','[]',1,0,NULL,'[{"title": "", "number": 0, "text": "Why shop is built as it is, in its authors'' words, such as \u201cKeep amounts in cents\u201d.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "reasons given in commits", "number": 0, "text": "## Reasons given in commits", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "shop", "number": 0, "text": "### shop\n\n**\u201cKeep amounts in cents\u201d** (2026-12-31, `d7a46533`)\n\n> Floats lost a cent on large baskets, so amounts are whole cents instead.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["d7a46533"], "held": false, "kept": false}, {"title": "what was read", "number": 0, "text": "## What was read\n\nDocuments, comments and commit messages. A decision that the code dropped in silence is not marked.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}]','Key decisions and rationale');
INSERT INTO "explorer_exploredpage" VALUES(5,'initiatives','kp-17ba7792b2f24286a24d43fc66fd5a45','3b9cc24117fd0d20ccb199c9c126eeeab9c1320a26ee4438def95668a26d7f8c','c74c2738960c0e17ea54080d3faa9b5163552100','["d7a46533", "c74c2738", "shop/refunds.py:4"]','What is being built in shop, and what shipped lately. Recent work is mostly in `refunds` and `shop`.

From 2026-12-31 (`d7a46533`) to 2026-12-31 (`c74c2738`), 1 author made 2 commits to the product''s code, not counting upkeep, merges, releases and bots. Going by their subjects, the code gained 1 addition and 1 other change.

## New code

From the largest of the new files, added in 2026-12 or later:

- `refund` (`shop/refunds.py:4`): “Pays an order back.”

## Recent work by component

### refunds

- Add refunds (2026-12-31, `c74c2738`)

### shop

- Keep amounts in cents (2026-12-31, `d7a46533`)

## Changelog

The repo keeps no changelog under any of the usual names.
',0,'c74c2738960c0e17ea54080d3faa9b5163552100','["d7a46533", "c74c2738", "shop/refunds.py:4"]','','','[]',1,0,NULL,'[{"title": "", "number": 0, "text": "What is being built in shop, and what shipped lately. Recent work is mostly in `refunds` and `shop`.\n\nFrom 2026-12-31 (`d7a46533`) to 2026-12-31 (`c74c2738`), 1 author made 2 commits to the product''s code, not counting upkeep, merges, releases and bots. Going by their subjects, the code gained 1 addition and 1 other change.", "commit": "c74c2738960c0e17ea54080d3faa9b5163552100", "cited": ["d7a46533", "c74c2738"], "held": false, "kept": false}, {"title": "new code", "number": 0, "text": "## New code\n\nFrom the largest of the new files, added in 2026-12 or later:\n\n- `refund` (`shop/refunds.py:4`): \u201cPays an order back.\u201d", "commit": "c74c2738960c0e17ea54080d3faa9b5163552100", "cited": ["shop/refunds.py:4"], "held": false, "kept": false}, {"title": "recent work by component", "number": 0, "text": "## Recent work by component", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}, {"title": "refunds", "number": 0, "text": "### refunds\n\n- Add refunds (2026-12-31, `c74c2738`)", "commit": "c74c2738960c0e17ea54080d3faa9b5163552100", "cited": ["c74c2738"], "held": false, "kept": false}, {"title": "shop", "number": 0, "text": "### shop\n\n- Keep amounts in cents (2026-12-31, `d7a46533`)", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["d7a46533"], "held": false, "kept": false}, {"title": "changelog", "number": 0, "text": "## Changelog\n\nThe repo keeps no changelog under any of the usual names.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": [], "held": false, "kept": false}]','Initiatives and enhancements');
INSERT INTO "explorer_exploredpage" VALUES(6,'files','kp-5024bc6e1dc94617b7e8c0734c4e8b26','87cc08092b6b94adff344d392c947f6b392640b1fc5b365fe2366a46692b86d7','c74c2738960c0e17ea54080d3faa9b5163552100','["shop/__init__.py:1", "d7a46533", "shop/money.py:1", "shop/orders.py:1", "shop/refunds.py:1", "c74c2738"]','What each source file of shop in `shop/` defines, and what its commits were about: `__init__.py`, `money.py`, `orders.py` and `refunds.py`.

## `shop/__init__.py:1`

- “Prices baskets.”
- Frequent words: baskets, prices.
- Commits include “Keep amounts in cents” `d7a46533`.

## `shop/money.py:1`

- “Amounts of money.”
- Defines **`Ledger`** (`total`).
- Frequent words: amount, amounts, cents, entries, every, keeps, whole.
- Commits include “Keep amounts in cents” `d7a46533`.

## `shop/orders.py:1`

- “Booking orders.”
- Defines **`book`**.
- Frequent words: basket, booking, ledger, money, order, total, turns.
- Commits include “Keep amounts in cents” `d7a46533`.

## `shop/refunds.py:1`

- “Refunds.”
- Defines **`refund`**.
- Frequent words: back, order, pays.
- Commits include “Add refunds” `c74c2738`.
',0,'c74c2738960c0e17ea54080d3faa9b5163552100','["shop/__init__.py:1", "d7a46533", "shop/money.py:1", "shop/orders.py:1", "shop/refunds.py:1", "c74c2738"]','','','[]',1,0,NULL,'[{"title": "", "number": 0, "text": "What each source file of shop in `shop/` defines, and what its commits were about: `__init__.py`, `money.py`, `orders.py` and `refunds.py`.", "commit": "c74c2738960c0e17ea54080d3faa9b5163552100", "cited": [], "held": false, "kept": false}, {"title": "`shop/__init__.py:1`", "number": 0, "text": "## `shop/__init__.py:1`\n\n- \u201cPrices baskets.\u201d\n- Frequent words: baskets, prices.\n- Commits include \u201cKeep amounts in cents\u201d `d7a46533`.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["shop/__init__.py:1", "d7a46533"], "held": false, "kept": false}, {"title": "`shop/money.py:1`", "number": 0, "text": "## `shop/money.py:1`\n\n- \u201cAmounts of money.\u201d\n- Defines **`Ledger`** (`total`).\n- Frequent words: amount, amounts, cents, entries, every, keeps, whole.\n- Commits include \u201cKeep amounts in cents\u201d `d7a46533`.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["d7a46533", "shop/money.py:1"], "held": false, "kept": false}, {"title": "`shop/orders.py:1`", "number": 0, "text": "## `shop/orders.py:1`\n\n- \u201cBooking orders.\u201d\n- Defines **`book`**.\n- Frequent words: basket, booking, ledger, money, order, total, turns.\n- Commits include \u201cKeep amounts in cents\u201d `d7a46533`.", "commit": "d7a465331ea56fad54f21808e58b93f5568e3fcf", "cited": ["d7a46533", "shop/orders.py:1"], "held": false, "kept": false}, {"title": "`shop/refunds.py:1`", "number": 0, "text": "## `shop/refunds.py:1`\n\n- \u201cRefunds.\u201d\n- Defines **`refund`**.\n- Frequent words: back, order, pays.\n- Commits include \u201cAdd refunds\u201d `c74c2738`.", "commit": "c74c2738960c0e17ea54080d3faa9b5163552100", "cited": ["shop/refunds.py:1", "c74c2738"], "held": false, "kept": false}]','File guide');
CREATE TABLE "explorer_following" ("placement_id" bigint NOT NULL PRIMARY KEY REFERENCES "explorer_placement" ("id") DEFERRABLE INITIALLY DEFERRED, "ref" text NULL, "commit" varchar(64) NOT NULL, "options" text NOT NULL CHECK ((JSON_VALID("options") OR "options" IS NULL)), "published_at" datetime NULL, "facts_revision" text NOT NULL, "log_revision" text NOT NULL, "facts_exclude" text NOT NULL CHECK ((JSON_VALID("facts_exclude") OR "facts_exclude" IS NULL)), "facts_day" date NULL, "facts_sent" integer unsigned NOT NULL CHECK ("facts_sent" >= 0), "facts_waiting" integer unsigned NOT NULL CHECK ("facts_waiting" >= 0), "head" varchar(64) NOT NULL, "fingerprint" text NOT NULL, "moved_at" datetime NULL, "behind" integer unsigned NOT NULL CHECK ("behind" >= 0), "behind_since" datetime NULL, "error" text NOT NULL, "failures" integer unsigned NOT NULL CHECK ("failures" >= 0), "tried_at" datetime NULL);
INSERT INTO "explorer_following" VALUES(1,'refs/heads/main','c74c2738960c0e17ea54080d3faa9b5163552100','{"runner": "static", "model": "", "max_usd": 2.0, "max_tokens": 2000000, "max_seconds": 1800.0, "max_files": 50000, "max_bytes": 500000000, "max_facts": 500, "exclude": [], "focus": "", "language": "", "fresh": false, "dry_run": false, "ref": "", "path": "", "follow": true, "follow_facts": 0, "people": true}','2026-12-31 05:56:24.579609','c74c2738960c0e17ea54080d3faa9b5163552100 a19bae0cd532aed5 0','c74c2738960c0e17ea54080d3faa9b5163552100 a19bae0cd532aed5','[]','2026-12-31',0,7,'c74c2738960c0e17ea54080d3faa9b5163552100','2408527.1798696567601788368','2026-12-31 05:56:08.534020',0,NULL,'',0,'2026-12-31 05:56:16.859602');
CREATE TABLE "explorer_placement" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "identity" text NOT NULL, "label" text NOT NULL, "at_top" bool NOT NULL, "source" text NOT NULL, "remote" text NOT NULL, "commit" varchar(64) NOT NULL, "options" text NOT NULL CHECK ((JSON_VALID("options") OR "options" IS NULL)), "path" text NOT NULL, "pushed" text NOT NULL CHECK ((JSON_VALID("pushed") OR "pushed" IS NULL)), CONSTRAINT "one_placement_per_label" UNIQUE ("server", "bank", "label"));
INSERT INTO "explorer_placement" VALUES(1,'http://hindsight.invalid','release-fixture','/srv/home/shop/.git','shop',1,'/srv/home/shop','','c74c2738960c0e17ea54080d3faa9b5163552100','{"runner": "static", "model": "", "max_usd": 2.0, "max_tokens": 2000000, "max_seconds": 1800.0, "max_files": 50000, "max_bytes": 500000000, "max_facts": 500, "exclude": [], "focus": "", "language": "", "fresh": false, "dry_run": false, "ref": "", "path": "", "follow": true, "follow_facts": 0, "people": true}','','[]');
CREATE TABLE "jobs_job" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(50) NOT NULL, "server" text NOT NULL, "bank" text NOT NULL, "title" text NOT NULL, "user" text NOT NULL, "args" text NOT NULL CHECK ((JSON_VALID("args") OR "args" IS NULL)), "lock" text NOT NULL, "next_url" text NOT NULL, "status" varchar(12) NOT NULL, "step" text NOT NULL, "done" integer unsigned NOT NULL CHECK ("done" >= 0), "total" integer unsigned NOT NULL CHECK ("total" >= 0), "result" text NOT NULL CHECK ((JSON_VALID("result") OR "result" IS NULL)), "error" text NOT NULL, "cancel_requested" bool NOT NULL, "attempt" integer unsigned NOT NULL CHECK ("attempt" >= 0), "worker" text NOT NULL, "created_at" datetime NOT NULL, "started_at" datetime NULL, "heartbeat_at" datetime NULL, "finished_at" datetime NULL);
INSERT INTO "jobs_job" VALUES(1,'explore','http://hindsight.invalid','release-fixture','Exploring shop','','{"source": "/srv/home/shop", "identity": "/srv/home/shop/.git", "name": "shop", "bank": "release-fixture", "path": "", "options": {"runner": "static", "model": "", "max_usd": 2.0, "max_tokens": 2000000, "max_seconds": 1800.0, "max_files": 50000, "max_bytes": 500000000, "max_facts": 500, "exclude": [], "focus": "", "language": "", "fresh": false, "dry_run": false, "ref": "", "path": "", "follow": true, "follow_facts": 0, "people": true}, "remembered": {"runner": "static", "model": "", "max_usd": 2.0, "max_tokens": 2000000, "max_seconds": 1800.0, "max_files": 50000, "max_bytes": 500000000, "max_facts": 500, "exclude": [], "focus": "", "language": "", "fresh": false, "dry_run": false, "ref": "", "path": "", "follow": true, "follow_facts": 0, "people": true}}','/srv/home/shop/.git','/explore/runs/1/','done','The pages can be read. Sending 13 facts',0,0,'{}','',0,1,'workstation/pid:[4026531836] 22798','2026-12-31 05:55:21.889395','2026-12-31 05:55:21.885032','2026-12-31 05:55:25.931076','2026-12-31 05:55:27.872085');
INSERT INTO "jobs_job" VALUES(3,'explore.follow','http://hindsight.invalid','release-fixture','Updating shop','','{"placement": 1, "remote": false}','1','','done','Sending facts',0,0,'{}','',0,1,'workstation/pid:[4026531836] 23373','2026-12-31 05:56:16.708370','2026-12-31 05:56:16.838174','2026-12-31 05:56:24.971726','2026-12-31 05:56:24.972849');
CREATE TABLE "jobs_lease" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" text NOT NULL UNIQUE, "holder" text NOT NULL, "until" datetime NOT NULL);
CREATE TABLE "pages_pagecopy" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "page_id" text NOT NULL, "name" text NOT NULL, "stamp" datetime NULL, "digest" varchar(32) NOT NULL, "generation" integer unsigned NOT NULL CHECK ("generation" >= 0), "checked_at" datetime NOT NULL, "updated_at" datetime NOT NULL, "question" text NOT NULL, "body" text NOT NULL, CONSTRAINT "one_page_copy" UNIQUE ("server", "bank", "page_id"));
INSERT INTO "pages_pagecopy" VALUES(1,'http://hindsight.invalid','release-fixture','kp-e86458a5862145b58db26c8590af9503','Deploy','2026-12-31 05:55:39.561756','3467c15b8fb79cfa',0,'2026-12-31 05:55:39.891963','2026-12-31 05:55:39.891963','','The service listens on port 9090.');
INSERT INTO "pages_pagecopy" VALUES(2,'http://hindsight.invalid','release-fixture','kp-5024bc6e1dc94617b7e8c0734c4e8b26','File guide','2026-12-31 05:56:24.005380','c1fdb827a758f322',3,'2026-12-31 05:56:24.516742','2026-12-31 05:56:24.516742','What does each source file of shop define? Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.','What each source file of shop in `shop/` defines, and what its commits were about: `__init__.py`, `money.py`, `orders.py` and `refunds.py`.

## `shop/__init__.py:1`

- “Prices baskets.”
- Frequent words: baskets, prices.
- Commits include “Keep amounts in cents” `d7a46533`.

## `shop/money.py:1`

- “Amounts of money.”
- Defines **`Ledger`** (`total`).
- Frequent words: amount, amounts, cents, entries, every, keeps, whole.
- Commits include “Keep amounts in cents” `d7a46533`.

## `shop/orders.py:1`

- “Booking orders.”
- Defines **`book`**.
- Frequent words: basket, booking, ledger, money, order, total, turns.
- Commits include “Keep amounts in cents” `d7a46533`.

## `shop/refunds.py:1`

- “Refunds.”
- Defines **`refund`**.
- Frequent words: back, order, pays.
- Commits include “Add refunds” `c74c2738`.
');
INSERT INTO "pages_pagecopy" VALUES(3,'http://hindsight.invalid','release-fixture','kp-c3c3a5d51b14452e99de9e5bd89180c1','Component map','2026-12-31 05:55:25.883155','2a15e5e498367ffc',3,'2026-12-31 05:56:24.455073','2026-12-31 05:56:24.455073','How is shop divided up? Say what each piece is for, where it is entered and which other pieces it needs. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.','What shop (Python) is, how to run it and where things are.

> “Shop prices baskets and books their orders.” `README.md:3`

## Stack

- **Code:** 23 lines of Python in 4 files, leaving out tests

## Where to go for what

- What each source file defines: [[page:kp-5024bc6e1dc94617b7e8c0734c4e8b26]]
- The types and functions to learn first: [[page:kp-bd637ba26cbf40e7a5047c88e20ab9ea]]
- How to build, test and lint, and the habits of the code and its commits: [[page:kp-a3d83d37b5df4197b67a4ba00290b9d2]]
- Why the code is as it is, in its authors'' words: [[page:kp-1ff69dd922ef444fb969dcc1a11bde3d]]
- Recent work, the latest release and plans: [[page:kp-17ba7792b2f24286a24d43fc66fd5a45]]

## Where to start reading

- `Ledger` (`shop/money.py:4`): “Keeps every amount in whole cents.”
- `book` (`shop/orders.py:6`): “Turns a basket into an order.”
- `refund` (`shop/refunds.py:4`): “Pays an order back.”

## How the pieces fit

```mermaid
flowchart LR
    n0["money"]
    n1["orders"]
    n1 --> n0
```

An arrow points at what a piece uses. Only the largest pieces and their main ties are drawn.

## Components

### money

“Amounts of money.” `shop/money.py:1`

- **Where:** `shop/money.py`, 9 lines
- **Built around:**
  - `Ledger` (`shop/money.py:4`): “Keeps every amount in whole cents.”
- **Used by:** `orders` (as in `shop/orders.py:3`)

### orders

- **Where:** `shop/orders.py`, 8 lines
- **Built around:**
  - `book` (`shop/orders.py:6`): “Turns a basket into an order.”
- **Uses:** `money` (as in `shop/orders.py:3`)

### refunds

- **Where:** `shop/refunds.py`, 5 lines
- **Built around:**
  - `refund` (`shop/refunds.py:4`): “Pays an order back.”

### shop

“Prices baskets and books their orders.” `pyproject.toml:3`

- **Where:** `shop/__init__.py`, 1 line
');
INSERT INTO "pages_pagecopy" VALUES(4,'http://hindsight.invalid','release-fixture','kp-a3d83d37b5df4197b67a4ba00290b9d2','Conventions and patterns','2026-12-31 05:55:25.882155','50b4474f1d956721',0,'2026-12-31 05:56:00.642482','2026-12-31 05:56:00.642482','How is work done in shop? Cover building, testing and linting, names, handling errors and writing commits. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.','How to build, test and lint shop, and the habits of its code and commits.
');
INSERT INTO "pages_pagecopy" VALUES(5,'http://hindsight.invalid','release-fixture','kp-bd637ba26cbf40e7a5047c88e20ab9ea','Core concepts','2026-12-31 05:55:25.883155','6c0471fc01ef200d',3,'2026-12-31 05:56:24.476734','2026-12-31 05:56:24.476734','Which types, functions and terms must a newcomer to shop learn first? Say what each means and where it is defined. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.','The types to learn first in shop: `Ledger`.

The order follows how widely the code uses a name, and whether it is exported and shown in the docs.

## Types

### Ledger

“Keeps every amount in whole cents.”

```python
class Ledger
```

- A class of `money`, at `shop/money.py:4`. Used by 1 other file, in `orders`.
- **Methods:** `total`

## Functions

- `def book(basket)` (`shop/orders.py:6`): “Turns a basket into an order.”
- `def refund(order)` (`shop/refunds.py:4`): “Pays an order back.”
');
INSERT INTO "pages_pagecopy" VALUES(6,'http://hindsight.invalid','release-fixture','kp-17ba7792b2f24286a24d43fc66fd5a45','Initiatives and enhancements','2026-12-31 05:55:25.883155','60aa3cc4c075cb78',3,'2026-12-31 05:56:24.495931','2026-12-31 05:56:24.495931','What is being built in shop now, and what shipped lately? Where a memory comes with a [[page:<id>]] link, keep it. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.','What is being built in shop, and what shipped lately. Recent work is mostly in `refunds` and `shop`.

From 2026-12-31 (`d7a46533`) to 2026-12-31 (`c74c2738`), 1 author made 2 commits to the product''s code, not counting upkeep, merges, releases and bots. Going by their subjects, the code gained 1 addition and 1 other change.

## New code

From the largest of the new files, added in 2026-12 or later:

- `refund` (`shop/refunds.py:4`): “Pays an order back.”

## Recent work by component

### refunds

- Add refunds (2026-12-31, `c74c2738`)

### shop

- Keep amounts in cents (2026-12-31, `d7a46533`)

## Changelog

The repo keeps no changelog under any of the usual names.
');
INSERT INTO "pages_pagecopy" VALUES(7,'http://hindsight.invalid','release-fixture','kp-1ff69dd922ef444fb969dcc1a11bde3d','Key decisions and rationale','2026-12-31 05:55:25.882155','8424788dd465a5fc',0,'2026-12-31 05:56:00.642482','2026-12-31 05:56:00.642482','What has been decided in shop, when, and for what reason? Mark any decision that a later one undid or changed. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.','Why shop is built as it is, in its authors'' words, such as “Keep amounts in cents”.

## Reasons given in commits

### shop

**“Keep amounts in cents”** (2026-12-31, `d7a46533`)

> Floats lost a cent on large baskets, so amounts are whole cents instead.

## What was read

Documents, comments and commit messages. A decision that the code dropped in silence is not marked.
');
CREATE TABLE "pages_treecopy" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "generation" integer unsigned NOT NULL CHECK ("generation" >= 0), "fetched_generation" integer unsigned NOT NULL CHECK ("fetched_generation" >= 0), "fetched_at" datetime NULL, "error" text NOT NULL, "failed_at" datetime NULL, "page_count" integer unsigned NOT NULL CHECK ("page_count" >= 0), "digest" varchar(32) NOT NULL, "packed" BLOB NOT NULL, CONSTRAINT "one_tree_copy" UNIQUE ("server", "bank"));
INSERT INTO "pages_treecopy" VALUES(1,'http://hindsight.invalid','release-fixture',3,3,'2026-12-31 05:56:31.339374','',NULL,7,'7869a9d5d5f48a56',X'7801ED574D6FDC3610FD2BC45E7AA86D5014A98F45511F52142D829E5A2087B5B1E0C77057B54409FAF0DA28FADFFB28EDC676621701D2A2759083616B480E87F366E63D6F36AB3FAE5666723B1AAF566B16A6BA3E6357ABA67514BFAF568EEA515FADA2B127DFD3B0DF6A3F52BFB56D18DABA727AACDA10F78EFD448FB7D97EB19F7C7AF8DE9E7C7CB8D854E1FD5A15E0FF56D7DB8170891BA2F334E33C3AF7DA8EDBF1BEA3D9BAB95A1DDABE764B7C74D7515F51B0083DEE6DCD10FD2CF15D470BDDD97A72B46D288CF01F5F59CF8E4EB13FB7615B2D219CDE31EADDB06DF468F74B86745D2FF76161BBEBDBA99B5D9EB65761B9D3EEA770F364A5278BB37075B71DDB1B0ACF2D2EA75EDCE36B423E06D2BDDD6F1FBD3706F8BCD7974F9C02456EAAB15A127C7A0470EF80376D07BBA706F5F0502A3744DD76EC75CCFA9A795D0FF427D2FFCFD5D5ECF25F2BACD30BFF7785750AEC6B553DA9AAD7545B5F87D6B383EDE511F4DF0E2D50C466B3BAE9CE6D6A53AD9C4A4C22A51254968E4A52C6156552709BC4F1D6E91DC5DF6FDA069311339335BA836169DB55D39C4B9DFAC4FB3C236D14CF12CDBDCCADF296ACE1DEE6F1F44FED8155031BF66DC75C755B39726CEA2ED9AFFA9E1DF67A64A4ED9E7515598AFB7CDB9FC14E3DBEC668C0BDF8704C07077B85BDED88E5E5C410370522375CB0777D35126B437DCFB469A771BEF29B81B587C02C6870F6D0618A8F95058B87763CEE833BD6F5EDEFE099D99FA38EC0C97075C1DE62F4335FD538505761F161DBA6C1B5B61A67E21D66C7352EEF75CD40EA1321EA3BDC1323195874DF50D382B707B6AB6E295A9A0BE4064884F65013A4C91A4E9724AF801174C042D72BC145769E88F334F98DABB5526BA12E8A224D94FA96F335E7473822AE11569DBA2275696E94F332297393E55A1ACDB928B9299D88803CC01A6E231182F496D4E8114F08C3D1257602610F8799B389963C513233852A139948CF250C29CD0E8F0843A6DC308742615598737FC9DEB4B740CA4C55EDAAB0C3A36818F1C73161B83B1A836E6838637B008C14EF18F57DDB2F211D0069342D19FF02303E65FC08F291F75F4059BC84B2711920D622B3C64B4EB9561C6D571424B83625E9A728A393A0312D75E353680B2D2C6E2885505CC924315294A9E0C652A9502E73F3BE9B1B6E16A367CC4F01BD732A17D44A33B0661AD04668C1033002D663BB747A0DBD16D038FD307ED8EA0DE963C53D6E73471EFDE55E7F1BCF99FEAC26A62293AAD0AAC8442295518533801A9DC7B52F154F1FC3FB0375757BFFB465A5A5D4794AA5745217DCF022CD64CEB35C02592EE371FC6C303312801AD52C2C1F0D9AB4BC505992ABEC9941E3CFF3BCF425A63F5765AABC71655998C46B57585B6AABE7187D5B3BEAE3753F6280B2DD84D9FF50824716394622FE26128C3CC42DF2F49948BA73AC4863334A9C2D250236391596E7A9B4920A242EDE7F1A790F7144EBCDA73D0353502893159E94249E2A5E668548CB0CBCC7537CDBFCD82AE032D7C6D91F096D68A71E8C16A983B5FE487F738D5F7E494C95BEC454D95AC80BCE555AF0676103501A45248CF0428A22D302D59A7A9B65DE292DD563D87E0EA00170ED2D921B6500059085A5F82FEE433D45B6CAD354A59C97CE4AAFBC2F8A1C6A44382E4492263675D1E9BBA839A02B0C456689DC84CF85B0A0090E67F30DB33019F655D74179D47AA4FA1EB0CDAA442F647E1F4909F11CAA718F01B8D9C41A5B7F57B9EFAFAFA354B83963F1DF46E893D73ED23CE971EAE93CF2FB67CD3528C5AC740E84435E4AE94D894F0B6D01EE7118598F217F4BF7CC91AD86F77CD3CF624BD751923E28D01CB3077A55289FE5805E1B9909EB4B2BAD7522CB8BF788EFA1C40C5198BD460D7AC47C169B61411DDA7391A43DE9A10D97EC170D49A3C34328906EA81E3D97440F81486C0AAE720C072D6A72F7FA09EC94F44F41FA6381727DFD17CBF37506');
CREATE TABLE "repos_addedfolder" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "path" text NOT NULL);
CREATE TABLE "repos_row" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(12) NOT NULL, "rank" integer unsigned NOT NULL CHECK ("rank" >= 0), "name" text NOT NULL, "path" text NOT NULL, "verdict" varchar(12) NOT NULL, "banks" text NOT NULL CHECK ((JSON_VALID("banks") OR "banks" IS NULL)), "words" text NOT NULL, "digest" varchar(32) NOT NULL, "report" text NOT NULL CHECK ((JSON_VALID("report") OR "report" IS NULL)), "watch_id" bigint NOT NULL REFERENCES "repos_watch" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_row" UNIQUE ("watch_id", "key"));
INSERT INTO "repos_row" VALUES(1,'c8144f39d3c9',1,'shop','/srv/home/shop','healthy','["release-fixture"]','shop /srv/home/shop release-fixture claude code','15a53e1273a1aae02e5625e54a44ed73','{"key": "c8144f39d3c9", "name": "shop", "path": "/srv/home/shop", "shown_path": "~/shop", "verdict": "healthy", "cause": "The bank holds its conversation of 2026-12-31 05:55 UTC, with 1 fact.", "agents": [{"agent": "claude-code", "label": "Claude Code", "plugin": "coding-agents", "plugin_label": "unified plugin", "bank": "release-fixture", "server": "http://hindsight.invalid", "verdict": "healthy", "cause": "The bank holds its conversation of 2026-12-31 05:55 UTC, with 1 fact.", "fix": "", "recall_at": null, "recall": "", "retain_at": "2026-12-31T05:55:54.098Z", "chain": [{"link": "installed", "state": "proven", "detail": "`~/.claude/settings.json`", "at": null}, {"link": "fired", "state": "proven", "detail": "Recorded", "at": "2026-12-31T05:55:53.949Z"}, {"link": "accepted", "state": "proven", "detail": "Recorded", "at": "2026-12-31T05:55:53.949Z"}, {"link": "stored", "state": "proven", "detail": "1 document", "at": "2026-12-31T05:55:54.098Z"}, {"link": "extracted", "state": "proven", "detail": "1 fact from the latest", "at": null}, {"link": "pages", "state": "waiting", "detail": "Refreshing", "at": null}], "bank_exists": true, "configured_server": "http://hindsight.invalid", "folder": "/srv/home/shop", "shared": false, "alias": "", "injects": "reflect", "buttons": [], "from_bank": false, "activity": [{"day": "2026-12-31", "sessions": 1, "given_memory": 0, "searches": null, "reads": null, "credited": null}]}], "bank": "release-fixture", "bank_exists": true, "recall_at": null, "retain_at": "2026-12-31T05:55:54.098Z", "git": {"state": "missing", "behind": null}, "pages": 7, "survey": "done", "exploration": {"repo": "/srv/home/shop", "bank": "release-fixture", "status": "done", "at": "2026-12-31T05:55:21.889Z", "url": "/explore/runs/1/", "identity": "/srv/home/shop/.git", "has_pages": true, "exclude": []}, "warnings": [{"kind": "rebuild", "text": "The unified plugin''s next session replaces the questions of the explored pages in `release-fixture`, and the server then writes them anew, at a cost.", "fix": "Run `hindsight-dashboard connect claude-code` before then: it sets `pages` in `~/.hindsight/coding-agent.json` so that they are left alone.", "bank": "release-fixture", "buttons": ["claude-code"]}, {"kind": "survey", "text": "The unified plugin will start a paid survey of this repo, although `release-fixture` has explored pages.", "fix": "Run `hindsight-dashboard connect claude-code`, or set `\"codebaseSurvey\": false` in `~/.hindsight/coding-agent.json`.", "bank": "release-fixture", "buttons": ["claude-code"]}, {"kind": "untagged", "text": "`release-fixture` holds 1 untagged document (`correction:kp-e86458a5862145b58db26c8590af9503:afd3b56415de`). The unified plugin takes such documents for duplicate git logs, and deletes them when its next session starts.", "fix": "Give each a tag before then.", "bank": "release-fixture", "buttons": []}], "days": [{"day": "2026-12-18", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-19", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-20", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-21", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-22", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-23", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-24", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-25", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-26", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-27", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-28", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-29", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-30", "recalls": 0, "retains": 0, "failures": 0}, {"day": "2026-12-31", "recalls": 0, "retains": 1, "failures": 0}], "added": false, "team": null}',1);
INSERT INTO "repos_row" VALUES(3,'6bad51270506',0,'shop','','failing','["release-fixture"]','shop  release-fixture','b5ab804d26a4d5977a84e6ec58038020','{"key": "6bad51270506", "name": "shop", "path": "", "shown_path": "", "verdict": "failing", "cause": "Claude Code, admin on laptop-1: The server rejected the token.", "agents": [], "bank": "release-fixture", "bank_exists": true, "recall_at": null, "retain_at": null, "git": {"state": "", "behind": null}, "pages": 7, "survey": "", "exploration": null, "warnings": [], "days": [], "added": false, "team": {"key": "6bad51270506", "state": "failing", "cause": "Claude Code, admin on laptop-1: The server rejected the token.", "fix": "Set `apiToken`.", "counts": [["failing", 1]], "recall_at": null, "retain_at": null}}',1);
CREATE TABLE "repos_seensession" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(32) NOT NULL, "plugin" text NOT NULL, "agent" text NOT NULL, "name" text NOT NULL, "session" text NOT NULL CHECK ((JSON_VALID("session") OR "session" IS NULL)), "scan_id" bigint NOT NULL REFERENCES "repos_watch" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_seen_session" UNIQUE ("scan_id", "key"));
INSERT INTO "repos_seensession" VALUES(1,'0a8ae34603c857efd9406e7667e21fd4','coding-agents','claude-code','first','{"days": ["2026-12-31"], "bank": "release-fixture", "folder": "/srv/home/shop", "given": false, "turns": {}, "expired": -1}',1);
CREATE TABLE "repos_sighting" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(32) NOT NULL, "at" datetime NOT NULL, "event" text NOT NULL CHECK ((JSON_VALID("event") OR "event" IS NULL)), "watch_id" bigint NOT NULL REFERENCES "repos_watch" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_sighting" UNIQUE ("watch_id", "key"));
INSERT INTO "repos_sighting" VALUES(1,'f327dd4296cf272d3bbdac93a1e2951a','2026-12-31 05:55:53.949000','{"plugin": "coding-agents", "agent": "claude-code", "step": "start", "outcome": "ok", "bank": "release-fixture"}',1);
INSERT INTO "repos_sighting" VALUES(2,'12518a1b6e80d08b3dd91c0ce1b9a9b4','2026-12-31 05:55:53.949000','{"plugin": "coding-agents", "agent": "claude-code", "step": "retain", "outcome": "ok", "bank": "release-fixture", "folder": "/srv/home/shop", "session": "first", "number": 4}',1);
INSERT INTO "repos_sighting" VALUES(3,'74e3b093812dabc5db0198f012c142fe','2026-12-31 05:55:53.949270','{"plugin": "coding-agents", "agent": "claude-code", "step": "start", "outcome": "ok", "bank": "release-fixture", "folder": "/srv/home/shop", "session": "first", "inferred": true}',1);
INSERT INTO "repos_sighting" VALUES(4,'0138fd644166bfdfd0672e79ec351f28','2026-12-31 05:55:53.949270','{"plugin": "coding-agents", "agent": "claude-code", "step": "retain", "outcome": "ok", "bank": "release-fixture", "folder": "/srv/home/shop", "session": "first", "inferred": true}',1);
CREATE TABLE "repos_signalcount" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(32) NOT NULL, "origin" text NOT NULL CHECK ((JSON_VALID("origin") OR "origin" IS NULL)), "signal" varchar(10) NOT NULL, "days" text NOT NULL CHECK ((JSON_VALID("days") OR "days" IS NULL)), "at" datetime NOT NULL, "scan_id" bigint NOT NULL REFERENCES "repos_watch" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_signal_count" UNIQUE ("scan_id", "key"));
INSERT INTO "repos_signalcount" VALUES(1,'c03eb0c1b06fdc083d56285299d7b557','["coding-agents", "claude-code", "release-fixture", ""]','start','{"2026-12-31": 1}','2026-12-31 05:55:53.949000',1);
CREATE TABLE "repos_tally" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(32) NOT NULL, "day" date NOT NULL, "bank" text NOT NULL, "folder" text NOT NULL, "column" varchar(10) NOT NULL, "number" integer unsigned NOT NULL CHECK ("number" >= 0), "watch_id" bigint NOT NULL REFERENCES "repos_watch" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_tally" UNIQUE ("watch_id", "key"));
INSERT INTO "repos_tally" VALUES(1,'ecc83d5af8eab8b0d47ae0029ab9ef30','2026-12-31','release-fixture','/srv/home/shop','retains',1,1);
CREATE TABLE "repos_watch" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "home" text NOT NULL, "positions" text NOT NULL CHECK ((JSON_VALID("positions") OR "positions" IS NULL)), "scanned_at" datetime NULL, "overview" text NOT NULL CHECK ((JSON_VALID("overview") OR "overview" IS NULL)), "summary" text NOT NULL, CONSTRAINT "one_watch" UNIQUE ("server", "home"));
INSERT INTO "repos_watch" VALUES(1,'http://hindsight.invalid','/srv/home','{"/srv/tmp/hindsight-plugin.log": {"begun": {"claude-code": {"release-fixture": 1798696553.949}}, "offset": 244, "head": "6dada6b01bc5bfd5", "rewound": false, "last": 1798696553.949}}','2026-12-31 05:56:45.482773','{"counts": {"failing": 1, "healthy": 1}, "server_error": "", "notices": [], "unused": [], "attention": [{"level": "warn", "text": "`release-fixture` holds 1 untagged document (`correction:kp-e86458a5862145b58db26c8590af9503:afd3b56415de`). The unified plugin takes such documents for duplicate git logs, and deletes them when its next session starts.", "bank": "release-fixture", "key": "c8144f39d3c9", "remedy": "Tag"}], "progress": {"repo": {"key": "6bad51270506", "name": "shop"}, "agent": {"works": true, "label": "Claude Code", "cause": "The bank holds its conversation of 2026-12-31 05:55 UTC, with 1 fact.", "fix": ""}, "memory": {"key": "c8144f39d3c9", "name": "shop", "bank": "release-fixture", "label": "Claude Code"}}}','{"agents": [{"repo": "shop", "path": "/srv/home/shop", "bank": "release-fixture", "alias": null, "agent": "claude-code", "plugin": "coding-agents", "verdict": "healthy", "cause": "The bank holds its conversation of 2026-12-31 05:55 UTC, with 1 fact.", "fix": "", "server": "http://hindsight.invalid", "last_recall": null, "last_retain": "2026-12-31T05:55:54.098Z", "person": null, "machine": "workstation"}], "repos": [{"name": "shop", "verdict": "failing", "path": null, "bank": "release-fixture", "git": null, "commits_behind": null, "pages": 7, "survey": null}, {"name": "shop", "verdict": "healthy", "path": "/srv/home/shop", "bank": "release-fixture", "git": "missing", "commits_behind": null, "pages": 7, "survey": "done"}], "warnings": [{"repo": "shop", "kind": "rebuild", "text": "The unified plugin''s next session replaces the questions of the explored pages in `release-fixture`, and the server then writes them anew, at a cost.", "fix": "Run `hindsight-dashboard connect claude-code` before then: it sets `pages` in `~/.hindsight/coding-agent.json` so that they are left alone.", "bank": "release-fixture"}, {"repo": "shop", "kind": "survey", "text": "The unified plugin will start a paid survey of this repo, although `release-fixture` has explored pages.", "fix": "Run `hindsight-dashboard connect claude-code`, or set `\"codebaseSurvey\": false` in `~/.hindsight/coding-agent.json`.", "bank": "release-fixture"}, {"repo": "shop", "kind": "untagged", "text": "`release-fixture` holds 1 untagged document (`correction:kp-e86458a5862145b58db26c8590af9503:afd3b56415de`). The unified plugin takes such documents for duplicate git logs, and deletes them when its next session starts.", "fix": "Give each a tag before then.", "bank": "release-fixture"}], "notices": [], "server": {"url": "http://hindsight.invalid", "error": null}, "checked_at": "2026-12-31T05:56:45.482Z"}');
CREATE TABLE "search_banksync" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "revision" bigint NOT NULL, "changes" integer unsigned NOT NULL CHECK ("changes" >= 0), "changes_synced" integer unsigned NOT NULL CHECK ("changes_synced" >= 0), "active_at" datetime NULL, "synced_at" datetime NULL, "due_at" datetime NOT NULL, "error" text NOT NULL, "busy" bool NOT NULL, "feed" varchar(10) NOT NULL, CONSTRAINT "one_poll_per_feed" UNIQUE ("server", "feed", "bank"));
INSERT INTO "search_banksync" VALUES(1,'http://hindsight.invalid','release-fixture',300329072713,10,10,'2026-12-31 05:56:25.273482','2026-12-31 05:56:31.447530','2026-12-31 05:56:42.641162','',0,'pages');
INSERT INTO "search_banksync" VALUES(2,'http://hindsight.invalid','release-fixture',579757577215,8,8,'2026-12-31 05:56:25.273482','2026-12-31 05:56:31.827537','2026-12-31 05:56:49.827537','',1,'operations');
CREATE TABLE "seeding_draft" ("id" char(32) NOT NULL PRIMARY KEY, "name" text NOT NULL, "text" text NOT NULL, "notes" text NOT NULL CHECK ((JSON_VALID("notes") OR "notes" IS NULL)), "is_import" bool NOT NULL, "created_at" datetime NOT NULL);
CREATE TABLE "seeding_owedbuild" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "server" text NOT NULL, "bank" text NOT NULL, "model_id" text NOT NULL, CONSTRAINT "one_owed_build" UNIQUE ("server", "bank", "model_id"));
CREATE TABLE "seeding_savedtemplate" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "slug" text NOT NULL UNIQUE, "title" text NOT NULL, "description" text NOT NULL, "text" text NOT NULL, "pages" integer unsigned NOT NULL CHECK ("pages" >= 0), "saved_at" datetime NOT NULL);
INSERT INTO "seeding_savedtemplate" VALUES(1,'shop-pages','Shop pages','The pages of a shop.','version: ''1''
name: Shop pages
description: The pages of a shop.
pages:
- name: Component map
  question: How is shop divided up? Say what each piece is for, where it is entered and which other pieces it needs. Write
    only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and
    literal values exactly as the memories give them.
  tags:
  - knowledge:component
  trigger:
    mode: delta
    fact_types:
    - world
    - experience
    - observation
    exclude_mental_models: true
    refresh_after_consolidation: true
    min_refresh_interval_seconds: 3600
    tags_match: all
- name: Conventions and patterns
  question: How is work done in shop? Cover building, testing and linting, names, handling errors and writing commits. Write
    only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations and
    literal values exactly as the memories give them.
  tags:
  - knowledge:convention
  trigger:
    mode: delta
    fact_types:
    - world
    - experience
    - observation
    exclude_mental_models: true
    refresh_after_consolidation: true
    min_refresh_interval_seconds: 3600
    tags_match: all
- name: Core concepts
  question: Which types, functions and terms must a newcomer to shop learn first? Say what each means and where it is defined.
    Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations
    and literal values exactly as the memories give them.
  tags:
  - knowledge:concept
  trigger:
    mode: delta
    fact_types:
    - world
    - experience
    - observation
    exclude_mental_models: true
    refresh_after_consolidation: true
    min_refresh_interval_seconds: 3600
    tags_match: all
- name: Deploy
  question: What is known about “Deploy”?
  trigger:
    mode: delta
    fact_types:
    - world
    - experience
    - observation
    exclude_mental_models: true
    refresh_after_consolidation: false
- name: Initiatives and enhancements
  question: What is being built in shop now, and what shipped lately? Where a memory comes with a [[page:<id>]] link, keep
    it. Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations
    and literal values exactly as the memories give them.
  tags:
  - knowledge:feature-work
  trigger:
    mode: delta
    fact_types:
    - world
    - experience
    - observation
    exclude_mental_models: true
    refresh_after_consolidation: true
    min_refresh_interval_seconds: 3600
    tags_match: all
- name: Key decisions and rationale
  question: What has been decided in shop, when, and for what reason? Mark any decision that a later one undid or changed.
    Write only about shop''s own code and practice, not about the projects it depends on. Keep file, line and commit citations
    and literal values exactly as the memories give them.
  tags:
  - knowledge:decision
  trigger:
    mode: delta
    fact_types:
    - world
    - experience
    - observation
    exclude_mental_models: true
    refresh_after_consolidation: true
    min_refresh_interval_seconds: 3600
    tags_match: all
- folder: File guides
  pages:
  - name: File guide
    question: What does each source file of shop define? Write only about shop''s own code and practice, not about the projects
      it depends on. Keep file, line and commit citations and literal values exactly as the memories give them.
    tags:
    - knowledge:component
    trigger:
      mode: delta
      fact_types:
      - world
      - experience
      - observation
      exclude_mental_models: true
      refresh_after_consolidation: false
      min_refresh_interval_seconds: 3600
      tags_match: all
',7,'2026-12-31 05:56:07.481186');
CREATE TABLE "team_agentstatus" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(32) NOT NULL, "repo" varchar(12) NOT NULL, "rank" smallint NOT NULL, "check_at" datetime NULL, "changed_at" datetime NOT NULL, "name" text NOT NULL, "remote" text NOT NULL, "agent" text NOT NULL, "plugin" text NOT NULL, "bank" text NOT NULL, "server" text NOT NULL, "shared" bool NOT NULL, "has_evidence" bool NOT NULL, "recall_at" datetime NULL, "retain_at" datetime NULL, "digest" varchar(32) NOT NULL, "basis" varchar(32) NOT NULL, "cause" text NOT NULL, "fix" text NOT NULL, "reported" text NOT NULL CHECK ((JSON_VALID("reported") OR "reported" IS NULL)), "machine_id" bigint NOT NULL REFERENCES "team_reportingmachine" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_agent_status" UNIQUE ("machine_id", "key"));
INSERT INTO "team_agentstatus" VALUES(1,'b8fe9f1c12cb51e28c75cc46579b3f82','2a3320cd2797',5,NULL,'2026-12-31 05:56:02.597654','shop','','claude-code','coding-agents','release-fixture','http://hindsight.invalid',0,0,NULL,'2026-12-31 05:55:54.098427','fb3980d48da0950c2a40e135a775c326','b6bcecf8f2b83b482950d6b60f0c329d','The bank holds its conversation of 2026-12-31 05:55 UTC, with 1 fact.','','{"repo": "shop", "remote": "", "bank": "release-fixture", "agent": "claude-code", "plugin": "coding-agents", "server": "http://hindsight.invalid", "verdict": "healthy", "cause": "The bank holds its conversation of 2026-12-31 05:55 UTC, with 1 fact.", "fix": "", "note": "", "shared": false, "last_recall": null, "last_retain": "2026-12-31T05:55:54.098427Z", "evidence": {"provable": false, "retain": null, "sessions": [], "candidates": [], "turn_window": 1}, "activity": [{"day": "2026-12-31", "sessions": 1, "given_memory": 0, "searches": null, "reads": null, "credited": null}]}',1);
INSERT INTO "team_agentstatus" VALUES(3,'35ac7f2b594cf42d339d3d6363c88e00','6bad51270506',0,NULL,'2026-12-31 05:56:07.561618','shop','example.com/acme/shop','claude-code','coding-agents','release-fixture','',0,0,NULL,NULL,'29ff91c9d2a0ed270bb46b53cfb4c799','68bb6ef0002a8ee21a28f29fef89b689','The server rejected the token.','Set `apiToken`.','{"repo": "shop", "remote": "example.com/acme/shop", "bank": "release-fixture", "agent": "claude-code", "plugin": "coding-agents", "server": "", "verdict": "failing", "cause": "The server rejected the token.", "fix": "Set `apiToken`.", "note": "", "shared": false, "last_recall": null, "last_retain": null, "evidence": {"provable": false, "retain": null, "sessions": [], "candidates": [], "turn_window": 1}, "activity": []}',2);
CREATE TABLE "team_reportingmachine" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(16) NOT NULL, "name" text NOT NULL, "release" text NOT NULL, "server" text NOT NULL, "seen_at" datetime NULL, "quiet_at" datetime NULL, "sent_at" datetime NULL, "clock_ahead" bigint NOT NULL, "minute" datetime NULL, "reports" integer unsigned NOT NULL CHECK ("reports" >= 0), "user_id" integer NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_machine" UNIQUE ("user_id", "key"));
INSERT INTO "team_reportingmachine" VALUES(1,'own','workstation','','',NULL,NULL,NULL,0,NULL,0,NULL);
INSERT INTO "team_reportingmachine" VALUES(2,'0000000000000001','laptop-1','0.2.0','http://hindsight.invalid','2026-12-31 05:56:07.554048','2026-12-31 06:26:07.554048','2026-12-31 05:56:07.540451',0,'2026-12-31 05:56:00',1,1);
CREATE INDEX "repos_tally_watch_id_38c90b73" ON "repos_tally" ("watch_id");
CREATE INDEX "repos_sighting_watch_id_19358c6d" ON "repos_sighting" ("watch_id");
CREATE INDEX "repos_row_watch_id_c7b27e04" ON "repos_row" ("watch_id");
CREATE INDEX "repos_row_watch_i_680221_idx" ON "repos_row" ("watch_id", "rank");
CREATE INDEX "pages_pagecopy_updated_at_c91748da" ON "pages_pagecopy" ("updated_at");
CREATE UNIQUE INDEX "one_active_job_per_lock" ON "jobs_job" ("kind", "server", "lock") WHERE ("status" IN ('queued', 'running') AND NOT ("lock" = ''));
CREATE INDEX "jobs_job_status_7d017a_idx" ON "jobs_job" ("status");
CREATE INDEX "jobs_job_kind_0c5f38_idx" ON "jobs_job" ("kind", "server", "id" DESC);
CREATE INDEX "editing_rev_page_id_2282b1_idx" ON "editing_revision" ("page_id", "bank", "server", "at");
CREATE INDEX "editing_replacement_revision_id_c5f8f7a5" ON "editing_replacement" ("revision_id");
CREATE INDEX "editing_flag_revision_id_90710508" ON "editing_flag" ("revision_id");
CREATE INDEX "dashboard_budgetedbank_usual_id_da8de92b" ON "dashboard_budgetedbank" ("usual_id");
CREATE INDEX "banks_gap_state_id_355d12dc" ON "banks_gap" ("state_id");
CREATE INDEX "banks_call_state_id_5f42f86c" ON "banks_call" ("state_id");
CREATE INDEX "banks_call_state_i_4d918f_idx" ON "banks_call" ("state_id", "at");
CREATE INDEX "banks_hold_state_id_95628f61" ON "banks_hold" ("state_id");
CREATE INDEX "banks_topic_state_id_95d731ea" ON "banks_topic" ("state_id");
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
CREATE INDEX "alerts_notice_sent_at_a20884c4" ON "alerts_notice" ("sent_at");
CREATE INDEX "alerts_notice_target_id_21c449f9" ON "alerts_notice" ("target_id");
CREATE UNIQUE INDEX "django_content_type_app_label_model_76bd3d3b_uniq" ON "django_content_type" ("app_label", "model");
CREATE UNIQUE INDEX "auth_permission_content_type_id_codename_01ab375a_uniq" ON "auth_permission" ("content_type_id", "codename");
CREATE INDEX "auth_permission_content_type_id_2f476e4b" ON "auth_permission" ("content_type_id");
CREATE INDEX "banks_work_state_id_f8497a33" ON "banks_work" ("state_id");
CREATE INDEX "banks_work_state_i_6aabce_idx" ON "banks_work" ("state_id", "updated_at");
CREATE INDEX "banks_backuplimits_state_id_194970de" ON "banks_backuplimits" ("state_id");
CREATE INDEX "banks_evidence_state_id_10e31e8e" ON "banks_evidence" ("state_id");
CREATE INDEX "explorer_exploration_publishes_id_435d9c0c" ON "explorer_exploration" ("publishes_id");
CREATE INDEX "explorer_ex_server_838b2a_idx" ON "explorer_exploration" ("server", "identity");
CREATE INDEX "explorer_ex_batch_fc800d_idx" ON "explorer_exploration" ("batch");
CREATE INDEX "explorer_earlierbase_page_id_3a0888d2" ON "explorer_earlierbase" ("page_id");
CREATE INDEX "explorer_exploredpage_page_id_4b320015" ON "explorer_exploredpage" ("page_id");
CREATE INDEX "explorer_exploredpage_placement_id_8a126399" ON "explorer_exploredpage" ("placement_id");
CREATE INDEX "repos_seensession_scan_id_671dcebd" ON "repos_seensession" ("scan_id");
CREATE INDEX "repos_signalcount_scan_id_9bc24adc" ON "repos_signalcount" ("scan_id");
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
CREATE INDEX "team_reportingmachine_user_id_924c563f" ON "team_reportingmachine" ("user_id");
CREATE UNIQUE INDEX "one_own_machine" ON "team_reportingmachine" ("key") WHERE "user_id" IS NULL;
CREATE INDEX "team_agentstatus_check_at_5a306633" ON "team_agentstatus" ("check_at");
CREATE INDEX "worst_of_machine" ON "team_agentstatus" ("machine_id", "rank");
CREATE INDEX "worst_of_repo" ON "team_agentstatus" ("repo", "rank", "machine_id");
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('django_migrations',46);
INSERT INTO "sqlite_sequence" VALUES('django_content_type',53);
INSERT INTO "sqlite_sequence" VALUES('auth_permission',212);
INSERT INTO "sqlite_sequence" VALUES('auth_group',0);
INSERT INTO "sqlite_sequence" VALUES('auth_user',1);
INSERT INTO "sqlite_sequence" VALUES('banks_roster',1);
INSERT INTO "sqlite_sequence" VALUES('search_banksync',2);
INSERT INTO "sqlite_sequence" VALUES('banks_work',25);
INSERT INTO "sqlite_sequence" VALUES('banks_evidence',0);
INSERT INTO "sqlite_sequence" VALUES('editing_trashed',1);
INSERT INTO "sqlite_sequence" VALUES('explorer_placement',1);
INSERT INTO "sqlite_sequence" VALUES('explorer_exploredpage',6);
INSERT INTO "sqlite_sequence" VALUES('team_reportingmachine',2);
INSERT INTO "sqlite_sequence" VALUES('team_agentstatus',3);
INSERT INTO "sqlite_sequence" VALUES('jobs_job',3);
INSERT INTO "sqlite_sequence" VALUES('jobs_lease',114);
INSERT INTO "sqlite_sequence" VALUES('editing_revision',13);
INSERT INTO "sqlite_sequence" VALUES('editing_replacement',5);
INSERT INTO "sqlite_sequence" VALUES('pages_pagecopy',8);
INSERT INTO "sqlite_sequence" VALUES('access_entry',2);
INSERT INTO "sqlite_sequence" VALUES('access_token',1);
INSERT INTO "sqlite_sequence" VALUES('banks_bankstate',1);
INSERT INTO "sqlite_sequence" VALUES('alerts_watch',1);
INSERT INTO "sqlite_sequence" VALUES('pages_treecopy',1);
INSERT INTO "sqlite_sequence" VALUES('repos_watch',1);
INSERT INTO "sqlite_sequence" VALUES('repos_sighting',4);
INSERT INTO "sqlite_sequence" VALUES('repos_tally',1);
INSERT INTO "sqlite_sequence" VALUES('repos_seensession',1);
INSERT INTO "sqlite_sequence" VALUES('repos_signalcount',1);
INSERT INTO "sqlite_sequence" VALUES('repos_row',4);
INSERT INTO "sqlite_sequence" VALUES('banks_call',8);
INSERT INTO "sqlite_sequence" VALUES('banks_topic',8);
INSERT INTO "sqlite_sequence" VALUES('banks_failedfacts',1);
INSERT INTO "sqlite_sequence" VALUES('alerts_target',1);
INSERT INTO "sqlite_sequence" VALUES('banks_budget',1);
INSERT INTO "sqlite_sequence" VALUES('seeding_savedtemplate',1);
INSERT INTO "sqlite_sequence" VALUES('alerts_incident',1);
INSERT INTO "sqlite_sequence" VALUES('explorer_earlierbase',4);
INSERT INTO "sqlite_sequence" VALUES('alerts_notice',1);
COMMIT;

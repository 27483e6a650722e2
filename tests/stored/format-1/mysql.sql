/*M!999999\- enable the sandbox mode */ 

/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!40101 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;
DROP TABLE IF EXISTS `id_mappings`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `id_mappings` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `source_system` varchar(64) NOT NULL,
  `target_system` varchar(64) NOT NULL,
  `source_id` varchar(255) NOT NULL,
  `target_id` varchar(255) NOT NULL,
  `created_at` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  PRIMARY KEY (`id`),
  UNIQUE KEY `source_system` (`source_system`,`target_system`,`source_id`),
  UNIQUE KEY `source_system_2` (`source_system`,`target_system`,`target_id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `id_mappings` WRITE;
/*!40000 ALTER TABLE `id_mappings` DISABLE KEYS */;
/*!40000 ALTER TABLE `id_mappings` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledgerdesk_audit_id_mappings`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledgerdesk_audit_id_mappings` (
  `format` bigint(20) DEFAULT NULL,
  `repair_id` varchar(64) NOT NULL,
  `entry` bigint(20) NOT NULL,
  `repaired_at` varchar(64) DEFAULT NULL,
  `action` varchar(64) DEFAULT NULL,
  `release_by` varchar(64) DEFAULT NULL,
  `run_key` longtext DEFAULT NULL,
  `bare_key` longtext DEFAULT NULL,
  `workflow` longtext DEFAULT NULL,
  `reason` longtext DEFAULT NULL,
  `operator` longtext DEFAULT NULL,
  `origin` longtext DEFAULT NULL,
  `db_account` longtext DEFAULT NULL,
  `forced` bigint(20) DEFAULT NULL,
  `threshold_seconds` bigint(20) DEFAULT NULL,
  `undoes_repair` varchar(64) DEFAULT NULL,
  `undoes_entry` bigint(20) DEFAULT NULL,
  `row_before` longtext DEFAULT NULL,
  `row_after` longtext DEFAULT NULL,
  PRIMARY KEY (`repair_id`,`entry`),
  UNIQUE KEY `undoes_repair` (`undoes_repair`,`undoes_entry`),
  UNIQUE KEY `repaired_at` (`repaired_at`,`repair_id`,`entry`),
  KEY `bare_key` (`bare_key`(100))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledgerdesk_audit_id_mappings` WRITE;
/*!40000 ALTER TABLE `ledgerdesk_audit_id_mappings` DISABLE KEYS */;
INSERT INTO `ledgerdesk_audit_id_mappings` VALUES
(1,'r7060da75cd8d',1,'2027-01-05T18:41:43.866Z','remove',NULL,'shop / crm / s1 / c1','c1','','the worker died – ‘03:10’','root','ops-laptop','root@localhost',0,900,NULL,NULL,'{\"created_at\":\"2026-03-01 03:10:00.123456\",\"id\":\"1\",\"source_id\":\"s1\",\"source_system\":\"shop\",\"target_id\":\"c1\",\"target_system\":\"crm\"}',NULL);
/*!40000 ALTER TABLE `ledgerdesk_audit_id_mappings` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledgerdesk_audit_run_ledger`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledgerdesk_audit_run_ledger` (
  `format` bigint(20) DEFAULT NULL,
  `repair_id` varchar(64) NOT NULL,
  `entry` bigint(20) NOT NULL,
  `repaired_at` varchar(64) DEFAULT NULL,
  `action` varchar(64) DEFAULT NULL,
  `release_by` varchar(64) DEFAULT NULL,
  `run_key` longtext DEFAULT NULL,
  `bare_key` longtext DEFAULT NULL,
  `workflow` longtext DEFAULT NULL,
  `reason` longtext DEFAULT NULL,
  `operator` longtext DEFAULT NULL,
  `origin` longtext DEFAULT NULL,
  `db_account` longtext DEFAULT NULL,
  `forced` bigint(20) DEFAULT NULL,
  `threshold_seconds` bigint(20) DEFAULT NULL,
  `undoes_repair` varchar(64) DEFAULT NULL,
  `undoes_entry` bigint(20) DEFAULT NULL,
  `row_before` longtext DEFAULT NULL,
  `row_after` longtext DEFAULT NULL,
  PRIMARY KEY (`repair_id`,`entry`),
  UNIQUE KEY `undoes_repair` (`undoes_repair`,`undoes_entry`),
  UNIQUE KEY `repaired_at` (`repaired_at`,`repair_id`,`entry`),
  KEY `bare_key` (`bare_key`(100))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledgerdesk_audit_run_ledger` WRITE;
/*!40000 ALTER TABLE `ledgerdesk_audit_run_ledger` DISABLE KEYS */;
INSERT INTO `ledgerdesk_audit_run_ledger` VALUES
(1,'r107913035b56',1,'2027-01-05T18:41:43.359Z','mark-done',NULL,'marked-done','marked-done','orders','the worker died – ‘03:10’','root','ops-laptop','root@localhost',0,900,NULL,NULL,'{\"attempts\":\"1\",\"claim_id\":\"c\",\"claimed_at\":\"2026-03-01 03:10:00.123456\",\"created_at\":\"2026-03-01 03:10:00.123456\",\"duplicate_count\":\"2\",\"error\":null,\"execution_id\":\"7\",\"finished_at\":null,\"heartbeat_at\":null,\"id\":\"2\",\"idempotency_key\":\"marked-done\",\"last_duplicate_at\":null,\"result\":null,\"status\":\"pending\",\"workflow_id\":null,\"workflow_name\":\"orders\"}','{\"attempts\":\"1\",\"claim_id\":\"c\",\"claimed_at\":\"2026-03-01 03:10:00.123456\",\"created_at\":\"2026-03-01 03:10:00.123456\",\"duplicate_count\":\"2\",\"error\":null,\"execution_id\":\"7\",\"finished_at\":\"2027-01-05 18:41:43.359000\",\"heartbeat_at\":null,\"id\":\"2\",\"idempotency_key\":\"marked-done\",\"last_duplicate_at\":null,\"result\":null,\"status\":\"done\",\"workflow_id\":null,\"workflow_name\":\"orders\"}'),
(1,'r5eb9dea503bc',1,'2027-01-05T18:41:43.307Z','release','failed','forced','forced','orders','the worker died – ‘03:10’','root','ops-laptop','root@localhost',1,900,NULL,NULL,'{\"attempts\":\"1\",\"claim_id\":\"c\",\"claimed_at\":\"2027-01-05 18:41:41.873000\",\"created_at\":\"2026-03-01 03:10:00.123456\",\"duplicate_count\":\"2\",\"error\":null,\"execution_id\":\"7\",\"finished_at\":null,\"heartbeat_at\":null,\"id\":\"4\",\"idempotency_key\":\"forced\",\"last_duplicate_at\":null,\"result\":null,\"status\":\"pending\",\"workflow_id\":null,\"workflow_name\":\"orders\"}','{\"attempts\":\"1\",\"claim_id\":\"c\",\"claimed_at\":\"2027-01-05 18:41:41.873000\",\"created_at\":\"2026-03-01 03:10:00.123456\",\"duplicate_count\":\"2\",\"error\":\"Released with ledgerdesk\",\"execution_id\":\"7\",\"finished_at\":\"2027-01-05 18:41:43.307000\",\"heartbeat_at\":null,\"id\":\"4\",\"idempotency_key\":\"forced\",\"last_duplicate_at\":null,\"result\":null,\"status\":\"failed\",\"workflow_id\":null,\"workflow_name\":\"orders\"}'),
(1,'r857dda0a6fa7',1,'2027-01-05T18:41:43.410Z','mark-failed',NULL,'marked-failed','marked-failed','orders','the worker died – ‘03:10’','root','ops-laptop','root@localhost',0,900,NULL,NULL,'{\"attempts\":\"1\",\"claim_id\":\"c\",\"claimed_at\":\"2026-03-01 03:10:00.123456\",\"created_at\":\"2026-03-01 03:10:00.123456\",\"duplicate_count\":\"2\",\"error\":null,\"execution_id\":\"7\",\"finished_at\":null,\"heartbeat_at\":null,\"id\":\"3\",\"idempotency_key\":\"marked-failed\",\"last_duplicate_at\":null,\"result\":null,\"status\":\"pending\",\"workflow_id\":null,\"workflow_name\":\"orders\"}','{\"attempts\":\"1\",\"claim_id\":\"c\",\"claimed_at\":\"2026-03-01 03:10:00.123456\",\"created_at\":\"2026-03-01 03:10:00.123456\",\"duplicate_count\":\"2\",\"error\":\"Released with ledgerdesk\",\"execution_id\":\"7\",\"finished_at\":\"2027-01-05 18:41:43.410000\",\"heartbeat_at\":null,\"id\":\"3\",\"idempotency_key\":\"marked-failed\",\"last_duplicate_at\":null,\"result\":null,\"status\":\"failed\",\"workflow_id\":null,\"workflow_name\":\"orders\"}'),
(1,'ra0735c1c750a',1,'2027-01-05T18:41:43.256Z','release','failed','released','released','orders','the worker died – ‘03:10’','root','ops-laptop','root@localhost',0,900,NULL,NULL,'{\"attempts\":\"1\",\"claim_id\":\"c\",\"claimed_at\":\"2026-03-01 03:10:00.123456\",\"created_at\":\"2026-03-01 03:10:00.123456\",\"duplicate_count\":\"2\",\"error\":null,\"execution_id\":\"7\",\"finished_at\":null,\"heartbeat_at\":null,\"id\":\"1\",\"idempotency_key\":\"released\",\"last_duplicate_at\":null,\"result\":null,\"status\":\"pending\",\"workflow_id\":null,\"workflow_name\":\"orders\"}','{\"attempts\":\"1\",\"claim_id\":\"c\",\"claimed_at\":\"2026-03-01 03:10:00.123456\",\"created_at\":\"2026-03-01 03:10:00.123456\",\"duplicate_count\":\"2\",\"error\":\"Released with ledgerdesk\",\"execution_id\":\"7\",\"finished_at\":\"2027-01-05 18:41:43.256000\",\"heartbeat_at\":null,\"id\":\"1\",\"idempotency_key\":\"released\",\"last_duplicate_at\":null,\"result\":null,\"status\":\"failed\",\"workflow_id\":null,\"workflow_name\":\"orders\"}'),
(1,'re0d2a78d7e71',1,'2027-01-05T18:41:43.591Z','import',NULL,'A-1','A-1','orders','the worker died – ‘03:10’','root','ops-laptop','root@localhost',0,900,NULL,NULL,NULL,'{\"attempts\":\"1\",\"claim_id\":null,\"claimed_at\":\"2027-01-05 18:41:43.591000\",\"created_at\":\"2027-01-05 18:41:43.591000\",\"duplicate_count\":\"0\",\"error\":null,\"execution_id\":null,\"finished_at\":\"2027-01-05 18:41:43.591000\",\"heartbeat_at\":null,\"id\":\"6\",\"idempotency_key\":\"A-1\",\"last_duplicate_at\":null,\"result\":null,\"status\":\"done\",\"workflow_id\":null,\"workflow_name\":\"orders\"}'),
(1,'re0d2a78d7e71',2,'2027-01-05T18:41:43.591Z','import',NULL,'A-2','A-2','orders','the worker died – ‘03:10’','root','ops-laptop','root@localhost',0,900,NULL,NULL,NULL,'{\"attempts\":\"1\",\"claim_id\":null,\"claimed_at\":\"2027-01-05 18:41:43.591000\",\"created_at\":\"2027-01-05 18:41:43.591000\",\"duplicate_count\":\"0\",\"error\":null,\"execution_id\":null,\"finished_at\":\"2027-01-05 18:41:43.591000\",\"heartbeat_at\":null,\"id\":\"7\",\"idempotency_key\":\"A-2\",\"last_duplicate_at\":null,\"result\":null,\"status\":\"done\",\"workflow_id\":null,\"workflow_name\":\"orders\"}');
/*!40000 ALTER TABLE `ledgerdesk_audit_run_ledger` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledgerdesk_audit_webhook_events`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledgerdesk_audit_webhook_events` (
  `format` bigint(20) DEFAULT NULL,
  `repair_id` varchar(64) NOT NULL,
  `entry` bigint(20) NOT NULL,
  `repaired_at` varchar(64) DEFAULT NULL,
  `action` varchar(64) DEFAULT NULL,
  `release_by` varchar(64) DEFAULT NULL,
  `run_key` longtext DEFAULT NULL,
  `bare_key` longtext DEFAULT NULL,
  `workflow` longtext DEFAULT NULL,
  `reason` longtext DEFAULT NULL,
  `operator` longtext DEFAULT NULL,
  `origin` longtext DEFAULT NULL,
  `db_account` longtext DEFAULT NULL,
  `forced` bigint(20) DEFAULT NULL,
  `threshold_seconds` bigint(20) DEFAULT NULL,
  `undoes_repair` varchar(64) DEFAULT NULL,
  `undoes_entry` bigint(20) DEFAULT NULL,
  `row_before` longtext DEFAULT NULL,
  `row_after` longtext DEFAULT NULL,
  PRIMARY KEY (`repair_id`,`entry`),
  UNIQUE KEY `undoes_repair` (`undoes_repair`,`undoes_entry`),
  UNIQUE KEY `repaired_at` (`repaired_at`,`repair_id`,`entry`),
  KEY `bare_key` (`bare_key`(100))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledgerdesk_audit_webhook_events` WRITE;
/*!40000 ALTER TABLE `ledgerdesk_audit_webhook_events` DISABLE KEYS */;
INSERT INTO `ledgerdesk_audit_webhook_events` VALUES
(1,'r43c569653f93',1,'2027-01-05T18:41:43.030Z','release','delete','O\'Neil – 字','O\'Neil – 字','','the worker died – ‘03:10’','root','ops-laptop','root@localhost',0,900,NULL,NULL,'{\"amount\":\"19.90\",\"body\":{\"hex\":\"00ff\"},\"created_at\":\"2026-03-01 03:10:00.123456Z\",\"event_id\":\"O\'Neil – 字\",\"id\":\"2\",\"payload\":\"{\\\"order\\\": 90071992547409931, \\\"token\\\": \\\"a\\\\\\\\b\\\"}\",\"ratio\":\"0.1\",\"status\":\"pending\"}',NULL),
(1,'r43c569653f93',2,'2027-01-05T18:41:43.030Z','release','delete','deleted','deleted','','the worker died – ‘03:10’','root','ops-laptop','root@localhost',0,900,NULL,NULL,'{\"amount\":\"19.90\",\"body\":{\"hex\":\"00ff\"},\"created_at\":\"2026-03-01 03:10:00.123456Z\",\"event_id\":\"deleted\",\"id\":\"1\",\"payload\":\"{\\\"order\\\": 90071992547409931, \\\"token\\\": \\\"a\\\\\\\\b\\\"}\",\"ratio\":\"0.1\",\"status\":\"pending\"}',NULL),
(1,'r8a26560ed6c3',1,'2027-01-05T18:41:43.200Z','undo',NULL,'restored','restored','','the worker died – ‘03:10’','root','ops-laptop','root@localhost',0,900,'rdbe50cbd09f9',1,NULL,'{\"amount\":\"19.90\",\"body\":{\"hex\":\"00ff\"},\"created_at\":\"2026-03-01 03:10:00.123456Z\",\"event_id\":\"restored\",\"id\":\"3\",\"payload\":\"{\\\"order\\\": 90071992547409931, \\\"token\\\": \\\"a\\\\\\\\b\\\"}\",\"ratio\":\"0.1\",\"status\":\"pending\"}'),
(1,'rdbe50cbd09f9',1,'2027-01-05T18:41:43.105Z','release','delete','restored','restored','','the worker died – ‘03:10’','root','ops-laptop','root@localhost',0,900,NULL,NULL,'{\"amount\":\"19.90\",\"body\":{\"hex\":\"00ff\"},\"created_at\":\"2026-03-01 03:10:00.123456Z\",\"event_id\":\"restored\",\"id\":\"3\",\"payload\":\"{\\\"order\\\": 90071992547409931, \\\"token\\\": \\\"a\\\\\\\\b\\\"}\",\"ratio\":\"0.1\",\"status\":\"pending\"}',NULL);
/*!40000 ALTER TABLE `ledgerdesk_audit_webhook_events` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledgerdesk_audit_workflow_locks`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledgerdesk_audit_workflow_locks` (
  `format` bigint(20) DEFAULT NULL,
  `repair_id` varchar(64) NOT NULL,
  `entry` bigint(20) NOT NULL,
  `repaired_at` varchar(64) DEFAULT NULL,
  `action` varchar(64) DEFAULT NULL,
  `release_by` varchar(64) DEFAULT NULL,
  `run_key` longtext DEFAULT NULL,
  `bare_key` longtext DEFAULT NULL,
  `workflow` longtext DEFAULT NULL,
  `reason` longtext DEFAULT NULL,
  `operator` longtext DEFAULT NULL,
  `origin` longtext DEFAULT NULL,
  `db_account` longtext DEFAULT NULL,
  `forced` bigint(20) DEFAULT NULL,
  `threshold_seconds` bigint(20) DEFAULT NULL,
  `undoes_repair` varchar(64) DEFAULT NULL,
  `undoes_entry` bigint(20) DEFAULT NULL,
  `row_before` longtext DEFAULT NULL,
  `row_after` longtext DEFAULT NULL,
  PRIMARY KEY (`repair_id`,`entry`),
  UNIQUE KEY `undoes_repair` (`undoes_repair`,`undoes_entry`),
  UNIQUE KEY `repaired_at` (`repaired_at`,`repair_id`,`entry`),
  KEY `bare_key` (`bare_key`(100))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledgerdesk_audit_workflow_locks` WRITE;
/*!40000 ALTER TABLE `ledgerdesk_audit_workflow_locks` DISABLE KEYS */;
INSERT INTO `ledgerdesk_audit_workflow_locks` VALUES
(1,'r99c70b3cdcb6',1,'2027-01-05T18:41:43.766Z','release','delete','nightly','nightly','','the worker died – ‘03:10’','root','ops-laptop','root@localhost',0,900,NULL,NULL,'{\"expires_at\":\"2026-03-01 03:10:00.123456\",\"holder\":\"7\",\"lock_name\":\"nightly\",\"taken_at\":\"2026-03-01 03:10:00.123456\"}',NULL);
/*!40000 ALTER TABLE `ledgerdesk_audit_workflow_locks` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledgerdesk_audit_workflow_state`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledgerdesk_audit_workflow_state` (
  `format` bigint(20) DEFAULT NULL,
  `repair_id` varchar(64) NOT NULL,
  `entry` bigint(20) NOT NULL,
  `repaired_at` varchar(64) DEFAULT NULL,
  `action` varchar(64) DEFAULT NULL,
  `release_by` varchar(64) DEFAULT NULL,
  `run_key` longtext DEFAULT NULL,
  `bare_key` longtext DEFAULT NULL,
  `workflow` longtext DEFAULT NULL,
  `reason` longtext DEFAULT NULL,
  `operator` longtext DEFAULT NULL,
  `origin` longtext DEFAULT NULL,
  `db_account` longtext DEFAULT NULL,
  `forced` bigint(20) DEFAULT NULL,
  `threshold_seconds` bigint(20) DEFAULT NULL,
  `undoes_repair` varchar(64) DEFAULT NULL,
  `undoes_entry` bigint(20) DEFAULT NULL,
  `row_before` longtext DEFAULT NULL,
  `row_after` longtext DEFAULT NULL,
  PRIMARY KEY (`repair_id`,`entry`),
  UNIQUE KEY `undoes_repair` (`undoes_repair`,`undoes_entry`),
  UNIQUE KEY `repaired_at` (`repaired_at`,`repair_id`,`entry`),
  KEY `bare_key` (`bare_key`(100))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledgerdesk_audit_workflow_state` WRITE;
/*!40000 ALTER TABLE `ledgerdesk_audit_workflow_state` DISABLE KEYS */;
INSERT INTO `ledgerdesk_audit_workflow_state` VALUES
(1,'r7e16c5e69af4',1,'2027-01-05T18:41:43.500Z','set',NULL,'orders / last_id','last_id','orders','the worker died – ‘03:10’','root','ops-laptop','root@localhost',0,900,NULL,NULL,'{\"id\":\"1\",\"state_key\":\"last_id\",\"state_value\":\"41\",\"updated_at\":\"2026-03-01 03:10:00.123456\",\"workflow_name\":\"orders\"}','{\"id\":\"1\",\"state_key\":\"last_id\",\"state_value\":\"5\",\"updated_at\":\"2027-01-05 18:41:43.500000\",\"workflow_name\":\"orders\"}'),
(1,'rd7ac5f75c19d',1,'2027-01-05T18:41:43.673Z','remove',NULL,'orders / cache:rates','cache:rates','orders','the worker died – ‘03:10’','root','ops-laptop','root@localhost',0,900,NULL,NULL,'{\"id\":\"3\",\"state_key\":\"cache:rates\",\"state_value\":\"{}\",\"updated_at\":\"2026-03-01 03:10:00.123456\",\"workflow_name\":\"orders\"}',NULL);
/*!40000 ALTER TABLE `ledgerdesk_audit_workflow_state` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledgerdesk_ledgers`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledgerdesk_ledgers` (
  `table_name` longtext DEFAULT NULL,
  `definition` longtext DEFAULT NULL,
  KEY `table_name` (`table_name`(100))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledgerdesk_ledgers` WRITE;
/*!40000 ALTER TABLE `ledgerdesk_ledgers` DISABLE KEYS */;
INSERT INTO `ledgerdesk_ledgers` VALUES
('run_ledger','format = 1\nrelease_by = \"failed\"\n\n[columns]\nkey = [\"idempotency_key\"]\nworkflow = \"workflow_name\"\nholder = \"execution_id\"\nattempts = \"attempts\"\nresult = \"result\"\nerror = \"error\"\n\n[[time]]\ncolumn = \"created_at\"\nmeans = \"first-seen\"\nstored_as = \"naive-utc\"\n\n[[time]]\ncolumn = \"claimed_at\"\nmeans = \"claimed\"\nstored_as = \"naive-utc\"\n\n[[time]]\ncolumn = \"heartbeat_at\"\nmeans = \"heartbeat\"\nstored_as = \"naive-utc\"\n\n[[time]]\ncolumn = \"finished_at\"\nmeans = \"finished\"\nstored_as = \"naive-utc\"\n\n[[time]]\ncolumn = \"last_duplicate_at\"\nmeans = \"last-seen\"\nstored_as = \"naive-utc\"\n\n[[state]]\nis = \"done\"\ncolumn = \"status\"\nvalues = [\"done\"]\n\n[[state]]\nis = \"failed\"\ncolumn = \"status\"\nvalues = [\"failed\"]\n\n[[state]]\nis = \"pending\"\ncolumn = \"status\"\nvalues = [\"pending\"]\n\n[duplicates]\nsource = \"counter\"\ncounter = \"duplicate_count\"\n\n[set.done]\nstatus = \"done\"\nfinished_at = { now = true }\n\n[set.failed]\nstatus = \"failed\"\nerror = \"Released with ledgerdesk\"\nfinished_at = { now = true }\n'),
('workflow_state','format = 1\nrelease_by = \"delete\"\n\n[columns]\nkey = [\"workflow_name\", \"state_key\"]\nworkflow = \"workflow_name\"\n\n[[time]]\ncolumn = \"updated_at\"\nmeans = \"updated\"\nstored_as = \"naive-utc\"\n'),
('workflow_locks','format = 1\nrelease_by = \"delete\"\n\n[columns]\nkey = [\"lock_name\"]\nholder = \"holder\"\n\n[[time]]\ncolumn = \"taken_at\"\nmeans = \"claimed\"\nstored_as = \"naive-utc\"\n\n[[time]]\ncolumn = \"expires_at\"\nmeans = \"lease\"\nstored_as = \"naive-utc\"\n\n[[state]]\nis = \"pending\"\ntest = \"always\"\n'),
('id_mappings','format = 1\nrelease_by = \"delete\"\n\n[columns]\nkey = [\"source_system\", \"target_system\", \"source_id\", \"target_id\"]\n\n[[time]]\ncolumn = \"created_at\"\nmeans = \"first-seen\"\nstored_as = \"naive-utc\"\n');
/*!40000 ALTER TABLE `ledgerdesk_ledgers` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledgerdesk_log_webhook_events`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledgerdesk_log_webhook_events` (
  `key_1` longtext DEFAULT NULL,
  `logged_at` bigint(20) DEFAULT NULL,
  `format` bigint(20) DEFAULT NULL,
  KEY `key_1` (`key_1`(100))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledgerdesk_log_webhook_events` WRITE;
/*!40000 ALTER TABLE `ledgerdesk_log_webhook_events` DISABLE KEYS */;
INSERT INTO `ledgerdesk_log_webhook_events` VALUES
(NULL,1799174502930,1),
('thrice',1799174502930,NULL),
('thrice',1799174502931,NULL),
('thrice',1799174502931,NULL),
('restored',1799174503200,NULL);
/*!40000 ALTER TABLE `ledgerdesk_log_webhook_events` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `run_ledger`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `run_ledger` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `idempotency_key` varchar(255) NOT NULL CHECK (`idempotency_key` <> ''),
  `status` varchar(16) NOT NULL DEFAULT 'pending' CHECK (`status` in ('pending','done','failed')),
  `workflow_name` varchar(255) DEFAULT NULL,
  `workflow_id` varchar(255) DEFAULT NULL,
  `execution_id` varchar(255) DEFAULT NULL,
  `claim_id` char(36) DEFAULT NULL,
  `attempts` int(11) NOT NULL DEFAULT 1,
  `duplicate_count` int(11) NOT NULL DEFAULT 0,
  `result` longtext DEFAULT NULL,
  `error` longtext DEFAULT NULL,
  `created_at` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `claimed_at` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `heartbeat_at` datetime(6) DEFAULT NULL,
  `finished_at` datetime(6) DEFAULT NULL,
  `last_duplicate_at` datetime(6) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `idempotency_key` (`idempotency_key`)
) ENGINE=InnoDB AUTO_INCREMENT=8 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `run_ledger` WRITE;
/*!40000 ALTER TABLE `run_ledger` DISABLE KEYS */;
INSERT INTO `run_ledger` VALUES
(1,'released','failed','orders',NULL,'7','c',1,2,NULL,'Released with ledgerdesk','2026-03-01 03:10:00.123456','2026-03-01 03:10:00.123456',NULL,'2027-01-05 18:41:43.256000',NULL),
(2,'marked-done','done','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01 03:10:00.123456','2026-03-01 03:10:00.123456',NULL,'2027-01-05 18:41:43.359000',NULL),
(3,'marked-failed','failed','orders',NULL,'7','c',1,2,NULL,'Released with ledgerdesk','2026-03-01 03:10:00.123456','2026-03-01 03:10:00.123456',NULL,'2027-01-05 18:41:43.410000',NULL),
(4,'forced','failed','orders',NULL,'7','c',1,2,NULL,'Released with ledgerdesk','2026-03-01 03:10:00.123456','2027-01-05 18:41:41.873000',NULL,'2027-01-05 18:41:43.307000',NULL),
(5,'left','pending','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01 03:10:00.123456','2026-03-01 03:10:00.123456',NULL,NULL,NULL),
(6,'A-1','done','orders',NULL,NULL,NULL,1,0,NULL,NULL,'2027-01-05 18:41:43.591000','2027-01-05 18:41:43.591000',NULL,'2027-01-05 18:41:43.591000',NULL),
(7,'A-2','done','orders',NULL,NULL,NULL,1,0,NULL,NULL,'2027-01-05 18:41:43.591000','2027-01-05 18:41:43.591000',NULL,'2027-01-05 18:41:43.591000',NULL);
/*!40000 ALTER TABLE `run_ledger` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `webhook_events`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `webhook_events` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `event_id` varchar(190) NOT NULL,
  `status` varchar(190) NOT NULL,
  `amount` decimal(12,2) DEFAULT NULL,
  `ratio` double DEFAULT NULL,
  `body` blob DEFAULT NULL,
  `payload` text DEFAULT NULL,
  `created_at` timestamp(6) NULL DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `event_id` (`event_id`)
) ENGINE=InnoDB AUTO_INCREMENT=8 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `webhook_events` WRITE;
/*!40000 ALTER TABLE `webhook_events` DISABLE KEYS */;
INSERT INTO `webhook_events` VALUES
(3,'restored','pending',19.90,0.1,0x00FF,'{\"order\": 90071992547409931, \"token\": \"a\\\\b\"}','2026-03-01 03:10:00.123456'),
(4,'done','done',19.90,0.1,0x00FF,'{\"order\": 90071992547409931, \"token\": \"a\\\\b\"}','2026-03-01 03:10:00.123456'),
(5,'thrice','done',NULL,NULL,NULL,NULL,'2027-01-05 18:41:43.930000');
/*!40000 ALTER TABLE `webhook_events` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'NO_AUTO_VALUE_ON_ZERO,STRICT_ALL_TABLES' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER `ledgerdesk_log_webhook_events` BEFORE INSERT ON `webhook_events`
FOR EACH ROW INSERT INTO `ledgerdesk_log_webhook_events` (key_1, logged_at) VALUES (CAST(NEW.`event_id` AS CHAR), FLOOR(UNIX_TIMESTAMP(SYSDATE(3)) * 1000)) 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
DROP TABLE IF EXISTS `workflow_locks`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `workflow_locks` (
  `lock_name` varchar(255) NOT NULL,
  `holder` varchar(255) NOT NULL,
  `taken_at` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  `expires_at` datetime(6) NOT NULL,
  PRIMARY KEY (`lock_name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `workflow_locks` WRITE;
/*!40000 ALTER TABLE `workflow_locks` DISABLE KEYS */;
/*!40000 ALTER TABLE `workflow_locks` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `workflow_state`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `workflow_state` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `workflow_name` varchar(255) NOT NULL,
  `state_key` varchar(255) NOT NULL,
  `state_value` longtext NOT NULL,
  `updated_at` datetime(6) NOT NULL DEFAULT utc_timestamp(6),
  PRIMARY KEY (`id`),
  UNIQUE KEY `workflow_name` (`workflow_name`,`state_key`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `workflow_state` WRITE;
/*!40000 ALTER TABLE `workflow_state` DISABLE KEYS */;
INSERT INTO `workflow_state` VALUES
(1,'orders','last_id','5','2027-01-05 18:41:43.500000'),
(2,'orders','seen_ids','[\"A-1\", \"A-2\"]','2026-03-01 03:10:00.123456');
/*!40000 ALTER TABLE `workflow_state` ENABLE KEYS */;
UNLOCK TABLES;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;


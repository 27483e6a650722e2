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
INSERT INTO `id_mappings` VALUES
(1,'shop','crm','s1','c1','2026-03-01 03:10:00.123456');
/*!40000 ALTER TABLE `id_mappings` ENABLE KEYS */;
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
('thrice',1799174502931,NULL);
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
) ENGINE=InnoDB AUTO_INCREMENT=6 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `run_ledger` WRITE;
/*!40000 ALTER TABLE `run_ledger` DISABLE KEYS */;
INSERT INTO `run_ledger` VALUES
(1,'released','pending','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01 03:10:00.123456','2026-03-01 03:10:00.123456',NULL,NULL,NULL),
(2,'marked-done','pending','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01 03:10:00.123456','2026-03-01 03:10:00.123456',NULL,NULL,NULL),
(3,'marked-failed','pending','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01 03:10:00.123456','2026-03-01 03:10:00.123456',NULL,NULL,NULL),
(4,'forced','pending','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01 03:10:00.123456','2027-01-05 18:41:41.873000',NULL,NULL,NULL),
(5,'left','pending','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01 03:10:00.123456','2026-03-01 03:10:00.123456',NULL,NULL,NULL);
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
(1,'deleted','pending',19.90,0.1,0x00FF,'{\"order\": 90071992547409931, \"token\": \"a\\\\b\"}','2026-03-01 03:10:00.123456'),
(2,'O\'Neil – 字','pending',19.90,0.1,0x00FF,'{\"order\": 90071992547409931, \"token\": \"a\\\\b\"}','2026-03-01 03:10:00.123456'),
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
INSERT INTO `workflow_locks` VALUES
('nightly','7','2026-03-01 03:10:00.123456','2026-03-01 03:10:00.123456');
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
(1,'orders','last_id','41','2026-03-01 03:10:00.123456'),
(2,'orders','seen_ids','[\"A-1\", \"A-2\"]','2026-03-01 03:10:00.123456'),
(3,'orders','cache:rates','{}','2026-03-01 03:10:00.123456');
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


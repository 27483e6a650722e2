PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE run_ledger (
  id INTEGER PRIMARY KEY,
  idempotency_key TEXT NOT NULL UNIQUE CHECK (idempotency_key <> ''),
  status TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'done', 'failed')),
  workflow_name TEXT,
  workflow_id TEXT,
  execution_id TEXT,
  claim_id TEXT,
  attempts INTEGER NOT NULL DEFAULT 1,
  duplicate_count INTEGER NOT NULL DEFAULT 0,
  result TEXT,
  error TEXT,
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  claimed_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  heartbeat_at TEXT,
  finished_at TEXT,
  last_duplicate_at TEXT
);
INSERT INTO run_ledger VALUES(1,'released','pending','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01T03:10:00.123Z','2026-03-01T03:10:00.123Z',NULL,NULL,NULL);
INSERT INTO run_ledger VALUES(2,'marked-done','pending','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01T03:10:00.123Z','2026-03-01T03:10:00.123Z',NULL,NULL,NULL);
INSERT INTO run_ledger VALUES(3,'marked-failed','pending','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01T03:10:00.123Z','2026-03-01T03:10:00.123Z',NULL,NULL,NULL);
INSERT INTO run_ledger VALUES(4,'forced','pending','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01T03:10:00.123Z','2027-01-05 18:41:37.324Z',NULL,NULL,NULL);
INSERT INTO run_ledger VALUES(5,'left','pending','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01T03:10:00.123Z','2026-03-01T03:10:00.123Z',NULL,NULL,NULL);
CREATE TABLE `ledgerdesk_ledgers` (
  table_name TEXT,
  definition TEXT);
INSERT INTO ledgerdesk_ledgers(rowid,table_name,definition) VALUES(1,'run_ledger',replace('format = 1\nrelease_by = "failed"\n\n[columns]\nkey = ["idempotency_key"]\nworkflow = "workflow_name"\nholder = "execution_id"\nattempts = "attempts"\nresult = "result"\nerror = "error"\n\n[[time]]\ncolumn = "created_at"\nmeans = "first-seen"\nstored_as = "zoned"\n\n[[time]]\ncolumn = "claimed_at"\nmeans = "claimed"\nstored_as = "zoned"\n\n[[time]]\ncolumn = "heartbeat_at"\nmeans = "heartbeat"\nstored_as = "zoned"\n\n[[time]]\ncolumn = "finished_at"\nmeans = "finished"\nstored_as = "zoned"\n\n[[time]]\ncolumn = "last_duplicate_at"\nmeans = "last-seen"\nstored_as = "zoned"\n\n[[state]]\nis = "done"\ncolumn = "status"\nvalues = ["done"]\n\n[[state]]\nis = "failed"\ncolumn = "status"\nvalues = ["failed"]\n\n[[state]]\nis = "pending"\ncolumn = "status"\nvalues = ["pending"]\n\n[duplicates]\nsource = "counter"\ncounter = "duplicate_count"\n\n[set.done]\nstatus = "done"\nfinished_at = { now = true }\n\n[set.failed]\nstatus = "failed"\nerror = "Released with ledgerdesk"\nfinished_at = { now = true }\n','\n',char(10)));
INSERT INTO ledgerdesk_ledgers(rowid,table_name,definition) VALUES(2,'workflow_state',replace('format = 1\nrelease_by = "delete"\n\n[columns]\nkey = ["workflow_name", "state_key"]\nworkflow = "workflow_name"\n\n[[time]]\ncolumn = "updated_at"\nmeans = "updated"\nstored_as = "zoned"\n','\n',char(10)));
INSERT INTO ledgerdesk_ledgers(rowid,table_name,definition) VALUES(3,'workflow_locks',replace('format = 1\nrelease_by = "delete"\n\n[columns]\nkey = ["lock_name"]\nholder = "holder"\n\n[[time]]\ncolumn = "taken_at"\nmeans = "claimed"\nstored_as = "zoned"\n\n[[time]]\ncolumn = "expires_at"\nmeans = "lease"\nstored_as = "zoned"\n\n[[state]]\nis = "pending"\ntest = "always"\n','\n',char(10)));
INSERT INTO ledgerdesk_ledgers(rowid,table_name,definition) VALUES(4,'id_mappings',replace('format = 1\nrelease_by = "delete"\n\n[columns]\nkey = ["source_system", "target_system", "source_id", "target_id"]\n\n[[time]]\ncolumn = "created_at"\nmeans = "first-seen"\nstored_as = "zoned"\n','\n',char(10)));
CREATE TABLE workflow_state (
  id INTEGER PRIMARY KEY,
  workflow_name TEXT NOT NULL,
  state_key TEXT NOT NULL,
  state_value TEXT NOT NULL,
  updated_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  UNIQUE (workflow_name, state_key)
);
INSERT INTO workflow_state VALUES(1,'orders','last_id','41','2026-03-01T03:10:00.123Z');
INSERT INTO workflow_state VALUES(2,'orders','seen_ids','["A-1", "A-2"]','2026-03-01T03:10:00.123Z');
INSERT INTO workflow_state VALUES(3,'orders','cache:rates','{}','2026-03-01T03:10:00.123Z');
CREATE TABLE workflow_locks (
  lock_name TEXT NOT NULL PRIMARY KEY,
  holder TEXT NOT NULL,
  taken_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  expires_at TEXT NOT NULL
);
INSERT INTO workflow_locks(rowid,lock_name,holder,taken_at,expires_at) VALUES(1,'nightly','7','2026-03-01T03:10:00.123Z','2026-03-01T03:10:00.123Z');
CREATE TABLE id_mappings (
  id INTEGER PRIMARY KEY,
  source_system TEXT NOT NULL,
  target_system TEXT NOT NULL,
  source_id TEXT NOT NULL,
  target_id TEXT NOT NULL,
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  UNIQUE (source_system, target_system, source_id),
  UNIQUE (source_system, target_system, target_id)
);
INSERT INTO id_mappings VALUES(1,'shop','crm','s1','c1','2026-03-01T03:10:00.123Z');
CREATE TABLE webhook_events (id INTEGER PRIMARY KEY AUTOINCREMENT, event_id TEXT NOT NULL UNIQUE, status TEXT NOT NULL, amount decimal(12, 2), ratio double precision, body blob, payload text, created_at TEXT);
INSERT INTO webhook_events VALUES(1,'deleted','pending',19.899999999999998578,0.10000000000000000555,X'00ff','{"order": 90071992547409931, "token": "a\\b"}','2026-03-01T03:10:00.123Z');
INSERT INTO webhook_events VALUES(2,'O''Neil – 字','pending',19.899999999999998578,0.10000000000000000555,X'00ff','{"order": 90071992547409931, "token": "a\\b"}','2026-03-01T03:10:00.123Z');
INSERT INTO webhook_events VALUES(3,'restored','pending',19.899999999999998578,0.10000000000000000555,X'00ff','{"order": 90071992547409931, "token": "a\\b"}','2026-03-01T03:10:00.123Z');
INSERT INTO webhook_events VALUES(4,'done','done',19.899999999999998578,0.10000000000000000555,X'00ff','{"order": 90071992547409931, "token": "a\\b"}','2026-03-01T03:10:00.123Z');
INSERT INTO webhook_events VALUES(5,'thrice','done',NULL,NULL,NULL,NULL,'2027-01-05 18:41:39.356Z');
CREATE TABLE `ledgerdesk_audit_webhook_events` (
  format INTEGER,
  repair_id TEXT,
  entry INTEGER,
  repaired_at TEXT,
  action TEXT,
  release_by TEXT,
  run_key TEXT,
  bare_key TEXT,
  workflow TEXT,
  reason TEXT,
  operator TEXT,
  origin TEXT,
  db_account TEXT,
  forced INTEGER,
  threshold_seconds INTEGER,
  undoes_repair TEXT,
  undoes_entry INTEGER,
  row_before TEXT,
  row_after TEXT,
  PRIMARY KEY (repair_id, entry),
  UNIQUE (undoes_repair, undoes_entry),
  UNIQUE (repaired_at, repair_id, entry));
INSERT INTO ledgerdesk_audit_webhook_events(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(1,1,'rc78f57e5010b',1,'2027-01-05T18:41:38.353Z','install-trigger',NULL,'','','','the worker died – ‘03:10’','root','ops-laptop','',0,0,NULL,NULL,NULL,'{"sql":"CREATE TABLE `ledgerdesk_log_webhook_events` (\n  key_1 TEXT,\n  logged_at INTEGER,\n  format INTEGER);\nCREATE INDEX `ledgerdesk_log_webhook_events_key` ON `ledgerdesk_log_webhook_events` (key_1);\nCREATE TRIGGER `ledgerdesk_log_webhook_events` BEFORE INSERT ON `webhook_events`\nBEGIN\n  INSERT INTO `ledgerdesk_log_webhook_events` (key_1, logged_at) VALUES (NEW.`event_id`, CAST(round((julianday(''now'') - 2440587.5) * 86400000) AS INTEGER));\nEND;\nINSERT INTO `ledgerdesk_log_webhook_events` (logged_at, format) VALUES (CAST(round((julianday(''now'') - 2440587.5) * 86400000) AS INTEGER), 1);"}');
CREATE TABLE `ledgerdesk_log_webhook_events` (
  key_1 TEXT,
  logged_at INTEGER,
  format INTEGER);
INSERT INTO ledgerdesk_log_webhook_events(rowid,key_1,logged_at,format) VALUES(1,NULL,1799174498353,1);
INSERT INTO ledgerdesk_log_webhook_events(rowid,key_1,logged_at,format) VALUES(2,'thrice',1799174498356,NULL);
INSERT INTO ledgerdesk_log_webhook_events(rowid,key_1,logged_at,format) VALUES(3,'thrice',1799174498356,NULL);
INSERT INTO ledgerdesk_log_webhook_events(rowid,key_1,logged_at,format) VALUES(4,'thrice',1799174498356,NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence(rowid,name,seq) VALUES(1,'webhook_events',7);
CREATE INDEX `ledgerdesk_ledgers_key` ON `ledgerdesk_ledgers` (table_name);
CREATE INDEX `ledgerdesk_audit_webhook_events_key` ON `ledgerdesk_audit_webhook_events` (bare_key);
CREATE INDEX `ledgerdesk_log_webhook_events_key` ON `ledgerdesk_log_webhook_events` (key_1);
CREATE TRIGGER `ledgerdesk_log_webhook_events` BEFORE INSERT ON `webhook_events`
BEGIN
  INSERT INTO `ledgerdesk_log_webhook_events` (key_1, logged_at) VALUES (NEW.`event_id`, CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER));
END;
COMMIT;

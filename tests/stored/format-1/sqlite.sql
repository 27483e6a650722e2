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
INSERT INTO run_ledger VALUES(1,'released','failed','orders',NULL,'7','c',1,2,NULL,'Released with ledgerdesk','2026-03-01T03:10:00.123Z','2026-03-01T03:10:00.123Z',NULL,'2027-01-05T18:41:38.486Z',NULL);
INSERT INTO run_ledger VALUES(2,'marked-done','done','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01T03:10:00.123Z','2026-03-01T03:10:00.123Z',NULL,'2027-01-05T18:41:38.541Z',NULL);
INSERT INTO run_ledger VALUES(3,'marked-failed','failed','orders',NULL,'7','c',1,2,NULL,'Released with ledgerdesk','2026-03-01T03:10:00.123Z','2026-03-01T03:10:00.123Z',NULL,'2027-01-05T18:41:38.568Z',NULL);
INSERT INTO run_ledger VALUES(4,'forced','failed','orders',NULL,'7','c',1,2,NULL,'Released with ledgerdesk','2026-03-01T03:10:00.123Z','2027-01-05 18:41:37.324Z',NULL,'2027-01-05T18:41:38.513Z',NULL);
INSERT INTO run_ledger VALUES(5,'left','pending','orders',NULL,'7','c',1,2,NULL,NULL,'2026-03-01T03:10:00.123Z','2026-03-01T03:10:00.123Z',NULL,NULL,NULL);
INSERT INTO run_ledger VALUES(6,'A-1','done','orders',NULL,NULL,NULL,1,0,NULL,NULL,'2027-01-05T18:41:38.643Z','2027-01-05T18:41:38.643Z',NULL,'2027-01-05T18:41:38.643Z',NULL);
INSERT INTO run_ledger VALUES(7,'A-2','done','orders',NULL,NULL,NULL,1,0,NULL,NULL,'2027-01-05T18:41:38.643Z','2027-01-05T18:41:38.643Z',NULL,'2027-01-05T18:41:38.643Z',NULL);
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
INSERT INTO workflow_state VALUES(1,'orders','last_id','5','2027-01-05T18:41:38.606Z');
INSERT INTO workflow_state VALUES(2,'orders','seen_ids','["A-1", "A-2"]','2026-03-01T03:10:00.123Z');
CREATE TABLE workflow_locks (
  lock_name TEXT NOT NULL PRIMARY KEY,
  holder TEXT NOT NULL,
  taken_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  expires_at TEXT NOT NULL
);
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
CREATE TABLE webhook_events (id INTEGER PRIMARY KEY AUTOINCREMENT, event_id TEXT NOT NULL UNIQUE, status TEXT NOT NULL, amount decimal(12, 2), ratio double precision, body blob, payload text, created_at TEXT);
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
INSERT INTO ledgerdesk_audit_webhook_events(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(2,1,'r4609eef326c5',1,'2027-01-05T18:41:38.388Z','release','delete','O''Neil – 字','O''Neil – 字','','the worker died – ‘03:10’','root','ops-laptop','',0,900,NULL,NULL,'{"amount":{"number":"19.9"},"body":{"hex":"00ff"},"created_at":"2026-03-01T03:10:00.123Z","event_id":"O''Neil – 字","id":{"number":"2"},"payload":"{\"order\": 90071992547409931, \"token\": \"a\\\\b\"}","ratio":{"number":"0.1"},"status":"pending"}',NULL);
INSERT INTO ledgerdesk_audit_webhook_events(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(3,1,'r4609eef326c5',2,'2027-01-05T18:41:38.388Z','release','delete','deleted','deleted','','the worker died – ‘03:10’','root','ops-laptop','',0,900,NULL,NULL,'{"amount":{"number":"19.9"},"body":{"hex":"00ff"},"created_at":"2026-03-01T03:10:00.123Z","event_id":"deleted","id":{"number":"1"},"payload":"{\"order\": 90071992547409931, \"token\": \"a\\\\b\"}","ratio":{"number":"0.1"},"status":"pending"}',NULL);
INSERT INTO ledgerdesk_audit_webhook_events(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(4,1,'r3b98902e25db',1,'2027-01-05T18:41:38.420Z','release','delete','restored','restored','','the worker died – ‘03:10’','root','ops-laptop','',0,900,NULL,NULL,'{"amount":{"number":"19.9"},"body":{"hex":"00ff"},"created_at":"2026-03-01T03:10:00.123Z","event_id":"restored","id":{"number":"3"},"payload":"{\"order\": 90071992547409931, \"token\": \"a\\\\b\"}","ratio":{"number":"0.1"},"status":"pending"}',NULL);
INSERT INTO ledgerdesk_audit_webhook_events(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(5,1,'r1ae491926bbc',1,'2027-01-05T18:41:38.458Z','undo',NULL,'restored','restored','','the worker died – ‘03:10’','root','ops-laptop','',0,900,'r3b98902e25db',1,NULL,'{"amount":{"number":"19.9"},"body":{"hex":"00ff"},"created_at":"2026-03-01T03:10:00.123Z","event_id":"restored","id":{"number":"3"},"payload":"{\"order\": 90071992547409931, \"token\": \"a\\\\b\"}","ratio":{"number":"0.1"},"status":"pending"}');
CREATE TABLE `ledgerdesk_log_webhook_events` (
  key_1 TEXT,
  logged_at INTEGER,
  format INTEGER);
INSERT INTO ledgerdesk_log_webhook_events(rowid,key_1,logged_at,format) VALUES(1,NULL,1799174498353,1);
INSERT INTO ledgerdesk_log_webhook_events(rowid,key_1,logged_at,format) VALUES(2,'thrice',1799174498356,NULL);
INSERT INTO ledgerdesk_log_webhook_events(rowid,key_1,logged_at,format) VALUES(3,'thrice',1799174498356,NULL);
INSERT INTO ledgerdesk_log_webhook_events(rowid,key_1,logged_at,format) VALUES(4,'thrice',1799174498356,NULL);
INSERT INTO ledgerdesk_log_webhook_events(rowid,key_1,logged_at,format) VALUES(5,'restored',1799174498458,NULL);
CREATE TABLE `ledgerdesk_audit_run_ledger` (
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
INSERT INTO ledgerdesk_audit_run_ledger(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(1,1,'r0856dcb10314',1,'2027-01-05T18:41:38.486Z','release','failed','released','released','orders','the worker died – ‘03:10’','root','ops-laptop','',0,900,NULL,NULL,'{"attempts":{"number":"1"},"claim_id":"c","claimed_at":"2026-03-01T03:10:00.123Z","created_at":"2026-03-01T03:10:00.123Z","duplicate_count":{"number":"2"},"error":null,"execution_id":"7","finished_at":null,"heartbeat_at":null,"id":{"number":"1"},"idempotency_key":"released","last_duplicate_at":null,"result":null,"status":"pending","workflow_id":null,"workflow_name":"orders"}','{"attempts":{"number":"1"},"claim_id":"c","claimed_at":"2026-03-01T03:10:00.123Z","created_at":"2026-03-01T03:10:00.123Z","duplicate_count":{"number":"2"},"error":"Released with ledgerdesk","execution_id":"7","finished_at":"2027-01-05T18:41:38.486Z","heartbeat_at":null,"id":{"number":"1"},"idempotency_key":"released","last_duplicate_at":null,"result":null,"status":"failed","workflow_id":null,"workflow_name":"orders"}');
INSERT INTO ledgerdesk_audit_run_ledger(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(2,1,'r560dbfa5027b',1,'2027-01-05T18:41:38.513Z','release','failed','forced','forced','orders','the worker died – ‘03:10’','root','ops-laptop','',1,900,NULL,NULL,'{"attempts":{"number":"1"},"claim_id":"c","claimed_at":"2027-01-05 18:41:37.324Z","created_at":"2026-03-01T03:10:00.123Z","duplicate_count":{"number":"2"},"error":null,"execution_id":"7","finished_at":null,"heartbeat_at":null,"id":{"number":"4"},"idempotency_key":"forced","last_duplicate_at":null,"result":null,"status":"pending","workflow_id":null,"workflow_name":"orders"}','{"attempts":{"number":"1"},"claim_id":"c","claimed_at":"2027-01-05 18:41:37.324Z","created_at":"2026-03-01T03:10:00.123Z","duplicate_count":{"number":"2"},"error":"Released with ledgerdesk","execution_id":"7","finished_at":"2027-01-05T18:41:38.513Z","heartbeat_at":null,"id":{"number":"4"},"idempotency_key":"forced","last_duplicate_at":null,"result":null,"status":"failed","workflow_id":null,"workflow_name":"orders"}');
INSERT INTO ledgerdesk_audit_run_ledger(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(3,1,'r11e0164a8aee',1,'2027-01-05T18:41:38.541Z','mark-done',NULL,'marked-done','marked-done','orders','the worker died – ‘03:10’','root','ops-laptop','',0,900,NULL,NULL,'{"attempts":{"number":"1"},"claim_id":"c","claimed_at":"2026-03-01T03:10:00.123Z","created_at":"2026-03-01T03:10:00.123Z","duplicate_count":{"number":"2"},"error":null,"execution_id":"7","finished_at":null,"heartbeat_at":null,"id":{"number":"2"},"idempotency_key":"marked-done","last_duplicate_at":null,"result":null,"status":"pending","workflow_id":null,"workflow_name":"orders"}','{"attempts":{"number":"1"},"claim_id":"c","claimed_at":"2026-03-01T03:10:00.123Z","created_at":"2026-03-01T03:10:00.123Z","duplicate_count":{"number":"2"},"error":null,"execution_id":"7","finished_at":"2027-01-05T18:41:38.541Z","heartbeat_at":null,"id":{"number":"2"},"idempotency_key":"marked-done","last_duplicate_at":null,"result":null,"status":"done","workflow_id":null,"workflow_name":"orders"}');
INSERT INTO ledgerdesk_audit_run_ledger(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(4,1,'rd2537009fbab',1,'2027-01-05T18:41:38.568Z','mark-failed',NULL,'marked-failed','marked-failed','orders','the worker died – ‘03:10’','root','ops-laptop','',0,900,NULL,NULL,'{"attempts":{"number":"1"},"claim_id":"c","claimed_at":"2026-03-01T03:10:00.123Z","created_at":"2026-03-01T03:10:00.123Z","duplicate_count":{"number":"2"},"error":null,"execution_id":"7","finished_at":null,"heartbeat_at":null,"id":{"number":"3"},"idempotency_key":"marked-failed","last_duplicate_at":null,"result":null,"status":"pending","workflow_id":null,"workflow_name":"orders"}','{"attempts":{"number":"1"},"claim_id":"c","claimed_at":"2026-03-01T03:10:00.123Z","created_at":"2026-03-01T03:10:00.123Z","duplicate_count":{"number":"2"},"error":"Released with ledgerdesk","execution_id":"7","finished_at":"2027-01-05T18:41:38.568Z","heartbeat_at":null,"id":{"number":"3"},"idempotency_key":"marked-failed","last_duplicate_at":null,"result":null,"status":"failed","workflow_id":null,"workflow_name":"orders"}');
INSERT INTO ledgerdesk_audit_run_ledger(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(5,1,'r33a039b2db33',1,'2027-01-05T18:41:38.643Z','import',NULL,'A-1','A-1','orders','the worker died – ‘03:10’','root','ops-laptop','',0,900,NULL,NULL,NULL,'{"attempts":{"number":"1"},"claim_id":null,"claimed_at":"2027-01-05T18:41:38.643Z","created_at":"2027-01-05T18:41:38.643Z","duplicate_count":{"number":"0"},"error":null,"execution_id":null,"finished_at":"2027-01-05T18:41:38.643Z","heartbeat_at":null,"id":{"number":"6"},"idempotency_key":"A-1","last_duplicate_at":null,"result":null,"status":"done","workflow_id":null,"workflow_name":"orders"}');
INSERT INTO ledgerdesk_audit_run_ledger(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(6,1,'r33a039b2db33',2,'2027-01-05T18:41:38.643Z','import',NULL,'A-2','A-2','orders','the worker died – ‘03:10’','root','ops-laptop','',0,900,NULL,NULL,NULL,'{"attempts":{"number":"1"},"claim_id":null,"claimed_at":"2027-01-05T18:41:38.643Z","created_at":"2027-01-05T18:41:38.643Z","duplicate_count":{"number":"0"},"error":null,"execution_id":null,"finished_at":"2027-01-05T18:41:38.643Z","heartbeat_at":null,"id":{"number":"7"},"idempotency_key":"A-2","last_duplicate_at":null,"result":null,"status":"done","workflow_id":null,"workflow_name":"orders"}');
CREATE TABLE `ledgerdesk_audit_workflow_state` (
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
INSERT INTO ledgerdesk_audit_workflow_state(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(1,1,'r89bb2d6f95af',1,'2027-01-05T18:41:38.606Z','set',NULL,'orders / last_id','last_id','orders','the worker died – ‘03:10’','root','ops-laptop','',0,900,NULL,NULL,'{"id":{"number":"1"},"state_key":"last_id","state_value":"41","updated_at":"2026-03-01T03:10:00.123Z","workflow_name":"orders"}','{"id":{"number":"1"},"state_key":"last_id","state_value":"5","updated_at":"2027-01-05T18:41:38.606Z","workflow_name":"orders"}');
INSERT INTO ledgerdesk_audit_workflow_state(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(2,1,'r94de291dcc74',1,'2027-01-05T18:41:38.679Z','remove',NULL,'orders / cache:rates','cache:rates','orders','the worker died – ‘03:10’','root','ops-laptop','',0,900,NULL,NULL,'{"id":{"number":"3"},"state_key":"cache:rates","state_value":"{}","updated_at":"2026-03-01T03:10:00.123Z","workflow_name":"orders"}',NULL);
CREATE TABLE `ledgerdesk_audit_workflow_locks` (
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
INSERT INTO ledgerdesk_audit_workflow_locks(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(1,1,'r47e6ff8356ca',1,'2027-01-05T18:41:38.717Z','release','delete','nightly','nightly','','the worker died – ‘03:10’','root','ops-laptop','',0,900,NULL,NULL,'{"expires_at":"2026-03-01T03:10:00.123Z","holder":"7","lock_name":"nightly","taken_at":"2026-03-01T03:10:00.123Z"}',NULL);
CREATE TABLE `ledgerdesk_audit_id_mappings` (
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
INSERT INTO ledgerdesk_audit_id_mappings(rowid,format,repair_id,entry,repaired_at,"action",release_by,run_key,bare_key,workflow,reason,operator,origin,db_account,forced,threshold_seconds,undoes_repair,undoes_entry,row_before,row_after) VALUES(1,1,'rdcbd7bf9273a',1,'2027-01-05T18:41:38.756Z','remove',NULL,'shop / crm / s1 / c1','c1','','the worker died – ‘03:10’','root','ops-laptop','',0,900,NULL,NULL,'{"created_at":"2026-03-01T03:10:00.123Z","id":{"number":"1"},"source_id":"s1","source_system":"shop","target_id":"c1","target_system":"crm"}',NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence(rowid,name,seq) VALUES(1,'webhook_events',7);
CREATE INDEX `ledgerdesk_ledgers_key` ON `ledgerdesk_ledgers` (table_name);
CREATE INDEX `ledgerdesk_audit_webhook_events_key` ON `ledgerdesk_audit_webhook_events` (bare_key);
CREATE INDEX `ledgerdesk_log_webhook_events_key` ON `ledgerdesk_log_webhook_events` (key_1);
CREATE TRIGGER `ledgerdesk_log_webhook_events` BEFORE INSERT ON `webhook_events`
BEGIN
  INSERT INTO `ledgerdesk_log_webhook_events` (key_1, logged_at) VALUES (NEW.`event_id`, CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER));
END;
CREATE INDEX `ledgerdesk_audit_run_ledger_key` ON `ledgerdesk_audit_run_ledger` (bare_key);
CREATE INDEX `ledgerdesk_audit_workflow_state_key` ON `ledgerdesk_audit_workflow_state` (bare_key);
CREATE INDEX `ledgerdesk_audit_workflow_locks_key` ON `ledgerdesk_audit_workflow_locks` (bare_key);
CREATE INDEX `ledgerdesk_audit_id_mappings_key` ON `ledgerdesk_audit_id_mappings` (bare_key);
COMMIT;

#include "tests/support/state_fixture.h"

namespace ledgerdesk {

void addStateTables(const Database& db)
{
    db.run(
        R"(CREATE TABLE workflow_state (id {id}, wf_name {key} NOT NULL, state_key {key} NOT NULL, state_value text, updated_at {time}, UNIQUE (wf_name, state_key));
INSERT INTO workflow_state (wf_name, state_key, state_value, updated_at) VALUES
 ('orders', 'last_id', '{"last_id": 90071992547409931, "page_size": 1.50}', {ago:40d}),
 ('orders', 'processed_ids', '["A-1", "A-2", 12345678901234567890]', {ago:40d}),
 ('orders', 'cache:rates', '{"eur": 1.10}', {ago:40d}),
 ('mail', 'cache:fresh', '{"a": 1}', {ago:1m}),
 ('mail', 'batch_buffer', '[{"to": "a"}, {"to": "b"}]', {ago:40d}),
 ('mail', 'run_7', '{"_state": {"steps_completed": ["fetch", "render"], "errors": [{"step": "send", "message": "Timeout"}]}}', {ago:40d}),
 ('mail', 'access_token', 'hunter2hunter2', {ago:2h});
CREATE TABLE workflow_locks (lock_name {key} PRIMARY KEY, holder {key}, acquired_at {time}, expires_at {time});
INSERT INTO workflow_locks VALUES ('stale', 'w1', {ago:5h}, {ago:4h}), ('held', 'w2', {ago:5h}, {ago:-1h});
CREATE TABLE id_mappings (id {id}, shop_id {key}, crm_id {key}, created_at {time});
INSERT INTO id_mappings (shop_id, crm_id, created_at) VALUES ('s1', 'c1', {ago:50d}), ('s2', 'c2', {ago:50d}), ('s2', 'c3', {ago:50d}))");
}

QString stateValue(const Database& db, const QString& key)
{
    return db.value("SELECT state_value FROM workflow_state WHERE state_key = " + db.text(key));
}

} // namespace ledgerdesk

#include "core/base/json_text.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/health/health.h"
#include "core/model/entry_values.h"
#include "core/repair/apply.h"
#include "core/repair/undo.h"
#include "core/service/opening.h"
#include "core/service/stores.h"
#include "core/workflow_data/entry_plans.h"
#include "core/workflow_data/interpret.h"
#include "core/workflow_data/read_entries.h"
#include "tests/support/property.h"
#include "tests/support/state_fixture.h"

namespace ledgerdesk {

namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

QStringList keysOf(const Entries& entries)
{
    return textsOf(entries, [](const Entry& entry) { return entry.key; });
}

class States : public OnEachEngine {
protected:
    void SetUp() override
    {
        db.createLedger();
        db.add({{"A-1", "failed"}, {"other", "done"}});
        addStateTables(db);
        Definition definition = db.definition();
        definition.integrations.cacheTtl = 1h;
        definition.integrations.entries = {{.key = "batch_*", .fullAt = 5}};
        workflowData = must(findWorkflowData(definition));
    }

    Entries find(const EntryQuery& query) const { return must(readEntries(workflowData, query, openerWith())).entries; }
    Entry entry(const QString& key) const { return find({.keys = {key}}).value(0); }
    std::unique_ptr<Store> storeOf(const QString& key) const
    {
        return makeStore(must(tableOf(workflowData, {entry(key)})));
    }
    QStringList problems() const
    {
        return textsOf(must(checkHealth(workflowData, openerWith())).findings,
                       [](const Finding& finding) { return finding.id; });
    }

    WorkflowData workflowData;
};

TEST_P(States, TellTheKindsApart)
{
    const auto says = [&](const QString& key) { return nameOf(entry(key).kind) + ": " + entry(key).remark; };
    EXPECT_THAT(says("last_id"), Mentions("cursor: at 90071992547409931, moved 40 d"));
    EXPECT_THAT(says("processed_ids"), Mentions("id-list: 3 ids"));
    EXPECT_THAT(says("cache:rates"), Mentions("cache: expired"));
    EXPECT_THAT(says("cache:fresh"), Mentions("cache: fresh"));
    EXPECT_THAT(says("batch_buffer"), Mentions("buffer: 2 of 5 items"));
    EXPECT_EQ(says("run_7"), "trace: 2 steps, 1 error");
    EXPECT_THAT(says("stale"), Mentions("lock: stuck, held by w1 for 5 h"));
    EXPECT_THAT(says("access_token") + entry("access_token").shownValue(Secrets::Masked),
                testing::Not(Mentions("hunter2")));
    EXPECT_THAT(keysOf(find({.search = "12345678901234567890"})), ElementsAre("processed_ids"));
}

TEST_P(States, AnEditKeepsItsDigitsAppliesOnlyToWhatWasSeenAndCanBeUndone)
{
    const QString original = stateValue(db, "last_id");
    const auto store = storeOf("last_id");
    EXPECT_THAT(must(planSet(*store, entry("last_id"), "90071992547409932")).notes,
                Contains(Mentions("will be skipped")));
    EXPECT_THAT(errorOf(planSet(*store, entry("last_id"), "{broken")), Mentions("not valid JSON"));
    const Plan plan = must(planSet(*store, entry("last_id"), "90071992547409930"));
    EXPECT_THAT(plan.notes, Contains(Mentions("done again")));
    const RepairResult report = must(applyPlan(*store, plan, "why"));
    EXPECT_EQ(stateValue(db, "last_id"), R"({"last_id": 90071992547409930, "page_size": 1.50})");
    must(applyPlan(*store, must(planUndo(*store, report.repair)), "why"));
    EXPECT_EQ(stateValue(db, "last_id"), original);

    db.run(R"(UPDATE workflow_state SET state_value = '{"last_id": 7}' WHERE state_key = 'last_id')");
    EXPECT_EQ(must(applyPlan(*store, plan, "why")).outcomes.first().reason, Reason::Moved);
    EXPECT_EQ(stateValue(db, "last_id"), R"({"last_id": 7})");
}

TEST_P(States, AnIdIsRemovedAndAListImportedOnce)
{
    const auto ledger = db.open();
    const Plan plan = must(planImportList(*ledger, entry("processed_ids"), {}));
    EXPECT_THAT(plan.notes, Contains(Mentions("may have failed")));
    const RepairResult report = must(applyPlan(*ledger, plan, "why"));
    EXPECT_EQ(db.status("12345678901234567890") + db.status("A-2") + db.status("A-1"), "donedonefailed");
    EXPECT_EQ(must(applyPlan(*ledger, plan, "again")).count(Outcome::Kind::Changed), 0);
    EXPECT_EQ(must(planImportList(*ledger, entry("processed_ids"), {})).changeCount(), 0);
    EXPECT_EQ(db.auditRows(), 2);
    must(applyPlan(*ledger, must(planUndo(*ledger, report.repair)), "why"));
    EXPECT_EQ(db.count("ledger"), 2);

    const auto store = storeOf("processed_ids");
    must(applyPlan(*store, must(planRemoveId(*store, entry("processed_ids"), "A-2")), "why"));
    EXPECT_EQ(stateValue(db, "processed_ids"), R"(["A-1", 12345678901234567890])");
}

TEST_P(States, ALockIsBrokenUnderTheRulesForClaims)
{
    const auto store = storeOf("held");
    const Entries locks = find({.kinds = {EntryKind::Lock}});
    EXPECT_THAT(errorOf(planRemove(*store, locks)), Mentions("broken"));
    const Plan plan = must(planBreak(*store, locks));
    EXPECT_EQ(plan.steps.first().verdict.reason, Reason::LeaseRunning);
    const RepairResult report = must(applyPlan(*store, plan, "why"));
    EXPECT_THAT(keysOf(find({.kinds = {EntryKind::Lock}})), ElementsAre("held"));

    db.run("INSERT INTO workflow_locks VALUES ('stale', 'w3', {ago:1m}, {ago:-1h})");
    EXPECT_EQ(must(planUndo(*store, report.repair)).changeCount(), 0);
}

TEST_P(States, MappingsAreFoundFromEitherSide)
{
    EXPECT_THAT(keysOf(find({.keys = {"c1"}})), ElementsAre("s1 → c1"));
    const Entries twice = find({.keys = {"s2"}});
    EXPECT_THAT(keysOf(twice), ElementsAre("s2 → c2", "s2 → c3"));
    EXPECT_TRUE(twice.value(0).alarming);
    EXPECT_FALSE(entry("s1").alarming);
}

TEST_P(States, APurgeTakesOnlyExpiredCachesAndTracesUnlessMoreIsNamed)
{
    EXPECT_THAT(keysOf(must(findPurgeable(workflowData, {.kinds = {EntryKind::Cursor}}, openerWith()))),
                ElementsAre("last_id"));
    EXPECT_THAT(keysOf(must(findPurgeable(workflowData, {.olderThan = 1s}, openerWith()))),
                UnorderedElementsAre("cache:rates", "run_7", "access_token"));
    EXPECT_THAT(must(findPurgeable(workflowData, {.olderThan = 50 * 24h}, openerWith())), testing::IsEmpty());

    const auto store = storeOf("run_7");
    const Plan plan = must(planPurge(*store, workflowData, {}));
    db.run("UPDATE workflow_state SET updated_at = {ago:1m} WHERE state_key = 'cache:rates'");
    const RepairResult report = must(applyPlan(*store, plan, "why"));
    EXPECT_EQ(db.count("workflow_state"), 6);
    must(applyPlan(*store, must(planUndo(*store, report.repair)), "why"));
    EXPECT_EQ(entry("run_7").kind, EntryKind::Trace);
}

TEST_P(States, HealthFindsSecretsLargeValuesAndDoubleMappingsUntilTheyAreGone)
{
    if (db.engine() == Engine::Mysql)
        db.run("ALTER TABLE workflow_state MODIFY state_value longtext");
    db.run("UPDATE workflow_state SET state_value = '" + QString(2'000'000, 'x') + "' WHERE state_key = 'cache:rates'");
    EXPECT_THAT(problems(), UnorderedElementsAre("clear-secrets", "large-values", "mapped-twice"));
    db.run("DELETE FROM workflow_state WHERE state_key IN ('cache:rates', 'access_token');\nDELETE FROM id_mappings "
           "WHERE crm_id = 'c3'");
    EXPECT_THAT(problems(), testing::IsEmpty());
}

TEST_P(States, WhatOnlyLooksLikeACacheOrATraceIsNotPurged)
{
    db.run(QString(R"(DELETE FROM workflow_state;
INSERT INTO workflow_state (wf_name, state_key, state_value, updated_at) VALUES
 ('w', 'last_sync', '{"last_id": 9, %1}', {ago:90d}), ('w', 'pending_batch', '{"items": [1], %1}', {ago:90d}),
 ('w', 'processed_ids', '{"ids": [1], %1}', {ago:90d}), ('w', 'cache:sync:last_id', '9', {ago:90d}), ('w', 'id_cache', '["a"]', {ago:90d}),
 ('w', 'last_run', '{%1}', {ago:90d}), ('w', 'order_7', '{"order": 7, %1}', {ago:90d}))")
               .arg(R"("_state": {"steps_completed": ["a"]})"));
    EXPECT_THAT(keysOf(must(findPurgeable(workflowData, {}, openerWith()))), ElementsAre("last_run", "order_7"));
}

TEST_P(States, ALockNeedsForceWhereverItsEndIsUnknownOrAhead)
{
    db.run("CREATE TABLE a_locks (name {key} PRIMARY KEY, value text, workflow {key}, created_at {time}, expires_at "
           "{time});\n"
           "INSERT INTO a_locks VALUES ('a', 'x', 'w', {ago:2h}, {ago:-9h});\n"
           "CREATE TABLE b_locks (name {key} PRIMARY KEY, acquired_at {time}, ttl_seconds integer);\nINSERT INTO "
           "b_locks VALUES ('b', {ago:2h}, 86400);\n"
           "CREATE TABLE c_locks (name {key} PRIMARY KEY, acquired_at {time}, valid_to {time});\nINSERT INTO c_locks "
           "VALUES ('c', {ago:2h}, {ago:-9h});\n"
           "INSERT INTO workflow_state (wf_name, state_key, state_value) VALUES ('w', 'sync_lock', 'w1')");
    workflowData = must(findWorkflowData(db.definition()));
    for (const char* name : {"a", "b", "c"})
        EXPECT_TRUE(must(planBreak(*storeOf(name), {entry(name)})).needsForce()) << name;
    EXPECT_TRUE(must(planRemove(*storeOf("sync_lock"), {entry("sync_lock")})).needsForce());
}

TEST_P(States, OnlyPlainIdsAreImported)
{
    const auto list = [](const QString& value) { return Entry{.kind = EntryKind::IdList, .value = value}; };
    const auto imported = [&](const QString& value) {
        return textsOf(must(planImportList(*db.open(), list(value), {})).steps,
                       [](const Step& step) { return step.key(); });
    };
    EXPECT_THAT(imported(R"(["o1", null, ""])"), ElementsAre("o1"));
    EXPECT_THAT(imported(R"({"o1": {"at": 1}, "o2": ["a"]})"), ElementsAre("o1", "o2"));
    EXPECT_THAT(errorOf(planImportList(*db.open(), list(R"([{"id": "o1"}])"), {})), Mentions("not plain ids"));
    EXPECT_EQ(list(R"([{"id": "o1"}])").hasSeen("o1"), std::nullopt);
}

TEST(StateValues, ACursorMayHoldASecretButAPageTokenIsNone)
{
    const auto holdsSecret = [](const QString& key, const QString& value) {
        Entry entry{.key = key, .value = value};
        interpret(entry, {}, {});
        return entry.holdsSecret;
    };
    EXPECT_TRUE(holdsSecret("last_sync", R"({"cursor": 5, "access_token": "abc"})"));
    EXPECT_FALSE(holdsSecret("last_sync", R"({"nextPageToken": "abc"})"));
    EXPECT_FALSE(holdsSecret("page_token", "abc"));
}

TEST(StateValues, RemovingAnIdLeavesValidJsonWithEveryOtherId)
{
    checkProperty(200, [] {
        QStringList ids;
        for (int count = *rc::gen::inRange(1, 6); count > 0; --count)
            ids << awkward();
        const QString gone = ids[*rc::gen::inRange<qsizetype>(0, ids.size())];
        const QString value =
            withoutItem("{\"n\": 1.10, \"ids\": [ " + textsOf(ids, quotedJson).join(" ,\n") + " ]}", gone);
        ids.removeAll(gone);
        RC_ASSERT(isJson(value) && value.contains("1.10") && itemsIn(value) == ids);
    });
}

INSTANTIATE_ON_EACH_ENGINE(States);

} // namespace

} // namespace ledgerdesk

#include "core/base/json_text.h"
#include "core/base/text.h"
#include "core/health/health.h"
#include "core/repair/undo.h"
#include "core/state/read_entries.h"
#include "core/state/state_plans.h"
#include "core/state/values.h"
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
        definition.around.cacheTtl = 1h;
        definition.around.entries = {{.key = "batch_*", .fullAt = 5}};
        memory = must(discoverMemory(definition));
    }

    Entries find(const EntryQuery& query) const { return must(readEntries(memory, query)).entries; }
    Entry entry(const QString& key) const { return find({.keys = {key}}).value(0); }
    std::unique_ptr<Store> storeOf(const QString& key) const { return makeStore(must(tableOf(memory, {entry(key)}))); }
    QStringList problems() const
    {
        return textsOf(must(checkHealth(memory, {})).findings,
                       [](const Finding& finding) { return nameOf(finding.problem); });
    }

    Memory memory;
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
    const Report report = must(applyPlan(*store, plan, "why"));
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
    const Report report = must(applyPlan(*ledger, plan, "why"));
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
    const Report report = must(applyPlan(*store, plan, "why"));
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
    EXPECT_THAT(keysOf(must(findPurgeable(memory, {.kinds = {EntryKind::Cursor}}))), ElementsAre("last_id"));
    EXPECT_THAT(keysOf(must(findPurgeable(memory, {.olderThan = 1s}))),
                UnorderedElementsAre("cache:rates", "run_7", "access_token"));
    EXPECT_THAT(must(findPurgeable(memory, {.olderThan = 50 * 24h})), testing::IsEmpty());

    const auto store = storeOf("run_7");
    const Plan plan = must(planPurge(*store, memory, {}));
    db.run("UPDATE workflow_state SET updated_at = {ago:1m} WHERE state_key = 'cache:rates'");
    const Report report = must(applyPlan(*store, plan, "why"));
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

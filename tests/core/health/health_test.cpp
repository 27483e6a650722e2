#include "core/base/text.h"
#include "core/health/health.h"
#include "core/model/mapping_edits.h"
#include "core/service/counting.h"
#include "core/service/opening.h"
#include "core/service/stuck_alarm.h"
#include "core/summary/summary_counter.h"
#include "tests/support/database.h"

#include <QCryptographicHash>

namespace ledgerdesk {

namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Each test starts from a ledger with nothing wrong, and brings in one fault.
Result<Health> healthOf(Store& store, const Summary& whole)
{
    return checkHealth(store, whole, {}, [&] { return findWorkflowData(store.ledger().definition); });
}

class HealthChecks : public OnEachEngine {
protected:
    void SetUp() override { createHealthy("{key} NOT NULL UNIQUE"); }

    void createHealthy(const QString& keyColumn, const QString& more = {})
    {
        db.run("DROP TABLE IF EXISTS ledger;\nCREATE TABLE ledger (id {id}, idempotency_key " + keyColumn +
               ", workflow_name {key}, status {key}, execution_id {key}, "
               "duplicate_count integer NOT NULL DEFAULT 0, payload text, error text, created_at {time}, updated_at "
               "{time}" +
               more + ')');
        QList<TestRun> runs;
        for (int i = 400; i > 0; --i)
            runs << TestRun{QString("ORD-%1").arg(i), i % 50 == 0 ? "failed" : "done", 20min * i,
                            i % 2 == 0 ? "orders" : "mail", i % 30 == 0 ? 1 : 0};
        db.add(runs << TestRun{"ORD-LIVE", "pending", 1min});
    }

    void addMany(int count, const QString& prefix, const TestRun& like) const
    {
        QList<TestRun> runs(count, like);
        for (int i = 0; i < count; ++i)
            runs[i].key = prefix + QString::number(i);
        db.add(runs);
    }

    /// In several slices, as a large ledger is.
    QStringList problems(const Definition& definition)
    {
        const auto store = storeFor(definition);
        SummaryCounter counter({}, 1h, {.sliceRows = 100, .tailRows = 20});
        must(counter.countAll(*store));
        findings = must(healthOf(*store, counter.summary())).findings;
        for (const Finding& finding : std::as_const(findings))
            EXPECT_FALSE(finding.message.isEmpty() || finding.evidence.isEmpty() || finding.why.isEmpty() ||
                         finding.fix.isEmpty());
        return textsOf(findings, [](const Finding& finding) { return finding.id; });
    }

    QStringList problems() { return problems(db.definition()); }
    QString evidence() const { return findings.value(0).evidence.join('\n'); }
    QStringList keysOfFinding() const
    {
        return keysOf(must(db.open()->page({.filter = findings.first().runs.value()})));
    }

    Findings findings;
};
INSTANTIATE_ON_EACH_ENGINE(HealthChecks);

TEST_P(HealthChecks, AHealthyOrEmptyLedgerHasNoFindingsAndIsNotChanged)
{
    EXPECT_THAT(problems(), IsEmpty());
    EXPECT_EQ(must(listTables(db.address)).size(), 1);
    EXPECT_EQ(db.auditRows(), 0);
    db.run("DELETE FROM ledger");
    EXPECT_THAT(problems(), IsEmpty());
}

TEST_P(HealthChecks, NoUniqueKeyListsWhatRanTwiceAndItsFixWorks)
{
    createHealthy("{key} NOT NULL");
    db.add({{"ORD-7", "done"}, {"ORD-50", "done"}}); // The second had only failed before.
    EXPECT_THAT(problems(), ElementsAre("no-unique-key"));
    EXPECT_EQ(evidence(), "ORD-7: done 2 times");
    db.run("DELETE FROM ledger WHERE id > 401");
    EXPECT_THAT(problems(), ElementsAre("no-unique-key"));
    db.run(findings.first().sql);
    EXPECT_THAT(problems(), IsEmpty());
    if (GetParam() == Engine::Mysql)
        return;
    createHealthy("{key} NOT NULL");
    db.run("CREATE UNIQUE INDEX live ON ledger (idempotency_key) WHERE status <> 'failed'");
    EXPECT_THAT(problems(), IsEmpty());
}

TEST_P(HealthChecks, StuckClaimsAndAWorkflowThatStopped)
{
    addMany(3, "ORD-S", {.age = 17min, .workflow = "mail"});
    EXPECT_THAT(problems(), ElementsAre("stuck-claims", "workflow-stopped"));
    EXPECT_THAT(evidence(), Mentions("mail: 3 stuck"));
    db.add({{"ORD-LATER", "done", 1min, "mail"}});
    EXPECT_THAT(problems(), ElementsAre("stuck-claims"));
}

TEST_P(HealthChecks, RatesAreJudgedAgainstTheWorkflowsOwnNormal)
{
    addMany(100, "OLD-F", {.status = "failed", .age = 72h, .workflow = "flaky", .duplicates = 2});
    addMany(40, "NEW-F", {.status = "failed", .age = 3h, .workflow = "flaky", .duplicates = 2});
    EXPECT_THAT(problems(), IsEmpty());
    addMany(30, "ORD-F", {.status = "failed", .age = 3h});
    EXPECT_THAT(problems(), ElementsAre("failure-rate"));
    EXPECT_THAT(evidence(), testing::AllOf(Mentions("orders: "), testing::Not(Mentions("flaky"))));
    db.run("UPDATE ledger SET status = 'done', duplicate_count = 3 WHERE idempotency_key LIKE 'ORD-F%'");
    EXPECT_THAT(problems(), ElementsAre("duplicate-rate"));
}

TEST_P(HealthChecks, KeysThatNameDeliveries)
{
    const auto give = [&](const QString& key, const QString& payload) {
        db.run("UPDATE ledger SET payload = " + db.text(payload) + " WHERE idempotency_key = " + db.text(key));
    };
    db.run(R"(UPDATE ledger SET payload = '{"limit":100}')");
    db.add({{"A-991:PAID", "done"}, {"A-991:SENT", "done"}});
    give("A-991:PAID", R"({"order_id":"A-991"})");
    give("A-991:SENT", R"({"order_id":"A-991"})");
    give("ORD-1", R"({"data":{"orderId":"B-17"},"try":1})");
    give("ORD-2", R"({"data":{"orderId":"B-17"},"try":2})"); // In another workflow.
    EXPECT_THAT(problems(), IsEmpty());
    give("ORD-3", R"({"data":{"orderId":"B-17"},"try":3})");
    give("ORD-4", R"({"amount":5,"password":"hunter2"})");
    give("ORD-6", R"({"amount":5,"password":"hunter2"})");
    EXPECT_THAT(problems(), ElementsAre("delivery-keys"));
    EXPECT_THAT(evidence(), testing::AllOf(Mentions("orderId B-17 was done under 2 keys"), Mentions("The same payload"),
                                           testing::Not(Mentions("hunter2"))));
    EXPECT_THAT(keysOfFinding(), ElementsAre("ORD-1", "ORD-3", "ORD-4", "ORD-6"));
}

TEST_P(HealthChecks, BrokenKeys)
{
    db.add({{"ORD-ANNULLED", "done"}, {"nullable-7", "done"}});
    EXPECT_THAT(problems(), IsEmpty());
    const QStringList broken{"", "undefined", "ORD-null", "ORD-[object Object]", "{{ $json.id }}", "INV-NaN"};
    for (const QString& key : broken)
        db.add({{key, "done"}});
    EXPECT_THAT(problems(), ElementsAre("broken-keys"));
    EXPECT_THAT(keysOfFinding(), testing::UnorderedElementsAreArray(broken));
}

TEST_P(HealthChecks, KeysThatDifferOnlyInCaseOrPadding)
{
    const QString unpadded = isOraclesMysql() ? "utf8mb4_0900_bin" : "utf8mb4_nopad_bin";
    createHealthy(db.pick("TEXT", "text", "varchar(190) COLLATE " + unpadded) + " NOT NULL UNIQUE");
    db.add({{"ord-9000", "done"}, {"ORD-9001 ", "done"}});
    EXPECT_THAT(problems(), IsEmpty());
    db.add({{"ord-399", "done"}, {"ORD-398 ", "done"}});
    EXPECT_THAT(problems(), ElementsAre("twin-keys"));
    EXPECT_THAT(keysOfFinding(), testing::UnorderedElementsAre("ord-399", "ORD-399", "ORD-398", "ORD-398 "));
}

TEST_P(HealthChecks, ACollationThatIgnoresCaseMattersOnlyIfTheKeysUseIt)
{
    if (GetParam() == Engine::Postgres)
        db.run("CREATE EXTENSION citext");
    createHealthy(db.pick("TEXT COLLATE NOCASE", "citext", "varchar(190)") + " NOT NULL UNIQUE");
    EXPECT_THAT(problems(), IsEmpty());
    QList<TestRun> runs;
    for (int i = 0; i < 40; ++i)
        runs << TestRun{"evt_1" +
                            QString::fromLatin1(QCryptographicHash::hash(QByteArray::number(i), QCryptographicHash::Md5)
                                                    .toBase64(QByteArray::Base64UrlEncoding))
                                .remove('-')
                                .remove('_'),
                        "done"};
    db.add(runs);
    EXPECT_THAT(problems(), ElementsAre("loose-collation"));
    if (GetParam() == Engine::Sqlite)
        return;
    db.run(findings.first().sql);
    EXPECT_THAT(problems(), IsEmpty());
}

TEST_P(HealthChecks, KeysCutAtTheColumnsLength)
{
    createHealthy("varchar(32) NOT NULL UNIQUE");
    db.add({{"0123456789ABCDEF0123456789ABCDEF", "done"}});
    EXPECT_THAT(problems(), IsEmpty());
    db.add({{"SHOP.EXAMPLE.COM:ORDERS/CREATE:1", "done"}});
    EXPECT_THAT(problems(), ElementsAre("cut-keys"));
    if (GetParam() == Engine::Sqlite)
        return;
    db.run(findings.first().sql);
    EXPECT_THAT(problems(), IsEmpty());
}

TEST_P(HealthChecks, UnknownStateWordsUntilTheyAreMapped)
{
    db.add({{"ORD-C", "cancelled"}});
    EXPECT_THAT(problems(), IsEmpty());
    db.add({{"ORD-X", "dnoe"}});
    EXPECT_THAT(problems(), ElementsAre("mapping-doubt", "unknown-states"));
    EXPECT_THAT(findings.last().evidence, ElementsAre("\"dnoe\", as in ORD-X"));
    Definition mapped = confirmed(db.open()->ledger());
    mapped.mapping->basis = Basis::Stated;
    assignWord(*mapped.mapping, "status", "dnoe", State::Other);
    EXPECT_THAT(problems(mapped), IsEmpty());
}

TEST_P(HealthChecks, TimesInTheFuture)
{
    db.run("UPDATE ledger SET updated_at = {ago:-1m} WHERE idempotency_key = 'ORD-LIVE'");
    EXPECT_THAT(problems(), IsEmpty());
    db.run("UPDATE ledger SET created_at = {ago:-2h}, updated_at = {ago:-2h} WHERE idempotency_key = 'ORD-LIVE'");
    EXPECT_THAT(problems(), ElementsAre("future-times"));
    EXPECT_THAT(evidence(), Mentions("ORD-LIVE: 1 h 59 min ahead"));
}

TEST_P(HealthChecks, AThresholdBelowWhatHealthyRunsTake)
{
    db.run("UPDATE ledger SET created_at = {ago:60m}, updated_at = {ago:50m} WHERE id < 20");
    Definition definition = db.definition();
    definition.answers.stuckAfter = 11min;
    EXPECT_THAT(problems(definition), IsEmpty());
    definition.answers.stuckAfter = 5min;
    EXPECT_THAT(problems(definition), ElementsAre("low-threshold"));
    EXPECT_THAT(findings.first().fix, Mentions("20m"));
}

TEST_P(HealthChecks, DuplicatesThatMoveTheClaimTime)
{
    db.run("UPDATE ledger SET created_at = {ago:5h}, duplicate_count = 9 WHERE idempotency_key = 'ORD-LIVE'");
    EXPECT_THAT(problems(), ElementsAre("moving-claim-time"));
    db.run("ALTER TABLE ledger DROP COLUMN created_at");
    EXPECT_THAT(problems(), ElementsAre("moving-claim-time"));
    db.run("UPDATE ledger SET duplicate_count = 0");
    EXPECT_THAT(problems(), IsEmpty());
}

TEST(HealthOfPostgres, RowLevelSecurityIsReportedToTheRolesThatItConfines)
{
    const Database db(Engine::Postgres);
    db.createLedger();
    Definition confined = db.definition();
    confined.address = db.addRole("SELECT");
    const auto problemsFor = [](const Definition& definition) {
        const auto store = storeFor(definition);
        return textsOf(must(healthOf(*store, must(countLedger(store->ledger(), {}, {})).summary)).findings,
                       [](const Finding& finding) { return finding.id; });
    };
    EXPECT_THAT(problemsFor(confined), IsEmpty());
    db.run("ALTER TABLE ledger ENABLE ROW LEVEL SECURITY");
    EXPECT_THAT(problemsFor(confined), ElementsAre("hidden-rows"));
    EXPECT_THAT(problemsFor(db.definition()), IsEmpty());
}

TEST(HealthOfPostgres, GrowthAndAMissingIndexAreNotesThatNeedNoAttention)
{
    const Database db(Engine::Postgres);
    db.run("CREATE UNLOGGED TABLE ledger AS SELECT 'K' || i AS idempotency_key, 'done' AS status, now() - i * interval "
           "'1 s' AS created_at FROM generate_series(1, 500000) i;\n"
           "ALTER TABLE ledger ADD PRIMARY KEY (idempotency_key)");
    const auto store = db.open();
    const Summary summary = must(countLedger(store->ledger(), {}, {})).summary;
    const Findings findings = must(healthOf(*store, summary)).findings;
    ASSERT_THAT(textsOf(findings, [](const Finding& finding) { return finding.id; }),
                ElementsAre("size", "missing-index"));
    EXPECT_FALSE(needsAttention(findings));
    db.run(findings.last().sql);
    EXPECT_EQ(must(healthOf(*store, summary)).findings.size(), 1);
}

TEST(StuckAlarms, CountClaimsThatShareATallyOnlyWhenTheyAreNew)
{
    StuckAlarm alarm;
    const Instant start = localNow();
    alarm.note({1}, 4, start);
    EXPECT_EQ(alarm.note({1, 2, 3, 4}, 4, start + 1h), 0);
    EXPECT_EQ(alarm.note({1}, 4, start + 2h), 0);
    EXPECT_EQ(alarm.note({1, 5}, 9, start + 3h), 5);
}

TEST(StuckAlarms, SpeakOnceForABurstAndNotOfWhatWasStuckAlready)
{
    StuckAlarm alarm;
    const Instant start = instantAt(1'800'000'000'000);
    EXPECT_EQ(alarm.note({1, 2}, 2, start), 0);
    EXPECT_EQ(alarm.note({2, 3, 4}, 3, start + 2s), 2);
    EXPECT_EQ(alarm.note({2, 3, 4, 5}, 4, start + 30s), 0);
    EXPECT_EQ(alarm.note({2, 3, 4, 5}, 4, start + 10min), 0);
    EXPECT_EQ(alarm.note({6}, 1, start + 11min), 1);
    qint64 announcements = 0;
    for (int minute = 12; minute < 45; ++minute)
        announcements += alarm.note({100 + minute}, 1, start + 1min * minute) > 0 ? 1 : 0;
    EXPECT_EQ(announcements, 1);
}

} // namespace

} // namespace ledgerdesk

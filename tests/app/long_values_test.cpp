#include "core/base/text.h"
#include "core/repair/apply.h"
#include "core/repair/plan_runs.h"
#include "core/repair/undo.h"
#include "tests/support/database.h"
#include "tests/support/program.h"
#include "tests/support/state_fixture.h"

#include <QJsonArray>
#include <QJsonObject>

namespace ledgerdesk {

namespace {

using testing::ElementsAre;

class LongValues : public OnEachEngine {
protected:
    void SetUp() override
    {
        db.createLedger();
        db.addStuck(300);
        db.run("ALTER TABLE ledger ADD payload " + db.pick("text", "text", "longtext") +
               ";\nALTER TABLE ledger ADD raw " + db.pick("blob", "bytea", "longblob") +
               ";\nUPDATE ledger SET payload = 'p', raw = 'r'");
    }

    /// Made by the server, since no statement may be that long.
    QString repeated(qint64 length) const
    {
        return db.pick("printf('%.*c', %1, 'x')", "repeat('x', %1)", "repeat('x', %1)").arg(length);
    }

    void fill(const QString& keys, qint64 length) const
    {
        db.run("UPDATE ledger SET payload = " + repeated(length) + " WHERE idempotency_key IN (" + keys + ')');
    }

    /// Past the limit, or on MariaDB past what a packet holds once it is hex.
    void makeTooLong() const
    {
        const QString bytes = db.pick("CAST(%1 AS blob)", "convert_to(%1, 'UTF8')", "%1");
        db.run("UPDATE ledger SET raw = " +
               bytes.arg(repeated(db.pick("21", "11", isOraclesMysql() ? "11" : "9").toLongLong() * 1'000'000)) +
               " WHERE idempotency_key = 'k7'");
    }

    QStringList skipped(const Filter& filter) const
    {
        const std::unique_ptr<Store> store = db.open();
        const Plan plan = must(planRepair(*store, Action::Release, filter));
        const RepairResult report = must(applyPlan(*store, plan, "why"));
        EXPECT_FALSE(report.stoppedBy) << qPrintable(report.stoppedBy.value_or(Error()).message);
        EXPECT_EQ(report.count(Outcome::Kind::Changed), plan.changeCount()) << "The preview promised otherwise";
        QStringList found;
        for (qsizetype index = 0; index < plan.steps.size(); ++index) {
            if (report.outcomes[index].kind != Outcome::Kind::Changed)
                found << plan.steps[index].key() + ": " + report.outcomes[index].why();
        }
        return found;
    }
};
INSTANTIATE_ON_EACH_ENGINE(LongValues);

TEST_P(LongValues, AmongShortOnesAreListedExportedAuditedAndRestoredWhole)
{
    constexpr qint64 length = 700'000; // More than a row's share of a page or a batch.
    fill("'k0', 'k1', 'k150', 'k299'", length);
    const auto lengthsIn = [](const QJsonArray& rows) {
        QList<qint64> lengths;
        for (const auto& row : rows) {
            if (const QString payload = row.toObject()["payload"].toString(); payload.size() > 1)
                lengths << payload.size();
        }
        return lengths;
    };
    QJsonArray listed;
    for (const auto& run : runProgram({"list", db.address.text(), "--json", "--limit", "300"}).json().array())
        listed << run.toObject()["columns"];
    EXPECT_EQ(listed.size(), 300);
    EXPECT_THAT(lengthsIn(listed), ElementsAre(length, length, length, length));

    const QString file = scratchPath("long.jsonl");
    EXPECT_EQ(runProgram({"export", db.address.text(), "--output", file}).status, 0);
    QJsonArray exported;
    for (const QString& line : readFile(file).split('\n', Qt::SkipEmptyParts))
        exported << QJsonDocument::fromJson(line.toUtf8()).object();
    EXPECT_EQ(exported.size(), 300);
    EXPECT_THAT(lengthsIn(exported), ElementsAre(length, length, length, length));

    const std::unique_ptr<Store> store = db.open();
    const RepairResult released = repairNow(*store, Action::Release, {.stuck = true});
    EXPECT_EQ(db.count("ledger"), 0);
    EXPECT_EQ(must(planUndo(*store, released.repair, {"k0", "k1"})).changeCount(), 2);
    must(applyPlan(*store, must(planUndo(*store, released.repair)), "oops"));
    EXPECT_EQ(db.count("ledger"), 300);
    EXPECT_EQ(db.count("ledger WHERE payload = " + repeated(length)), 4);
}

TEST_P(LongValues, PastTheLimitAreMarkedAndTheirRunIsLeftAlone)
{
    makeTooLong();
    const QString shown =
        runProgram({"list", db.address.text(), "--json", "--key", "k7"}).json()[0]["columns"]["raw"].toString();
    EXPECT_TRUE(shown.endsWith(cutMark())) << qPrintable(shown.right(80));
    const Ran exported = runProgram({"export", db.address.text(), "--output", scratchPath("cut.csv"), "--json"});
    EXPECT_EQ(exported.json()["cut_values"].toInt(), 1);

    EXPECT_THAT(skipped({.stuck = true}),
                ElementsAre(testing::AllOf(Mentions("k7: "), Mentions("\"raw\" is too long"))));
    EXPECT_EQ(db.value("SELECT idempotency_key FROM ledger"), "k7");
    EXPECT_EQ(db.auditRows(), 299);
}

class LongValuesInPackets : public LongValues {};
INSTANTIATE_ON(LongValuesInPackets, Engine::Mysql);

TEST_P(LongValuesInPackets, ThatCanBeReadButNotWrittenToTheAuditStopOnlyTheirOwnRun)
{
    db.run("UPDATE ledger SET payload = repeat('\"', 6000000) WHERE idempotency_key = 'k7'");
    EXPECT_THAT(skipped({.stuck = true}),
                ElementsAre(testing::AllOf(Mentions("k7: "), Mentions("max_allowed_packet"))));
    EXPECT_EQ(db.count("ledger"), 1);
}

TEST(LongLists, OfRowsThatShareAKeyKeepEachOnesValue)
{
    const Database db(Engine::Sqlite);
    db.createLedger(false);
    db.add({{"twin", "done"}, {"twin", "done"}});
    db.run("UPDATE ledger SET result = id || printf('%.*c', 9000, 'x');\n"
           "CREATE VIEW seen AS SELECT idempotency_key, status, result, created_at FROM ledger");
    const QString listed =
        runProgram({"list", db.address.text(), "--table", "seen", "--json", "--limit", "100000"}).out;
    for (const char id : {'1', '2'})
        EXPECT_TRUE(listed.contains(id + QString(9000, 'x') + '"')) << id;
}

TEST(LongState, IsListedAsTooLongAndNeverRewritten)
{
    const Database db(Engine::Sqlite);
    addStateTables(db);
    db.run(R"(UPDATE workflow_state SET state_value = '["A-1", "' || printf('%.*c', 21000000, 'x') || '"]' )"
           "WHERE state_key = 'processed_ids'");
    const auto state = [&](const QStringList& arguments) {
        return runProgram(QStringList{"state", db.address.text()} + arguments);
    };
    EXPECT_THAT(state({}).out, Mentions("too long to read whole"));
    const Ran ran = state({"remove-id", "--key", "processed_ids", "--id", "A-1", "--reason", "why", "--yes"});
    EXPECT_THAT(ran.out + ran.err, Mentions("too long"));
    EXPECT_EQ(db.count("workflow_state WHERE length(state_value) = 21000011"), 1);
}

} // namespace

} // namespace ledgerdesk

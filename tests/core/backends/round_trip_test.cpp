#include "core/backends/sql/connection.h"
#include "core/service/connection_reuse.h"
#include "tests/support/database.h"
#include "tests/support/program.h"
#include "tests/support/relay.h"

namespace ledgerdesk {
namespace {

class RoundTrips : public OnEachEngine {
protected:
    void SetUp() override
    {
        db.createLedger();
        db.addStuck(3);
    }

    Connection borrowed(Access access = Access::Read) const { return {relay.address(), access, SessionUse::Borrowed}; }

    static QString firstOf(const Result<QList<Row>>& rows) { return must(rows).first().first().text; }

    Relay relay{db.address};
};
INSTANTIATE_ON(RoundTrips, Engine::Postgres, Engine::Mysql);

TEST_P(RoundTrips, OneConnectionServesOnePieceOfWorkAfterAnother)
{
    const ConnectionReuse reuse;
    for (int piece = 0; piece < 3; ++piece)
        EXPECT_EQ(firstOf(borrowed().query("SELECT count(*) FROM ledger")), "3");
    EXPECT_EQ(relay.connections(), 1);
}

TEST_P(RoundTrips, AConnectionInATransactionIsNotLent)
{
    const ConnectionReuse reuse;
    Connection writer = borrowed(Access::Write);
    const Result<> rolledBack = writer.transaction([&]() -> Result<> {
        TRY(writer.exec("DELETE FROM ledger"));
        EXPECT_EQ(firstOf(borrowed().query("SELECT count(*) FROM ledger")), "3");
        return fail("Changed my mind");
    });
    EXPECT_EQ(errorOf(rolledBack), "Changed my mind");
    EXPECT_EQ(db.count("ledger"), 3);
}

TEST_P(RoundTrips, AReaderCannotWriteThroughWhatAWriterLeft)
{
    const ConnectionReuse reuse;
    Connection writer = borrowed(Access::Write);
    must(writer.transaction([&] { return writer.execAll({"UPDATE ledger SET status = 'failed'"}); }));
    Connection reader = borrowed();
    EXPECT_FALSE(reader.query("DELETE FROM ledger"));
    EXPECT_FALSE(reader.transaction([&] { return reader.execAll({"DELETE FROM ledger"}); }));
    EXPECT_EQ(db.count("ledger WHERE status = 'failed'"), 3);
}

TEST_P(RoundTrips, ASpareConnectionThatHasDiedIsReplacedAndNothingIsDoneTwice)
{
    const ConnectionReuse reuse;
    const auto addOne = [&] {
        Connection writer = borrowed(Access::Write);
        return writer.transaction([&] { return writer.execAll({"UPDATE ledger SET status = concat(status, '+')"}); });
    };
    must(addOne());
    relay.cutAt({}, "SELECT 1", Relay::Cut::BeforeClientHearsBack);
    must(addOne());
    EXPECT_EQ(relay.connections(), 2);
    EXPECT_EQ(db.count("ledger WHERE status = 'pending++'"), 3);
}

TEST_P(RoundTrips, WhatIsReadAheadCostsOneAndAFailureWaitsForItsTurn)
{
    Connection connection = borrowed();
    must(connection.now());
    const auto read = [&](const QString& sql) {
        return std::function<void()>([&, sql] { (void)connection.query(sql); });
    };
    const int before = relay.questions();
    {
        const std::shared_ptr<void> ahead =
            must(connection.readAhead({read("SELECT count(*) FROM ledger"), read("SELECT 7")}));
        db.run("DELETE FROM ledger");
        EXPECT_EQ(firstOf(connection.query("SELECT 7")), "7");
        EXPECT_EQ(firstOf(connection.query("SELECT count(*) FROM ledger")), "3");
        EXPECT_EQ(relay.questions(), before + 1);
    }
    EXPECT_EQ(firstOf(connection.query("SELECT count(*) FROM ledger")), "0");

    const std::shared_ptr<void> ahead = must(connection.readAhead({read("SELECT * FROM absent"), read("SELECT 8")}));
    EXPECT_THAT(errorOf(connection.query("SELECT * FROM absent")), Mentions("absent"));
    EXPECT_EQ(firstOf(connection.query("SELECT 8")), "8");
}

TEST_P(RoundTrips, ASnapshotEndsWithItsLastQuery)
{
    Connection connection = borrowed();
    must(connection.now());
    const int before = relay.questions();
    must(connection.transaction([&]() -> Result<> {
        EXPECT_EQ(firstOf(connection.query("SELECT count(*) FROM ledger")), "3");
        db.run("DELETE FROM ledger");
        connection.endSnapshotWithNext();
        EXPECT_EQ(firstOf(connection.query("SELECT count(*) FROM ledger")), "3");
        return {};
    }));
    EXPECT_EQ(firstOf(connection.query("SELECT count(*) FROM ledger")), "0");
    EXPECT_EQ(relay.questions(), before + 3);
}

TEST(RoundTripsToPostgres, StayFewForEachCommand)
{
    const Database db(Engine::Postgres);
    db.createLedger();
    db.addStuck(3);
    const auto questionsOf = [&](const QString& command, const QStringList& options = {}) {
        const Relay relay(db.address);
        const Ran ran = runProgram(QStringList{command, relay.address().text(), "--table", "ledger"} + options);
        EXPECT_EQ(ran.status, command == "check" ? 3 : 0) << qPrintable(ran.err);
        return relay.questions();
    };
    EXPECT_LE(questionsOf("summary"), 16);
    EXPECT_LE(questionsOf("list", {"--stuck"}), 14);
    EXPECT_LE(questionsOf("check"), 26);
    EXPECT_LE(questionsOf("report", {"--output", scratchPath("few.html")}), 30);
}

} // namespace
} // namespace ledgerdesk

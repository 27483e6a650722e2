#include "core/base/text.h"
#include "core/service/command_text.h"
#include "core/service/layouts.h"
#include "tests/support/database.h"
#include "tests/support/program.h"
#include "tests/support/property.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QJsonValue>

namespace ledgerdesk {
namespace {

TEST(CopiedCommands, ListTheSameRunsThroughAShell)
{
    const Database db(Engine::Sqlite);
    db.createLedger();
    db.add({{"other", "failed", 3h, "else"}, {"nobody's", "failed", 3h, ""}});
    const Ledger ledger = db.open()->ledger();
    const auto listed = [&](const Filter& filter) {
        const QString command = listCommandFor(ledger, filter, {});
        EXPECT_EQ(printable(command), command);
        const QString json =
            outputOf("bash", {"-c", "ledgerdesk() { \"$0\" \"$@\" --json; }; " + command, LEDGERDESK_PROGRAM});
        return textsOf(QJsonDocument::fromJson(json.toUtf8()).array(),
                       [](const QJsonValue& run) { return run["key"].toString(); });
    };
    EXPECT_THAT(listed({.workflow = ""}), testing::ElementsAre("nobody's"));
    db.run("UPDATE ledger SET error = CASE id WHEN 1 THEN 'Order 12 timed out' ELSE 'Retried: Order 12 timed out' END");
    EXPECT_THAT(listed({.error = QString("Order %1 out").arg(anyText)}), testing::ElementsAre("other"));
    int number = 0;
    checkProperty(25, [&] {
        const QString text = *rc::gen::element<QString>("", "-", "--yes", "\x1b[2J\n", "$(false)") + awkward() +
                             QString::number(++number);
        must(db.connection->exec(QString("INSERT INTO ledger (idempotency_key, workflow_name, status, created_at) "
                                         "VALUES (%1, %1, 'failed', '2020-01-01T00:00:00Z')")
                                     .arg(db.text(text))));
        RC_ASSERT(listed({.states = {State::Failed}, .workflow = text, .until = localNow(), .keys = {text, "other"}}) ==
                  QStringList{text});
    });
}

TEST(SavedViews, ComeBackAsTheyWereSaved)
{
    const Ledger ledger{.table = {.name = {{}, "views"}}};
    checkProperty(30, [&] {
        const SavedView view{'v' + awkward(),
                             {{State::Failed, State::Done},
                              true,
                              awkward(),
                              instantAt(1000),
                              std::nullopt,
                              {'k' + awkward(), "@x, y"},
                              awkward(),
                              AgeBand::Days,
                              awkward()},
                             24h,
                             {RunOrder::By::Column, false, awkward()}};
        must(saveViews(ledger, {view, {"all"}}));
        RC_ASSERT(viewsOf(ledger) == (QList<SavedView>{{"all"}, view}));
    });
    EXPECT_THAT(viewsOf({}), testing::IsEmpty());
}

} // namespace
} // namespace ledgerdesk

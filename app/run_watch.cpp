#include "app/context.h"
#include "app/terminal.h"
#include "core/base/lists.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/metrics.h"
#include "core/service/notifier.h"
#include "core/service/saved_ledgers.h"
#include "core/service/tunnels.h"
#include "core/service/unattended.h"
#include "core/service/watch.h"

#include <QEventLoop>
#include <QFileInfo>
#include <QJsonArray>

#include <mutex>

namespace ledgerdesk {

namespace {

/// A ledger that cannot be read is still one of them. Only a mistake on the command line is an error.
Result<QList<NamedLedger>> ledgersOf(Arguments arguments)
{
    const QStringList given =
        arguments.ledgers.isEmpty() ? listOf(savedLedgers(), &SavedLedger::path) : arguments.ledgers;
    if (given.isEmpty())
        return fail(Error::Kind::Usage, tr("No ledger is saved, so name at least one."));
    QList<NamedLedger> ledgers;
    for (const QString& text : given) {
        arguments.ledger = text;
        const Result<Definition> definition = definitionFrom(arguments);
        if (!definition && definition.error().kind == Error::Kind::Usage)
            return fail(definition.error());
        if (definition) // Whatever fails here fails again in the first round.
            (void)openTunnels(*definition, askForSsh);
        const QString wanted = definition ? labelOf(*definition) : QFileInfo(text).completeBaseName();
        QString name = wanted;
        for (int number = 2; std::ranges::contains(ledgers, name, &NamedLedger::name); ++number)
            name = QString("%1 (%2)").arg(wanted, QString::number(number));
        ledgers << NamedLedger{name, [arguments] { return definitionFrom(arguments); }};
    }
    return ledgers;
}

/// Each on a thread of its own, so that none waits for another. Meanwhile this thread answers for the keychain.
void forEachAtOnce(const QList<NamedLedger>& ledgers, const std::function<void(const NamedLedger&)>& work)
{
    QEventLoop loop;
    std::atomic<qsizetype> running = ledgers.size();
    std::vector<std::jthread> threads;
    for (const NamedLedger& ledger : ledgers) {
        threads.emplace_back([&] {
            work(ledger);
            if (--running == 0)
                QMetaObject::invokeMethod(&loop, &QEventLoop::quit, Qt::QueuedConnection);
        });
    }
    loop.exec();
}

void printChange(const Arguments& arguments, const Zone& zone, const QString& ledger, const FindingChange& change)
{
    const Finding& finding = change.finding;
    if (!arguments.json)
        return print(zone.stamp(localNow()) + "  " + printable(ledger) + "  " + change.lines().join('\n'));
    printJsonLine({{"at", zone.iso(localNow())},
                   {"ledger", ledger},
                   {"change", nameOf(change.kind)},
                   {"id", finding.id},
                   {"severity", nameOf(finding.severity)},
                   {"message", finding.message},
                   {"evidence", QJsonArray::fromStringList(finding.evidence)}});
}

} // namespace

Result<Exit> runWatch(const Arguments& arguments)
{
    const Zone zone = TRY(Zone::named(arguments.zone));
    const Duration every = TRY(spanOf("--every", arguments.every));
    if (every < 1s)
        return fail(Error::Kind::Usage, tr("--every must be at least 1s."));
    if (!arguments.notify.isEmpty())
        TRY(checkWebAddress(arguments.notify, false));
    const QList<NamedLedger> ledgers = TRY(ledgersOf(arguments));

    const Interruption interruption;
    std::mutex terminal;
    const auto complain = [&](const QString& message) {
        const std::scoped_lock lock(terminal);
        tell(message);
    };
    std::optional<Notifier> notifier;
    if (!arguments.notify.isEmpty())
        notifier.emplace(arguments.notify, complain);
    tell(counted(ledgers.size(), tr("Watching %1 ledger."), tr("Watching %1 ledgers.")));
    forEachAtOnce(ledgers, [&](const NamedLedger& ledger) {
        watchLedger(ledger, every, zone, interruption.token(), [&](const FindingChanges& changes) {
            if (notifier)
                notifier->post(chatMessage(ledger.name, changes));
            const std::scoped_lock lock(terminal);
            for (const FindingChange& change : changes)
                printChange(arguments, zone, ledger.name, change);
            (void)flushOutput(); // The posts go on, and the exit status says so.
        });
    });
    return Exit::Done;
}

Result<Exit> printMetrics(const Arguments& arguments)
{
    const QList<NamedLedger> ledgers = TRY(ledgersOf(arguments));
    std::mutex mutex;
    QMap<QString, Result<LedgerStatus>> statuses;
    forEachAtOnce(ledgers, [&](const NamedLedger& ledger) {
        const Result<LedgerStatus> status = ledger.definition().and_then(
            [](const Definition& definition) { return readStatus(definition, Counting::AllRuns, {}); });
        const std::scoped_lock lock(mutex);
        statuses.insert(ledger.name, status);
        if (!status)
            tell(tr("%1 cannot be read. %2").arg(ledger.name, status.error().message));
    });
    print(metricsText(statuses));
    return Exit::Done;
}

} // namespace ledgerdesk

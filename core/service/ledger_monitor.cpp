#include "core/service/ledger_monitor.h"

#include "core/service/unattended.h"

#include <QElapsedTimer>

namespace ledgerdesk {

LedgerMonitor::LedgerMonitor()
{
    connect(&m_timer, &QTimer::timeout, this, &LedgerMonitor::startDue);
    m_timer.start(1s);
}

void LedgerMonitor::watch(const QList<SavedLedger>& ledgers, const QString& open)
{
    std::erase_if(m_watched, [&](const auto& watched) {
        return !std::ranges::contains(ledgers, watched.first, &SavedLedger::path);
    });
    m_open = open;
    for (const SavedLedger& ledger : ledgers) {
        Watched& watched = m_watched[ledger.path];
        // Whatever is done to the open one, it is read afresh afterwards.
        if (ledger.path == open || watched.entry.ledger.definition != ledger.definition) {
            watched.jobs.drop();
            watched.entry.status.reset();
            watched.rest = QDeadlineTimer(0);
            watched.alarm = {};
        }
        watched.entry.ledger = ledger;
    }
    if (open.isEmpty()) // Otherwise that one goes first.
        startDue();
    emit changed();
}

void LedgerMonitor::refresh()
{
    for (Watched& watched : m_watched | std::views::values)
        watched.rest = QDeadlineTimer(0);
    startDue();
}

QList<WatchedLedger> LedgerMonitor::entries() const
{
    QList<WatchedLedger> entries;
    for (const Watched& watched : m_watched | std::views::values)
        entries << watched.entry;
    std::ranges::stable_sort(entries, isWorse, &WatchedLedger::status);
    return entries;
}

void LedgerMonitor::startDue()
{
    constexpr qsizetype mostAtOnce = 4;
    qsizetype busy = std::ranges::count_if(m_watched | std::views::values,
                                           [](const Watched& watched) { return watched.jobs.isBusy(); });
    for (auto& [file, watched] : m_watched) {
        if (file == m_open || !watched.rest.hasExpired() || watched.jobs.isBusy() || ++busy > mostAtOnce)
            continue;
        QElapsedTimer timer;
        timer.start();
        watched.jobs.enqueue(
            this,
            [definition = watched.entry.ledger.definition](Job& job) -> Result<LedgerStatus> {
                return readStatus(TRY(Result<Definition>(definition)), Counting::StuckClaims, job.stop());
            },
            [this, &watched, timer](const Result<LedgerStatus>& status) {
                note(watched, status, Duration(timer.elapsed()));
            });
    }
}

void LedgerMonitor::note(Watched& watched, const Result<LedgerStatus>& status, Duration took)
{
    WatchedLedger& entry = watched.entry;
    const bool wasRead = entry.status && *entry.status;
    entry.status = status;
    entry.readAt = localNow();
    if (!status && status.error().kind == Error::Kind::Password)
        watched.rest = QDeadlineTimer::Forever;
    else
        watched.rest.setRemainingTime(std::max<Duration>(1min, status ? took * 100 : 0s));

    if (!status && wasRead)
        emit lost(entry.ledger.name, status.error().message);
    if (const qint64 claims = status ? watched.alarm.note(status->stuckIds, status->total.stuck, entry.readAt) : 0;
        claims > 0)
        emit newlyStuck(entry.ledger.name, claims, status->total.stuck);
    emit changed();
    QTimer::singleShot(0, this, &LedgerMonitor::startDue);
}

} // namespace ledgerdesk

#include "core/session/stuck_watch.h"

#include "core/config/passwords.h"
#include "core/summary/count_ledger.h"
#include "core/summary/figures.h"

namespace ledgerdesk {

namespace {

Result<qint64> countStuck(const Definition& definition, const std::stop_token& stop)
{
    const Counted counted =
        TRY(countLedger(TRY(openLedger(definition, {.allWords = true, .stop = stop})), {.stuck = true}, {}, stop));
    return figuresOf(counted.summary, counted.summary.scope, {}).total.stuck;
}

} // namespace

StuckWatch::StuckWatch()
{
    connect(&m_timer, &QTimer::timeout, this, &StuckWatch::tick);
    m_timer.start(3s);
}

void StuckWatch::watch(const QList<Definition>& ledgers)
{
    QMap<QString, Watched> watched;
    for (const Definition& definition : ledgers) {
        watched[definition.file] = m_watched.value(definition.file);
        watched[definition.file].definition = definition;
    }
    m_watched = watched;
}

void StuckWatch::tick()
{
    const auto due = std::ranges::find_if(
        m_watched, [](const Watched& watched) { return !watched.failed && watched.pace.isDue(1); });
    if (m_lane.isBusy() || due == m_watched.end())
        return;
    due->pace.begin();
    due->pace.end();
    count(due->definition);
}

void StuckWatch::count(const Definition& definition)
{
    m_lane.enqueue(
        this, [definition](Job& job) { return countStuck(definition, job.stop()); },
        [this, definition](const Result<qint64>& stuck) {
            if (const auto watched = m_watched.find(definition.file); watched != m_watched.end()) {
                watched->pace.end();
                watched->failed = !stuck && stuck.error().kind != Error::Kind::Unreachable;
            }
            emit counted(definition.file, stuck);
            if (stuck || stuck.error().kind != Error::Kind::Password || !definition.address.password.isEmpty())
                return;
            recallPassword(definition.address, this, [this, retry = definition](const QString& password) mutable {
                retry.address.password = password;
                if (!password.isEmpty())
                    count(retry);
            });
        });
}

} // namespace ledgerdesk

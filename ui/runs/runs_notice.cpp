#include "ui/runs/runs_notice.h"

#include "core/base/text.h"

namespace ledgerdesk {

RunsNotice::RunsNotice(Session& session, RunList& window)
    : Banner("runsNotice"), m_session(session), m_list(window), m_jobs(session.scheduler())
{
    connect(&window, &RunList::changed, this, [this](bool restarted) {
        if (restarted || m_list.error() || m_list.order() != RunOrder() || tone() == Tone::Error)
            showUsual();
    });
    connect(&session, &Session::filterChanged, this, &RunsNotice::startOver);
    connect(&session, &Session::rowsChanged, this, &RunsNotice::startOver);
    connect(&session, &Session::zoneChanged, this, &RunsNotice::showUsual);
    connect(&session, &Session::summaryChanged, this, [this] {
        if (m_deletedKey)
            m_jobs.repeat([this] { lookInAudit(); });
    });
}

void RunsNotice::warn(const QString& message)
{
    say(Tone::Warning, message, tr("Dismiss"), [this] { showUsual(); });
}

void RunsNotice::showUsual()
{
    const auto unsort = [this] { emit usualOrderRequested(); };
    if (m_list.error() && m_list.error()->kind == Error::Kind::Refused)
        say(Tone::Warning, m_list.error()->message, tr("Newest first"), unsort);
    else if (m_list.isCutShort())
        say(Tone::Note, tr("These are the first %1 in this order.").arg(countedRuns(RunList::capacity)),
            tr("Newest first"), unsort);
    else if (m_list.error())
        say(Tone::Error, tr("These rows may be out of date. %1").arg(m_list.error()->message));
    else if (m_deletedKey)
        say(Tone::Note, aboutDeletedKey(), tr("Show the repair"),
            [this] { emit auditRequested(m_deletedKey->entry.key); });
    else if (m_list.showsExactKey())
        say(Tone::Note, tr("Showing exactly this key."), tr("Find it anywhere"),
            [this] { m_list.searchBeyondExactKey(); });
    else
        clear();
}

QString RunsNotice::aboutDeletedKey() const
{
    if (!m_deletedKey)
        return {};
    const AuditEntry& entry = m_deletedKey->entry;
    return tr("%1 was released by %2 (%3), which deleted its row. Since then: %4.")
        .arg(printable(elided(entry.key, 80)), printable(entry.repair.who),
             m_session.zone().format(entry.at, DateStyle::DayAndMonth, ClockStyle::Minutes),
             labelOf(m_deletedKey->sinceThen).toLower());
}

void RunsNotice::startOver()
{
    m_deletedKey.reset();
    showUsual();
    m_session.filter().looksForKeys() || !m_session.filter().find.isEmpty() ? lookInAudit() : m_jobs.drop();
}

void RunsNotice::lookInAudit()
{
    m_jobs.replace(
        this, [filter = m_session.filter()](Job& job) { return job.ledger().deletedKey(filter); },
        [this](const Result<std::optional<HistoryEntry>>& found) {
            const QString before = aboutDeletedKey();
            m_deletedKey = found.value_or(std::nullopt);
            if (aboutDeletedKey() != before)
                showUsual();
        });
}

} // namespace ledgerdesk

#include "ui/runs/runs_notice.h"

#include "core/base/text.h"
#include "core/repair/history.h"

namespace ledgerdesk {

RunsNotice::RunsNotice(Session& session, RunWindow& window)
    : Banner("runsNotice"), m_session(session), m_window(window), m_lane(session.ledger())
{
    connect(&window, &RunWindow::changed, this, [this](bool restarted) {
        if (restarted || m_window.error() || m_window.order() != RunOrder() || tone() == Tone::Error)
            showUsual();
    });
    connect(&session, &Session::filterChanged, this, &RunsNotice::lookInAudit);
    connect(&session, &Session::rowsChanged, this, &RunsNotice::lookInAudit);
}

void RunsNotice::warn(const QString& message)
{
    say(Tone::Warning, message, tr("Dismiss"), [this] { showUsual(); });
}

void RunsNotice::showUsual()
{
    const auto unsort = [this] { emit usualOrderRequested(); };
    if (m_window.error() && m_window.error()->kind == Error::Kind::Refused)
        say(Tone::Warning, m_window.error()->message, tr("Newest first"), unsort);
    else if (m_window.isCutShort())
        say(Tone::Note, tr("These are the first %1 in this order.").arg(countedRuns(RunWindow::capacity)),
            tr("Newest first"), unsort);
    else if (m_window.error())
        say(Tone::Error, tr("These rows may be out of date. %1").arg(m_window.error()->message));
    else if (m_deletedKey)
        say(Tone::Note,
            tr("%1 was released %2 ago by %3, which deleted its row.")
                .arg(printable(elided(m_deletedKey->key, 80)), formatAge(m_session.now() - m_deletedKey->at),
                     printable(m_deletedKey->repair.who)),
            tr("Show the repair"), [this] { emit auditRequested(m_deletedKey->key); });
    else if (m_window.showsExactKey())
        say(Tone::Note, tr("Showing exactly this key."), tr("Find keys that contain it"),
            [this] { m_window.searchInsideKeys(); });
    else
        clear();
}

void RunsNotice::lookInAudit()
{
    const Filter& filter = m_session.filter();
    m_deletedKey.reset();
    showUsual();
    if (!filter.looksForKeys())
        return m_lane.drop();
    m_lane.replace(
        this, [filter](Job& job) { return findDeletedKey(job.store(), filter); },
        [this](const Result<std::optional<AuditEntry>>& entry) {
            m_deletedKey = entry.value_or(std::nullopt);
            showUsual();
        });
}

} // namespace ledgerdesk

#include "ui/repairs/incident_card.h"

#include "core/base/discard.h"
#include "core/base/text.h"
#include "ui/kit/kit.h"

#include <QProgressBar>

namespace ledgerdesk {

IncidentCard::IncidentCard(Session& session)
    : m_jobs(session.scheduler(), Priority::Request, 3s), m_totals(newParagraph({}, Look::Plain, "sinceThenTotals")),
      m_progress(new QProgressBar), m_deliver(newButton({}, "deliver", Look::Primary)),
      m_close(newButton(tr("Close keys…"), "closeKeys")), m_report(newButton(tr("Report…"), "incidentReport"))
{
    m_progress->setTextVisible(false);
    m_progress->setAccessibleName(tr("Released keys that are done"));
    m_close->setToolTip(tr("Record that the released keys which are not done need not run"));
    setContent(this, column({row({Grow{m_totals}, m_deliver, m_close, m_report}), m_progress}, 6), {0, 2, 0, 4});
    hide();
    connect(m_deliver, &QPushButton::clicked, this, [this] {
        emit repairRequested({.action = Action::Deliver, .request = DeliverRuns{m_repair}, .reason = m_reason});
    });
    connect(m_close, &QPushButton::clicked, this,
            [this] { emit repairRequested({Action::Close, CloseKeys{m_repair}}); });
    connect(m_report, &QPushButton::clicked, this, [this] { emit reportRequested(m_repair); });
    connect(&session, &Session::rowsChanged, this, &IncidentCard::count);
    connect(&session, &Session::summaryChanged, this, [this] {
        if (isVisible())
            m_jobs.repeat([this] { count(); });
    });
}

void IncidentCard::follow(const Ledger& table, const AuditEntry& entry)
{
    if (std::exchange(m_followed, entry.repair.id) == entry.repair.id)
        return;
    hide();
    m_table = table;
    m_jobs.drop();
    m_repair = entry.canBeUndone() ? entry.repair.id : QString();
    if (entry.canBeUndone() || entry.key.isEmpty() || entry.repair.action == Action::Undo)
        return count();
    // A delivery or a closing belongs to the incident of the release before it.
    const AuditQuery query{
        .keys = {entry.key}, .withSnapshots = false, .limit = 1, .until = entry.at + 1ms, .actions = {Action::Release}};
    m_jobs.enqueue(
        this, [query, table](Job& job) { return job.on(table).audit(query); },
        [this](const Result<AuditEntries>& releases) {
            m_repair = releases.value_or(AuditEntries()).value(0).repair.id;
            count();
        });
}

void IncidentCard::count()
{
    if (m_repair.isEmpty())
        return;
    m_jobs.replace(
        this, [repair = m_repair, table = m_table](Job& job) { return job.on(table).incident(repair); },
        [this](Result<Incident> incident) {
            present(incident);
            discardInBackground(std::move(incident));
        });
}

void IncidentCard::present(const Result<Incident>& counted)
{
    const Incident incident = counted.value_or(Incident());
    const Holds holds = m_table.definition.holds;
    m_reason = incident.repair.shownReason();
    m_totals->setText(counted ? incident.describe(holds).join('\n')
                              : tr("The whole repair could not be counted. %1").arg(counted.error().message));
    const qint64 released = holds == Holds::Runs ? incident.piles.value(Action::Release).runs : 0;
    const qint64 free = incident.since.value(SinceThen::StillFree) + incident.since.value(SinceThen::Failed);
    const bool mayAct = released > 0 && m_table.definition.allowRepairs;
    m_deliver->setText((incident.delivered > 0 ? tr("Deliver %1 again…") : tr("Deliver %1…")).arg(formatCount(free)));
    m_deliver->setVisible(mayAct && free > 0 && incident.repair.releaseBy != ReleaseBy::Queued);
    m_close->setVisible(mayAct && !incident.owed.isEmpty());
    m_report->setVisible(counted && holds == Holds::Runs);
    m_progress->setVisible(released > 1 && !incident.owed.isEmpty());
    m_progress->setRange(0, static_cast<int>(released));
    m_progress->setValue(static_cast<int>(released - incident.owed.size()));
    setVisible(incident.runs() != 1 || released > 0);
}

} // namespace ledgerdesk

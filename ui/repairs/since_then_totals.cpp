#include "ui/repairs/since_then_totals.h"

#include "core/base/text.h"

namespace ledgerdesk {

SinceThenTotals::SinceThenTotals(Session& session) : m_jobs(session.scheduler(), Priority::Request, 3s)
{
    setObjectName("sinceThenTotals");
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    hide();
    connect(&session, &Session::rowsChanged, this, &SinceThenTotals::count);
    connect(&session, &Session::summaryChanged, this, [this] {
        if (isVisible())
            m_jobs.repeat([this] { count(); });
    });
}

void SinceThenTotals::follow(const Ledger& table, const AuditEntry& entry)
{
    const QString repair = entry.canBeUndone() ? entry.repair.id : QString();
    if (std::exchange(m_repair, repair) == repair)
        return;
    hide();
    m_table = table;
    m_jobs.drop();
    count();
}

void SinceThenTotals::count()
{
    if (m_repair.isEmpty())
        return;
    m_jobs.replace(
        this, [repair = m_repair, table = m_table](Job& job) { return job.on(table).totals(repair); },
        [this](const Result<QMap<SinceThen, qint64>>& counts) {
            qint64 all = 0;
            QStringList parts;
            for (const SinceThen sinceThen : counts ? counts->keys() : QList<SinceThen>()) {
                all += counts->value(sinceThen);
                parts << tr("%1: %2").arg(labelOf(sinceThen), formatCount(counts->value(sinceThen)));
            }
            setText(
                counts
                    ? tr("The whole repair, %1  ·  %2").arg(counted(all, m_table.definition.holds), parts.join("  ·  "))
                    : tr("The whole repair could not be counted. %1").arg(counts.error().message));
            setVisible(all != 1);
        });
}

} // namespace ledgerdesk

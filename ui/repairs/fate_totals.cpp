#include "ui/repairs/fate_totals.h"

#include "core/base/text.h"
#include "core/repair/history.h"

namespace ledgerdesk {

FateTotals::FateTotals(Session& session)
{
    setObjectName("fateTotals");
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    hide();
    connect(&session, &Session::rowsChanged, this, &FateTotals::count);
    connect(&session, &Session::summaryChanged, this, [this] {
        if (isVisible() && !m_lane->isBusy() && m_pace.isDue(1))
            count();
    });
}

void FateTotals::follow(const Ledger& table, const AuditEntry& entry)
{
    const QString repair = entry.canBeUndone() ? entry.repair.id : QString();
    if (std::exchange(m_repair, repair) == repair)
        return;
    hide();
    if (!m_lane || m_table != table.table.name || m_holds != table.definition.holds)
        m_lane = std::make_unique<Lane>(table);
    m_table = table.table.name;
    m_holds = table.definition.holds;
    m_lane->drop();
    count();
}

void FateTotals::count()
{
    if (m_repair.isEmpty())
        return;
    m_pace.begin();
    m_lane->replace(
        this, [repair = m_repair](Job& job) { return countFates(job.store(), repair); },
        [this](const Result<QMap<Fate, qint64>>& fates) {
            m_pace.end();
            qint64 all = 0;
            QStringList parts;
            for (const Fate fate : fates ? fates->keys() : QList<Fate>()) {
                all += fates->value(fate);
                parts << tr("%1: %2").arg(labelOf(fate), formatCount(fates->value(fate)));
            }
            setText(fates ? tr("The whole repair, %1  ·  %2").arg(counted(all, m_holds), parts.join("  ·  "))
                          : tr("The whole repair could not be counted. %1").arg(fates.error().message));
            setVisible(all != 1);
        });
}

} // namespace ledgerdesk

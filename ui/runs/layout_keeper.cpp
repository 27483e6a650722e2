#include "ui/runs/layout_keeper.h"

#include "core/service/saving.h"

#include <QSplitter>

namespace ledgerdesk {

LayoutKeeper::LayoutKeeper(const Ledger& ledger, RunColumns& columns, const QList<QSplitter*>& splitters)
    : m_ledger(ledger), m_columns(columns), m_splitters(splitters)
{
    waitForSaves();
    const Layout layout = layoutOf(ledger);
    columns.restore(layout.columns);
    m_changed.setSingleShot(true);
    m_changed.setInterval(1s);
    for (qsizetype index = 0; index < splitters.size(); ++index) {
        splitters[index]->restoreState(layout.splitters.value(index));
        QObject::connect(splitters[index], &QSplitter::splitterMoved, &m_changed, qOverload<>(&QTimer::start));
    }
    QObject::connect(&columns, &RunColumns::changed, &m_changed, qOverload<>(&QTimer::start));
    QObject::connect(&m_changed, &QTimer::timeout, &m_changed, [this] { save(); });
}

LayoutKeeper::~LayoutKeeper()
{
    if (m_changed.isActive())
        save();
    waitForSaves();
}

void LayoutKeeper::save() const
{
    Layout layout{m_columns.places()};
    for (const QSplitter* splitter : m_splitters)
        layout.splitters << splitter->saveState();
    saveInBackground([ledger = m_ledger, layout] { saveLayout(ledger, layout); });
}

} // namespace ledgerdesk

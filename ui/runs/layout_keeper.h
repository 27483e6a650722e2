#pragma once

#include "ui/runs/run_columns.h"

#include <QTimer>

class QSplitter;

namespace ledgerdesk {

/// Restores a ledger's columns and splitters, and saves them soon after they change.
class LayoutKeeper {
public:
    LayoutKeeper(const Ledger& ledger, RunColumns& columns, const QList<QSplitter*>& splitters);
    ~LayoutKeeper();
    Q_DISABLE_COPY_MOVE(LayoutKeeper)

private:
    void save() const;

    const Ledger& m_ledger;
    const RunColumns& m_columns;
    QList<QSplitter*> m_splitters;
    QTimer m_changed;
};

} // namespace ledgerdesk

#pragma once

#include "core/service/ledger_monitor.h"
#include "core/service/saved_ledgers.h"

#include <QFrame>

class QListWidget;

namespace ledgerdesk {

/// The saved ledgers, the demo and whatever else is open, each with its environment's colour and its stuck count.
class Sidebar : public QFrame {
    Q_OBJECT
public:
    explicit Sidebar(LedgerMonitor& monitor);

    /// Reads the saved ledgers again, and marks this one as open.
    void showOpen(const Definition& definition);
    /// The same, with none open.
    void showAll();
    void setStuck(const Definition& definition, const Result<qint64>& stuck);

signals:
    void picked(const ledgerdesk::Result<ledgerdesk::Definition>& definition);
    void allPicked();
    void otherRequested();
    void failed(const QString& message);

private:
    void rebuild();
    void showCounts();
    void pick(int row);
    void offerMenu(const QPoint& point);

    QListWidget* m_list;
    LedgerMonitor& m_monitor;
    QList<SavedLedger> m_entries;
    QList<Definition> m_unsaved; ///< Opened since the program started.
    QString m_open;
    QHash<QString, Result<qint64>> m_stuck;
};

} // namespace ledgerdesk

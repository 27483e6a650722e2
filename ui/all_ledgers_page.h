#pragma once

#include "core/service/ledger_monitor.h"

#include <QWidget>

class QLabel;

namespace ledgerdesk {

class ListView;
class StatusModel;

/// Every saved ledger on a line, the worst first.
class AllLedgersPage : public QWidget {
    Q_OBJECT

public:
    AllLedgersPage(LedgerMonitor& monitor, QWidget* parent);

signals:
    void picked(const QString& file);

private:
    void showStatuses();

    LedgerMonitor& m_monitor;
    QLabel* m_verdict;
    StatusModel* m_model;
    ListView* m_table;
};

} // namespace ledgerdesk

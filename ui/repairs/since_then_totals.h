#pragma once

#include "core/service/session.h"

#include <QLabel>

namespace ledgerdesk {

/// What has become of all the keys of one repair, kept fresh. It is hidden for a repair of one key.
class SinceThenTotals : public QLabel {
public:
    explicit SinceThenTotals(Session& session);

    void follow(const Ledger& table, const AuditEntry& entry);

private:
    void count();

    JobQueue m_jobs;
    Ledger m_table;
    QString m_repair;
};

} // namespace ledgerdesk

#pragma once

#include "core/session/session.h"

#include <QLabel>

namespace ledgerdesk {

/// What has become of all the keys of one repair, kept fresh. It is hidden for a repair of one key.
class FateTotals : public QLabel {
public:
    explicit FateTotals(Session& session);

    void follow(const Ledger& table, const AuditEntry& entry);

private:
    void count();

    std::unique_ptr<Lane> m_lane;
    TableName m_table;
    Holds m_holds = Holds::Runs;
    QString m_repair;
    Pace m_pace{0.02, 3s};
};

} // namespace ledgerdesk

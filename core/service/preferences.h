#pragma once

#include <QString>

namespace ledgerdesk {

/// What the window remembers between runs. Never a password.
struct Preferences {
    static constexpr int format = 1;

    QString lastLedger; ///< A ledger file; empty for the demo.
    QString zone = QStringLiteral("local");
    QString appearance;
    QByteArray geometry;

    static Preferences load();
    void save() const;
};

} // namespace ledgerdesk

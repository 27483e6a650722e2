#pragma once

#include "core/session/lane.h"
#include "core/session/pace.h"

#include <QTimer>

namespace ledgerdesk {

/// Counts the stuck claims of ledgers that are not open, one at a time and seldom. One that fails is left alone, so
/// that a stale password cannot lock an account.
class StuckWatch : public QObject {
    Q_OBJECT
public:
    StuckWatch();

    /// By their files.
    void watch(const QList<Definition>& ledgers);

signals:
    void counted(const QString& file, const ledgerdesk::Result<qint64>& stuck);

private:
    struct Watched {
        Definition definition;
        Pace pace{0.005, 5min};
        bool failed = false;
    };
    void tick();
    void count(const Definition& definition);

    QMap<QString, Watched> m_watched;
    Lane m_lane;
    QTimer m_timer;
};

} // namespace ledgerdesk

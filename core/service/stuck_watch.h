#pragma once

#include "core/service/scheduler.h"

#include <QDeadlineTimer>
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
        QDeadlineTimer rest;
        bool failed = false;
    };
    void tick();
    void count(const Definition& definition);

    QMap<QString, Watched> m_watched;
    JobQueue m_jobs;
    QTimer m_timer;
};

} // namespace ledgerdesk

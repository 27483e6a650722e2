#pragma once

#include "core/base/result.h"
#include "core/model/finding_change.h"

#include <condition_variable>
#include <thread>

namespace ledgerdesk {

/// JSON with a `text`, in which nothing that a ledger holds can be a mention, a link or markup.
QByteArray chatMessage(const QString& ledger, const FindingChanges& changes);

/// Posts messages to a webhook in their order, on a thread of its own, and tries each until it is accepted.
class Notifier {
public:
    /// `complain` is called on that thread. The URL is a secret, and is in no complaint.
    Notifier(QString url, std::function<void(const QString&)> complain);
    /// What is waiting gets one more try.
    ~Notifier();
    Q_DISABLE_COPY_MOVE(Notifier)

    void post(const QByteArray& message);

    /// Past this many, the oldest that are waiting are dropped.
    static constexpr qsizetype mostWaiting = 1000;

private:
    void work(const std::stop_token& stop);

    QString m_url;
    std::function<void(const QString&)> m_complain;
    std::mutex m_mutex;
    std::condition_variable_any m_arrived;
    QByteArrayList m_waiting; ///< The first may be on its way.
    std::jthread m_thread;
};

} // namespace ledgerdesk

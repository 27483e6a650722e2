#pragma once

#include "core/service/run_list.h"
#include "ui/kit/banner.h"

namespace ledgerdesk {

/// Says what the table of runs does not show by itself: an error, a cut-off order, or a key that a release deleted.
class RunsNotice : public Banner {
    Q_OBJECT

public:
    RunsNotice(Session& session, RunList& window);

    /// Stays until it is dismissed, or the filter changes.
    void warn(const QString& message);

signals:
    void usualOrderRequested();
    void auditRequested(const QString& search);

private:
    void showUsual();
    void startOver();
    void lookInAudit();
    QString aboutDeletedKey() const;

    Session& m_session;
    RunList& m_list;
    JobQueue m_jobs;
    std::optional<HistoryEntry> m_deletedKey; ///< A release that deleted a key that is being searched for.
};

} // namespace ledgerdesk

#pragma once

#include "core/repair/history.h"
#include "core/session/run_window.h"
#include "ui/kit/banner.h"

namespace ledgerdesk {

/// Says what the table of runs does not show by itself: an error, a cut-off order, or a key that a release deleted.
class RunsNotice : public Banner {
    Q_OBJECT

public:
    RunsNotice(Session& session, RunWindow& window);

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
    RunWindow& m_window;
    Lane m_lane;
    Pace m_pace{0.01, 2s};
    std::optional<HistoryEntry> m_deletedKey; ///< A release that deleted a key that is being searched for.
};

} // namespace ledgerdesk

#pragma once

#include "core/service/session.h"
#include <QWidget>

namespace ledgerdesk {

class TimeChart;

/// The two charts above the table of runs. A drag on either sets the range.
class RunCharts : public QWidget {
    Q_OBJECT

public:
    RunCharts(Session& session, QWidget* parent);

private:
    void showView();

    Session& m_session;
    TimeChart* m_runs;
    TimeChart* m_rate;
};

} // namespace ledgerdesk

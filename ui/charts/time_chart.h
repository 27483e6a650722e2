#pragma once

#include "core/model/chart_data.h"

#include <QFrame>

class QLabel;
class QMenu;

namespace ledgerdesk {

/// A titled chart over time. Hovering shows a bucket's figures, and dragging picks a range.
/// Qt Charts is deprecated, so its use is kept to this one file.
class TimeChart : public QFrame {
    Q_OBJECT

public:
    TimeChart(ChartData::Kind kind, const char* name);

    void setData(const ChartData& shown);
    /// Until there are other figures.
    void clear();
    /// The area in which time runs from `from` to `to`, in this widget's coordinates.
    QRect plotArea() const;

signals:
    void rangePicked(ledgerdesk::Instant from, ledgerdesk::Instant to);
    void bucketClicked(ledgerdesk::Instant from, ledgerdesk::Instant to);

private:
    class Plot;

    QMenu* newMenu();
    void savePicture();

    QLabel* m_caption;
    QWidget* m_place = nullptr;
    Plot* m_plot = nullptr; ///< Made once the chart has been shown.
    ChartData m_data;
};

} // namespace ledgerdesk

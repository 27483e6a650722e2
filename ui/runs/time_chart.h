#pragma once

#include "core/summary/figures.h"

#include <QFrame>

class QLabel;

namespace ledgerdesk {

/// A titled chart over time. Hovering shows a bucket's figures, and dragging picks a range.
/// Qt Charts is deprecated, so its use is kept to this one file.
class TimeChart : public QFrame {
    Q_OBJECT
public:
    enum class Kind { RunsByState, DuplicateRate };

    struct Data {
        QList<Bucket> buckets;
        BucketUnit unit = BucketUnit::Day;
        Instant from;
        Instant to;
        Zone zone;
        QString emptyText; ///< Shown if there is nothing to draw.

        bool operator==(const Data&) const = default;
    };

    TimeChart(Kind kind, const QString& title, const char* name);

    void setData(const Data& shown, const QString& caption);
    /// The area in which time runs from `from` to `to`, in this widget's coordinates.
    QRect plotArea() const;

signals:
    void rangePicked(ledgerdesk::Instant from, ledgerdesk::Instant to);

private:
    class Plot;
    QLabel* m_caption;
    QWidget* m_place = nullptr;
    Plot* m_plot = nullptr; ///< Made once the chart has been shown.
    Data m_data;
};

} // namespace ledgerdesk

#pragma once

#include "core/model/chart_data.h"
#include "ui/kit/theme.h"

#include <QImage>

class QPainter;

namespace ledgerdesk {

// What a chart looks like, whether Qt Charts or a page gives it its axes.

/// Where a chart's values lie.
struct Scale {
    const ChartData& chart;
    QRectF area;
    double top = chart.top();

    double x(Instant instant) const;
    double y(double value) const { return area.bottom() - area.height() * value / top; }
    QPointF point(const Bucket& bucket) const;
};

void paintBars(QPainter& painter, const Scale& scale, const Theme& colours);
/// With their legend.
void paintRunTimes(QPainter& painter, const Scale& scale, const Theme& colours);
void paintSpikes(QPainter& painter, const Scale& scale, const Theme& colours);

/// The whole chart, with its title, legend and axes, in the painter's font. Needs no widget, so any thread may call it.
void paintChart(QPainter& painter, const QRectF& bounds, const ChartData& chart, const Theme& colours);
/// The same on white, at twice the resolution.
QImage chartPicture(const ChartData& chart, const QSize& size = {860, 240});
QByteArray chartPng(const ChartData& chart);

} // namespace ledgerdesk

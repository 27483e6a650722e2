#include "ui/charts/chart_painting.h"

#include "core/base/text.h"
#include "ui/charts/chart_labels.h"

#include <QBuffer>
#include <QPainter>

#include <ranges>

namespace ledgerdesk {

namespace {

struct Layer {
    QString label;
    QColor colour;
    qint64 count = 0;
};

/// From the bottom of a bar upwards.
QList<Layer> layersOf(const Counts& counts, const Theme& colours)
{
    QList<Layer> layers;
    for (const State state : {State::Done, State::Other, State::Queued, State::Failed, State::Pending})
        layers << Layer{labelOf(state), colours.of(state),
                        counts.of(state) - (state == State::Pending ? counts.stuck : 0)};
    return layers << Layer{tr("Stuck"), colours.stuck, counts.stuck};
}

/// Those that the chart has any of, from the top down.
QList<Layer> layersOf(const ChartData& chart, const Theme& colours)
{
    QList<Layer> layers = layersOf(Counts(), colours);
    for (const Bucket& bucket : chart.buckets) {
        const QList<Layer> own = layersOf(bucket.counts, colours);
        for (const auto& [sum, layer] : std::views::zip(layers, own))
            sum.count += layer.count;
    }
    layers.removeIf([](const Layer& layer) { return layer.count == 0; });
    std::ranges::reverse(layers);
    return layers;
}

/// From the right.
void paintLegend(QPainter& painter, const QRectF& line, const QList<Layer>& layers)
{
    double right = line.right();
    for (const Layer& layer : layers) {
        const double width = QFontMetricsF(painter.font(), painter.device()).horizontalAdvance(layer.label);
        painter.drawText(QRectF(right - width, line.top(), width + 2, line.height()), Qt::AlignVCenter, layer.label);
        painter.fillRect(QRectF(right - width - 12, line.center().y() - 4, 8, 8), layer.colour);
        right -= width + 26;
    }
}

// Piece by piece, since a long antialiased polyline takes tens of milliseconds.
void paintLine(QPainter& painter, const QPolygonF& line, const QColor& colour)
{
    painter.setPen(QPen(colour, line.size() == 1 ? 6 : 1.6, Qt::SolidLine, Qt::RoundCap));
    if (line.size() == 1)
        painter.drawPoints(line);
    for (const auto& [from, to] : std::views::pairwise(line))
        painter.drawLine(from, to);
}

void paintRate(QPainter& painter, const Scale& scale, const Theme& colours)
{
    QPolygonF line;
    for (const Bucket& bucket : scale.chart.buckets)
        line << scale.point(bucket);
    QColor fill = colours.duplicate;
    fill.setAlpha(36);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawPolygon(QPolygonF(line) << QPointF(line.last().x(), scale.area.bottom())
                                        << QPointF(line.first().x(), scale.area.bottom()));
    paintLine(painter, line, colours.duplicate);
}

} // namespace

double Scale::x(Instant instant) const
{
    return area.left() + area.width() * static_cast<double>((instant - chart.from).count()) /
                             static_cast<double>((chart.to - chart.from).count());
}

QPointF Scale::point(const Bucket& bucket) const
{
    return {(x(bucket.start) + x(bucket.end)) / 2, y(chart.valueOf(bucket))};
}

void paintBars(QPainter& painter, const Scale& scale, const Theme& colours)
{
    for (const Bucket& bucket : scale.chart.buckets) {
        const int left = qRound(scale.x(bucket.start));
        const int room = std::max(qRound(scale.x(bucket.end)) - left, 1);
        const int gap = room < 4 ? 0 : std::max(room / 5, 1);
        int top = qRound(scale.area.bottom());
        for (const Layer& layer : layersOf(bucket.counts, colours)) {
            if (layer.count == 0)
                continue;
            // One failure among thousands still gets a line of pixels.
            const int thickness =
                std::max(qRound(scale.area.height() * static_cast<double>(layer.count) / scale.top), 1);
            top -= thickness;
            painter.fillRect(left + gap / 2, top, room - gap, thickness, layer.colour);
        }
    }
}

void paintRunTimes(QPainter& painter, const Scale& scale, const Theme& colours)
{
    QList<Layer> legend;
    for (const PercentileLine& percentile : percentileLines(colours)) {
        QPolygonF line;
        for (const Bucket& bucket : scale.chart.buckets)
            line << QPointF(scale.point(bucket).x(), scale.y(inSeconds((*bucket.took).*percentile.figure)));
        paintLine(painter, line, percentile.colour);
        legend << Layer{percentile.label, percentile.colour};
    }
    painter.setPen(colours.muted);
    const double height = QFontMetricsF(painter.font(), painter.device()).height();
    paintLegend(painter, {scale.area.left(), scale.area.top() - height / 2, scale.area.width() - 2, height}, legend);
}

void paintSpikes(QPainter& painter, const Scale& scale, const Theme& colours)
{
    const QFontMetricsF metrics(painter.font(), painter.device());
    QRectF previous;
    for (const Bucket& spike : scale.chart.spikes) {
        const QPointF point = scale.point(spike);
        painter.setPen(QPen(colours.stuck, 2));
        painter.setBrush(colours.card);
        painter.drawEllipse(point, 4, 4);
        const QString label = formatPercent(*spike.counts.duplicateRate());
        QRectF place(point + QPointF(8, -metrics.height() / 2),
                     QSizeF(metrics.horizontalAdvance(label) + 2, metrics.height()));
        if (place.right() > scale.area.right())
            place.moveRight(point.x() - 8);
        if (!place.intersects(previous))
            painter.drawText(previous = place, Qt::AlignCenter, label);
    }
}

void paintChart(QPainter& painter, const QRectF& bounds, const ChartData& chart, const Theme& colours)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    const QFont plain = painter.font();
    const double lineHeight = QFontMetricsF(plain, painter.device()).height();
    const QRectF heading(bounds.topLeft(), QSizeF(bounds.width(), lineHeight));
    QFont bold = plain;
    bold.setWeight(QFont::DemiBold);
    painter.setFont(bold);
    painter.setPen(colours.text);
    QRectF title;
    painter.drawText(heading, Qt::AlignVCenter, chart.title(), &title);
    painter.setFont(plain);
    painter.setPen(colours.muted);
    if (chart.buckets.isEmpty()) {
        painter.drawText(heading.adjusted(title.width() + 10, 0, 0, 0), Qt::AlignVCenter, chart.emptyText);
        return painter.restore();
    }
    painter.drawText(heading.adjusted(title.width() + 10, 0, 0, 0), Qt::AlignVCenter, chart.caption);

    const bool ofRuns = chart.kind == ChartData::Kind::RunsByState;
    if (ofRuns)
        paintLegend(painter, heading, layersOf(chart, colours));
    const Scale scale{chart, bounds.adjusted(lineHeight * 3.4, lineHeight * 1.8, 0, -lineHeight * 1.4)};
    for (const Tick& tick : valueTicks(chart)) {
        const double y = scale.y(tick.value);
        painter.fillRect(QRectF(scale.area.left(), y, scale.area.width(), 0.7), colours.border);
        painter.drawText(QRectF(bounds.left(), y - lineHeight / 2, scale.area.left() - bounds.left() - 6, lineHeight),
                         Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, tick.label);
    }
    for (const Tick& tick : timeTicks(chart.from, chart.to, chart.zone, static_cast<int>(scale.area.width() / 80))) {
        const double x = scale.x(instantAt(qRound64(tick.value * 1000)));
        painter.fillRect(QRectF(x, scale.area.bottom(), 0.7, 3), colours.control);
        painter.drawText(QRectF(x - 40, scale.area.bottom() + 4, 80, lineHeight), Qt::AlignCenter, tick.label);
    }
    if (chart.kind == ChartData::Kind::RunTime)
        paintRunTimes(painter, scale, colours);
    else
        ofRuns ? paintBars(painter, scale, colours) : paintRate(painter, scale, colours);
    paintSpikes(painter, scale, colours);
    painter.restore();
}

QImage chartPicture(const ChartData& chart, const QSize& size)
{
    QImage picture(size * 2, QImage::Format_RGB32);
    picture.fill(lightTheme().card);
    QPainter painter(&picture);
    painter.scale(2, 2);
    painter.setFont(paperFont(13));
    paintChart(painter, QRectF({}, size).adjusted(8, 8, -12, -6), chart, lightTheme());
    return picture;
}

QByteArray chartPng(const ChartData& chart)
{
    QByteArray png;
    QBuffer buffer(&png);
    chartPicture(chart).save(&buffer, "PNG");
    return png;
}

} // namespace ledgerdesk

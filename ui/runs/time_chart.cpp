#include "ui/runs/time_chart.h"

#include "core/base/text.h"
#include "ui/kit/kit.h"
#include "ui/kit/lazy_widget.h"
#include "ui/kit/theme.h"
#include "ui/runs/chart_labels.h"

#include <QAbstractSeries>
#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QMouseEvent>
#include <QPainter>
#include <QResizeEvent>
#include <QToolTip>

namespace ledgerdesk {

namespace {

/// From the bottom of a bar upwards.
constexpr std::array stacking{State::Done, State::Other, State::Queued, State::Failed, State::Pending, State::Pending};
constexpr size_t stuckLayer = stacking.size() - 1;

qint64 countIn(size_t layer, const Counts& counts)
{
    if (layer == stuckLayer)
        return counts.stuck;
    return counts.of(stacking.at(layer)) - (stacking.at(layer) == State::Pending ? counts.stuck : 0);
}

double xOf(Instant instant)
{
    return static_cast<double>(millis(instant)) / 1000;
}

void setTicks(QCategoryAxis* axis, double low, double high, const QList<Tick>& ticks)
{
    for (const QString& label : axis->categoriesLabels())
        axis->remove(label);
    axis->setStartValue(low - 1);
    axis->setRange(low, high);
    for (const Tick& tick : ticks)
        axis->append(tick.label, tick.value);
}

} // namespace

class TimeChart::Plot : public QChartView {
public:
    Plot(Kind kind, TimeChart* owner) : m_kind(kind), m_owner(owner)
    {
        setFrameShape(QFrame::NoFrame);
        setStyleSheet("QGraphicsView { background: transparent }");
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        setFocusPolicy(Qt::NoFocus);
        setRenderHint(QPainter::Antialiasing);
        viewport()->setCursor(Qt::CrossCursor);
        chart()->legend()->hide();
        chart()->setBackgroundVisible(false);
        chart()->setMargins({0, 4, 4, 0});
        chart()->layout()->setContentsMargins(0, 0, 0, 0);
        chart()->addAxis(m_x, Qt::AlignBottom);
        chart()->addAxis(m_y, Qt::AlignLeft);
        for (QCategoryAxis* axis : {m_x, m_y}) {
            axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
            axis->setLineVisible(false);
            axis->setTruncateLabels(false);
        }
        m_x->setGridLineVisible(false);
        add(m_area);
        add(m_line);
        m_area->setPen(Qt::NoPen);
    }

    void setData(const Data& shown)
    {
        if (shown == m_data)
            return;
        m_data = shown;
        redraw();
    }

protected:
    void changeEvent(QEvent* event) override
    {
        QChartView::changeEvent(event);
        if (event->type() == QEvent::StyleChange && m_line->chart())
            redraw();
    }

    // The scene has no tooltips of its own, and would hide ours when the pointer rests.
    bool viewportEvent(QEvent* event) override
    {
        return event->type() == QEvent::ToolTip || QChartView::viewportEvent(event);
    }

    void resizeEvent(QResizeEvent* event) override
    {
        QChartView::resizeEvent(event);
        redraw();
    }

    void mousePressEvent(QMouseEvent* event) override
    {
        if (event->button() == Qt::LeftButton && !m_empty)
            m_pressedAt = event->position().x();
    }

    void mouseMoveEvent(QMouseEvent* event) override
    {
        m_pointerAt = event->position().x();
        viewport()->update();
        const auto bucket = std::ranges::find(m_data.buckets, bucketAt(*m_pointerAt).start, &Bucket::start);
        if (m_pressedAt || m_empty || bucket == m_data.buckets.end())
            return QToolTip::hideText();
        QToolTip::showText(event->globalPosition().toPoint(), describeBucket(*bucket, m_data.unit, m_data.zone), this);
    }

    void mouseReleaseEvent(QMouseEvent* event) override
    {
        m_pointerAt = event->position().x();
        const bool dragged = m_pressedAt && std::abs(*m_pressedAt - *m_pointerAt) > 4;
        const Bucket range = pointedRange();
        m_pressedAt.reset();
        viewport()->update();
        if (dragged)
            emit m_owner->rangePicked(range.start, range.end);
    }

    void leaveEvent(QEvent* /*event*/) override
    {
        m_pointerAt.reset();
        viewport()->update();
    }

    void drawForeground(QPainter* painter, const QRectF& /*exposed*/) override
    {
        if (m_empty) {
            painter->setPen(theme().muted);
            return painter->drawText(sceneRect().adjusted(16, 0, -16, -8), Qt::AlignCenter | Qt::TextWordWrap,
                                     m_data.emptyText);
        }
        if (m_kind == Kind::RunsByState)
            paintBars(*painter);
        if (!m_pointerAt)
            return;
        const QRectF area = chart()->plotArea();
        const Bucket range = pointedRange();
        QColor tint = theme().accent;
        tint.setAlpha(m_pressedAt ? 60 : 30);
        painter->fillRect(
            QRectF(QPointF(pixel(range.start), area.top()), QPointF(pixel(range.end), area.bottom())) & area, tint);
    }

private:
    void add(QAbstractSeries* series)
    {
        chart()->addSeries(series);
        series->attachAxis(m_x);
        series->attachAxis(m_y);
    }

    Bucket bucketAt(double x) const
    {
        const QRectF area = chart()->plotArea();
        const double share = std::clamp((x - area.left()) / std::max(area.width(), 1.0), 0.0, 0.99999);
        return bucketAround(m_data.from + std::chrono::duration_cast<Duration>((m_data.to - m_data.from) * share),
                            m_data.unit, m_data.zone);
    }

    /// The buckets from where the button went down to where the pointer is.
    Bucket pointedRange() const
    {
        const double pressed = m_pressedAt.value_or(*m_pointerAt);
        return {bucketAt(std::min(pressed, *m_pointerAt)).start, bucketAt(std::max(pressed, *m_pointerAt)).end};
    }

    double pixel(Instant instant) const
    {
        const QRectF area = chart()->plotArea();
        return area.left() + area.width() * (xOf(instant) - m_x->min()) / (m_x->max() - m_x->min());
    }

    // Onto the chart's axes directly. A bar series cannot sit on a time axis, and an area series takes 50 ms to fill.
    void paintBars(QPainter& painter) const
    {
        const QRectF area = chart()->plotArea();
        for (const Bucket& bucket : m_data.buckets) {
            const int left = qRound(pixel(bucket.start));
            const int room = std::max(qRound(pixel(bucket.end)) - left, 1);
            const int gap = room < 4 ? 0 : std::max(room / 5, 1);
            int top = qRound(area.bottom());
            for (size_t layer = 0; layer < stacking.size(); ++layer) {
                const auto count = static_cast<double>(countIn(layer, bucket.counts));
                // One failure among thousands still gets a line of pixels.
                const int thickness = count > 0 ? std::max(qRound(area.height() * count / m_y->max()), 1) : 0;
                top -= thickness;
                painter.fillRect(left + gap / 2, top, room - gap, thickness,
                                 layer == stuckLayer ? theme().stuck : theme().of(stacking.at(layer)));
            }
        }
    }

    double measureBars()
    {
        qint64 tallest = 0;
        for (const Bucket& bucket : m_data.buckets)
            tallest = std::max(tallest, bucket.counts.rows() - bucket.counts.of(State::Duplicate));
        m_empty = m_data.buckets.isEmpty();
        return static_cast<double>(tallest);
    }

    double drawRate()
    {
        QList<QPointF> points;
        double highest = 0;
        for (const Bucket& bucket : m_data.buckets) {
            if (const std::optional<double> rate = bucket.counts.duplicateRate()) {
                points << QPointF((xOf(bucket.start) + xOf(bucket.end)) / 2, *rate * 100);
                highest = std::max(highest, *rate * 100);
            }
        }
        QColor fill = theme().duplicate;
        fill.setAlpha(36);
        m_area->upperSeries()->replace(points);
        m_area->setBrush(fill);
        m_line->replace(points);
        m_line->setPen(QPen(theme().duplicate, 2, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
        m_line->setPointsVisible(points.size() < 3);
        m_line->setMarkerSize(3);
        m_empty = points.isEmpty();
        return highest;
    }

    void redraw()
    {
        const double highest = m_kind == Kind::RunsByState ? measureBars() : drawRate();
        chart()->setVisible(!m_empty);
        viewport()->update();
        if (m_empty)
            return;
        const double top = std::max(highest * 1.12, 1.0);
        setTicks(m_y, 0, top, valueTicks(top, m_kind == Kind::DuplicateRate));
        setTicks(m_x, xOf(m_data.from), xOf(m_data.to),
                 timeTicks(m_data.from, m_data.to, m_data.zone, std::max(width() / 90, 2)));
        QFont small = font();
        small.setPointSizeF(font().pointSizeF() * 0.85);
        for (QCategoryAxis* axis : {m_x, m_y}) {
            axis->setLabelsFont(small);
            axis->setLabelsColor(theme().muted);
            axis->setGridLineColor(theme().line);
        }
    }

    Kind m_kind;
    TimeChart* m_owner;
    Data m_data;
    QCategoryAxis* m_x = new QCategoryAxis;
    QCategoryAxis* m_y = new QCategoryAxis;
    QAreaSeries* m_area = new QAreaSeries(new QLineSeries(this));
    QLineSeries* m_line = new QLineSeries;
    std::optional<double> m_pressedAt;
    std::optional<double> m_pointerAt;
    bool m_empty = true;
};

TimeChart::TimeChart(Kind kind, const QString& title, const char* name)
    : m_caption(newLabel({}, Look::Muted, "caption"))
{
    setObjectName(name);
    setAccessibleName(title);
    setLook(this, Look::Card);
    m_caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_place = new LazyWidget(
        [this, kind] {
            m_plot = new Plot(kind, this);
            m_plot->setData(m_data);
            return m_plot;
        },
        LazyWidget::Build::Soon);
    m_place->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_place->setMinimumHeight(90);
    setContent(this, column({row({newLabel(title, Look::Heading), Grow{m_caption}}), Grow{m_place}}, 2), {12, 9, 8, 2});
}

void TimeChart::setData(const Data& shown, const QString& caption)
{
    m_caption->setText(caption);
    m_data = shown;
    if (m_plot)
        m_plot->setData(shown);
}

QRect TimeChart::plotArea() const
{
    return m_plot ? m_plot->chart()->plotArea().toRect().translated(m_place->pos()) : QRect();
}

} // namespace ledgerdesk

#include "ui/charts/time_chart.h"

#include "core/base/whole_file.h"
#include "ui/charts/chart_labels.h"
#include "ui/charts/chart_painting.h"
#include "ui/kit/caption.h"
#include "ui/kit/kit.h"
#include "ui/kit/lazy_widget.h"
#include "ui/kit/theme.h"

#include <QAbstractSeries>
#include <QApplication>
#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChartView>
#include <QClipboard>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QResizeEvent>
#include <QToolTip>

namespace ledgerdesk {

namespace {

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
    explicit Plot(TimeChart* owner) : m_owner(owner)
    {
        setFrameShape(QFrame::NoFrame);
        setStyleSheet("QGraphicsView { background: transparent }");
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        setFocusPolicy(Qt::NoFocus);
        setContextMenuPolicy(Qt::NoContextMenu); // Which leaves it to the card.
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

    void setData(const ChartData& shown)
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
        if (!m_pressedAt)
            return;
        const bool dragged = std::abs(*m_pressedAt - *m_pointerAt) > 4;
        const Bucket range = pointedRange();
        m_pressedAt.reset();
        viewport()->update();
        if (dragged)
            emit m_owner->rangePicked(range.start, range.end);
        else
            emit m_owner->bucketClicked(range.start, range.end);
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
        // Onto the chart's axes directly. A bar series cannot sit on a time axis, and an area series takes 50 ms to
        // fill.
        const QRectF area = chart()->plotArea();
        const Scale scale{m_data, area};
        if (m_data.kind == ChartData::Kind::RunsByState)
            paintBars(*painter, scale, theme());
        painter->setFont(m_y->labelsFont());
        if (m_data.kind == ChartData::Kind::RunTime)
            paintRunTimes(*painter, scale, theme());
        paintSpikes(*painter, scale, theme());
        if (!m_pointerAt)
            return;
        const Bucket range = pointedRange();
        QColor tint = theme().accent;
        tint.setAlpha(m_pressedAt ? 60 : 30);
        painter->fillRect(
            QRectF(QPointF(scale.x(range.start), area.top()), QPointF(scale.x(range.end), area.bottom())) & area, tint);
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

    void drawRate()
    {
        QList<QPointF> points;
        for (const Bucket& bucket : m_data.buckets)
            points << QPointF((xOf(bucket.start) + xOf(bucket.end)) / 2, m_data.valueOf(bucket));
        QColor fill = theme().duplicate;
        fill.setAlpha(36);
        m_area->upperSeries()->replace(points);
        m_area->setBrush(fill);
        m_line->replace(points);
        m_line->setPen(QPen(theme().duplicate, 2, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
        m_line->setPointsVisible(points.size() < 3);
        m_line->setMarkerSize(3);
    }

    void redraw()
    {
        if (m_data.kind == ChartData::Kind::DuplicateRate)
            drawRate();
        m_empty = m_data.buckets.isEmpty();
        chart()->setVisible(!m_empty);
        viewport()->update();
        if (m_empty)
            return;
        setTicks(m_y, 0, m_data.top(), valueTicks(m_data));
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

    TimeChart* m_owner;
    ChartData m_data;
    QCategoryAxis* m_x = new QCategoryAxis;
    QCategoryAxis* m_y = new QCategoryAxis;
    QAreaSeries* m_area = new QAreaSeries(new QLineSeries(this));
    QLineSeries* m_line = new QLineSeries;
    std::optional<double> m_pressedAt;
    std::optional<double> m_pointerAt;
    bool m_empty = true;
};

TimeChart::TimeChart(ChartData::Kind kind, const char* name)
    : m_caption(newCaption("caption")), m_data{.kind = kind, .emptyText = tr("Counting…")}
{
    setObjectName(name);
    setAccessibleName(m_data.title());
    setLook(this, Look::Card);

    m_place = new LazyWidget(
        [this](QWidget*) {
            m_plot = new Plot(this);
            m_plot->setData(m_data);
            return m_plot;
        },
        LazyWidget::Build::Soon);
    m_place->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_place->setMinimumHeight(90);
    QPushButton* more = newButton(QChar(0x22ef), "chartMenu", Look::Quiet);
    more->setAccessibleName(tr("Copy or save the chart %1").arg(m_data.title()));
    more->setToolTip(tr("Copy or save"));
    more->setFixedHeight(fontMetrics().height() + 4);
    setContent(this, column({row({newLabel(m_data.title(), Look::Heading), Grow{m_caption}, more}), Grow{m_place}}, 2),
               {12, 7, 8, 2});

    setContextMenuPolicy(Qt::CustomContextMenu);
    connect(this, &QWidget::customContextMenuRequested, this,
            [this](const QPoint& point) { newMenu()->popup(mapToGlobal(point)); });
    connect(more, &QPushButton::clicked, this,
            [this, more] { newMenu()->popup(more->mapToGlobal(more->rect().bottomLeft())); });
}

QMenu* TimeChart::newMenu()
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Copy as a &picture"), this,
                    [this] { QApplication::clipboard()->setImage(chartPicture(m_data)); });
    menu->addAction(tr("&Save as a picture…"), this, &TimeChart::savePicture);
    menu->addAction(tr("Copy its &figures"), this, [this] { copyTable(m_data.asTable()); });
    return menu;
}

void TimeChart::savePicture()
{
    askWhereToSave(this, m_data.title() + ".png", tr("Pictures (*.png)"), [this](const QString& path) {
        if (const Result<> saved = WholeFile::save(path, chartPng(m_data)); !saved)
            QToolTip::showText(mapToGlobal(rect().center()), asToolTip(saved.error().message), this);
    });
}

void TimeChart::setData(const ChartData& shown)
{
    m_caption->setText(shown.caption);
    m_data = shown;
    if (m_plot)
        m_plot->setData(shown);
}

void TimeChart::clear()
{
    setData({.kind = m_data.kind, .emptyText = tr("Counting…")});
}

QRect TimeChart::plotArea() const
{
    return m_plot ? m_plot->chart()->plotArea().toRect().translated(m_place->pos()) : QRect();
}

} // namespace ledgerdesk

#include "ui/kit/glyph.h"

#include "ui/kit/theme.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmap>

namespace ledgerdesk {

namespace {

/// Draws on a square of 16 by 16.
void drawGlyph(QPainter& painter, Glyph glyph)
{
    const Theme& colours = theme();
    const auto stroke = [&](const QColor& colour, double width) {
        painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.setBrush(Qt::NoBrush);
    };
    const auto lines = [&](const QPolygonF& points) { painter.drawPolyline(points); };
    switch (glyph) {
    case Glyph::Stuck:
        stroke(colours.stuck, 2);
        painter.setBrush(colours.stuck);
        painter.drawPolygon(QPolygonF({{8, 2.5}, {14, 13}, {2, 13}}));
        stroke(colours.card, 1.6);
        lines({{8, 6}, {8, 9}});
        return painter.drawPoint(QPointF(8, 11.6));
    case Glyph::Pending:
        stroke(colours.pending, 1.6);
        painter.drawEllipse(QPointF(8, 8), 5.4, 5.4);
        return lines({{8, 5}, {8, 8}, {10.2, 9.3}});
    case Glyph::Done: stroke(colours.done, 2); return lines({{3, 8.5}, {6.5, 12}, {13, 4.5}});
    case Glyph::Failed:
        stroke(colours.failed, 2);
        lines({{4, 4}, {12, 12}});
        return lines({{12, 4}, {4, 12}});
    case Glyph::Queued: stroke(colours.queued, 1.6); return painter.drawEllipse(QPointF(8, 8), 4.5, 4.5);
    case Glyph::Other:
        stroke(colours.queued, 1.6);
        return painter.drawPolygon(QPolygonF({{8, 3}, {13, 8}, {8, 13}, {3, 8}}));
    case Glyph::Duplicate:
        stroke(colours.duplicate, 1.5);
        painter.drawRoundedRect(QRectF(2.5, 5.5, 8, 8), 1.5, 1.5);
        return lines({{5.5, 2.5}, {13.5, 2.5}, {13.5, 10.5}});
    case Glyph::Locked:
    case Glyph::Unlocked:
        stroke(glyph == Glyph::Locked ? colours.muted : colours.stuck, 1.6);
        painter.drawArc(QRectF(glyph == Glyph::Locked ? 5 : 9, 2, 6, 9), 0, 180 * 16);
        painter.setBrush(painter.pen().color());
        return painter.drawRoundedRect(QRectF(3.8, 7.5, 8.4, 6), 1, 1);
    case Glyph::Search:
        stroke(colours.muted, 1.5);
        painter.drawEllipse(QPointF(7, 7), 4.2, 4.2);
        return lines({{10.3, 10.3}, {13.5, 13.5}});
    }
}

class GlyphEngine : public QIconEngine {
public:
    explicit GlyphEngine(Glyph glyph) : m_glyph(glyph) {}
    QIconEngine* clone() const override { return new GlyphEngine(m_glyph); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode /*mode*/, QIcon::State /*state*/) override
    {
        const double side = std::min(rect.width(), rect.height());
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(QRectF(rect).center() - QPointF(side / 2, side / 2));
        painter->scale(side / 16, side / 16);
        drawGlyph(*painter, m_glyph);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap image(size);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        paint(&painter, image.rect(), mode, state);
        return image;
    }

private:
    Glyph m_glyph;
};

} // namespace

Glyph glyphOf(State state, bool stuck)
{
    using enum Glyph;
    return stuck ? Stuck : std::array{Pending, Done, Failed, Queued, Other, Duplicate}.at(static_cast<size_t>(state));
}

QIcon iconOf(Glyph glyph)
{
    return QIcon(new GlyphEngine(glyph));
}

} // namespace ledgerdesk

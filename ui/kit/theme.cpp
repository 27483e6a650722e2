#include "ui/kit/theme.h"

#include "core/base/whole_file.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <QPalette>
#include <QPixmap>
#include <QStyle>

namespace ledgerdesk {

namespace {

Theme darkTheme()
{
    return {"#15181d", "#101216", "#1d2128", "#272c35", "#252a32", "#2f3540", "#414957",
            "#e6e9ee", "#9aa4b3", "#646e7d", "#72a7ff", "#22344f", "#3f3113", "#45201f",
            "#f5b942", "#6b8fff", "#52cfa8", "#ee5f72", "#8d97a6", "#ab8ff2"};
}

Theme& current()
{
    static Theme chosen = lightTheme();
    return chosen;
}

QPalette paletteOf(const Theme& colours)
{
    QPalette palette(colours.card, colours.window);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                                           QPalette::HighlightedText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, colours.faint);
    }
    palette.setColor(QPalette::Base, colours.card);
    palette.setColor(QPalette::ToolTipBase, colours.card);
    palette.setColor(QPalette::AlternateBase, colours.window);
    palette.setColor(QPalette::Highlight, colours.selection);
    palette.setColor(QPalette::PlaceholderText, colours.muted);
    palette.setColor(QPalette::Link, colours.accent);
    return palette;
}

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

QColor Theme::of(State state) const
{
    return std::array{pending, done, failed, queued, faint, duplicate}.at(static_cast<size_t>(state));
}

QColor Theme::of(Environment environment) const
{
    return std::array{faint, failed, stuck, done}.at(static_cast<size_t>(environment));
}

QColor Theme::of(Severity severity) const
{
    return std::array{failed, stuck, pending}.at(static_cast<size_t>(severity));
}

Theme lightTheme()
{
    return {"#f6f7f9", "#eceff3", "#ffffff", "#f0f3f7", "#eef0f3", "#dce0e6", "#c5cbd4",
            "#1a1f27", "#5a6473", "#98a1ae", "#1f5fd1", "#e2ecfd", "#fdf0d5", "#fde4e1",
            "#ad6400", "#2456cf", "#35a27f", "#9f1b3c", "#7b8594", "#7c56d6"};
}

QString styleSheetOf(const QString& resource, const Theme& colours)
{
    QString sheet = resourceText(resource);
    const std::initializer_list<std::pair<const char*, QColor>> named{
        {"@window", colours.window},   {"@sidebar", colours.sidebar}, {"@card", colours.card},
        {"@hover", colours.hover},     {"@line", colours.line},       {"@border", colours.border},
        {"@control", colours.control}, {"@text", colours.text},       {"@muted", colours.muted},
        {"@faint", colours.faint},     {"@accent", colours.accent},   {"@selection", colours.selection},
        {"@warning", colours.warning}, {"@danger", colours.danger},   {"@stuck", colours.stuck},
        {"@failed", colours.failed},   {"@pending", colours.pending}};
    for (const auto& [name, colour] : named)
        sheet.replace(name, colour.name());
    return sheet;
}

QFont paperFont(int pixels, QFont::Weight weight)
{
    QFont font(QStringList{"Inter", "DejaVu Sans"});
    font.setPixelSize(pixels);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferNoHinting);
    // Shaping swaps in hyphens and colons that a PDF cannot be searched for.
    font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

QFont shapedFor(const QString& text, QFont font)
{
    constexpr char16_t firstCombiningMark = 0x300;
    const auto needsShaping = [](QChar c) {
        return c.unicode() >= firstCombiningMark && (c.isMark() || c.joiningType() != QChar::Joining_None);
    };
    if (std::ranges::any_of(text, needsShaping))
        font.setStyleStrategy(QFont::PreferDefault);
    return font;
}

const Theme& theme()
{
    return current();
}

void applyTheme(Appearance appearance, bool desktopIsDark)
{
    current() = appearance == Appearance::Dark || (appearance == Appearance::System && desktopIsDark) ? darkTheme()
                                                                                                      : lightTheme();
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle("Fusion");
        QFont font = QApplication::font();
        font.setFamilies(QStringList{"Inter"} + font.families());
        font.setPointSizeF(std::max(font.pointSizeF(), 9.5));
        QApplication::setFont(font);
    }
    QApplication::setPalette(paletteOf(theme()));
    qApp->setStyleSheet(styleSheetOf(":/style.qss", theme()));
}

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

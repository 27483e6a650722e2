#include "ui/kit/theme.h"

#include "core/base/whole_file.h"

#include <QApplication>
#include <QPalette>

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
        {"@failed", colours.failed},   {"@pending", colours.pending}, {"@done", colours.done}};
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

} // namespace ledgerdesk

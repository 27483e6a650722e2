#include "core/base/lists.h"
#include "core/base/text.h"
#include "ui/charts/chart_painting.h"
#include "ui/kit/paragraph.h"
#include "ui/report/column_widths.h"
#include "ui/report/pages.h"

#include <QBuffer>
#include <QPageLayout>
#include <QPageSize>
#include <QPainter>
#include <QPdfWriter>
#include <QTextLayout>
#include <QTextLine>
#include <QTextOption>

#include <ranges>

namespace ledgerdesk {

namespace {

/// Lays blocks down A4 pages, in 96ths of an inch. Text is drawn as text, so none of it can be markup.
class Typesetter {
public:
    /// `pageCount` is for the footers, and comes from an earlier pass.
    Typesetter(const Document& document, QIODevice& out, int pageCount)
        : m_document(document), m_pdf(&out), m_pageCount(pageCount)
    {
        m_pdf.setTitle(document.title);
        m_pdf.setCreator("ledgerdesk");
        m_pdf.setResolution(96);
        m_pdf.setPageLayout(
            {QPageSize(QPageSize::A4), QPageLayout::Portrait, {18, 16, 18, 12}, QPageLayout::Millimeter});
        m_width = m_pdf.width();
        m_bottom = m_pdf.height() - 34;
        m_painter.begin(&m_pdf);
        m_painter.setRenderHint(QPainter::Antialiasing);
    }

    /// Returns the number of pages.
    int setAll()
    {
        put({m_document.title, paperFont(26, QFont::DemiBold), m_colours.text}, 2);
        put({m_document.subtitle, paperFont(13), m_colours.muted}, 16);
        for (const auto& [place, block] : std::views::enumerate(m_document.blocks)) {
            if (std::holds_alternative<Heading>(block))
                makeRoom(heightKeptTogether(place));
            std::visit([this](const auto& part) { set(part); }, block);
        }
        setFooter();
        m_painter.end();
        return m_page;
    }

private:
    struct Text {
        QString words;
        QFont font;
        QColor colour;
        Qt::Alignment alignment = Qt::AlignLeft;
    };

    Text body(const QString& words) const { return {words, paperFont(11), m_colours.text}; }
    Text muted(const QString& words) const { return {words, paperFont(11), m_colours.muted}; }

    /// Returns its height, and draws it if given a place.
    double flow(const Text& text, double width, std::optional<QPointF> at = {})
    {
        QTextLayout layout(QString(text.words).replace('\n', QChar::LineSeparator), shapedFor(text.words, text.font),
                           &m_pdf);
        QTextOption option(text.alignment);
        option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        option.setTextDirection(Qt::LeftToRight);
        option.setUseDesignMetrics(true);
        layout.setTextOption(option);
        double height = 0;
        layout.beginLayout();
        for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
            line.setLineWidth(width);
            line.setPosition({0, height});
            height += std::max(line.height(), text.font.pixelSize() * 1.35);
        }
        layout.endLayout();
        if (at) {
            m_painter.setPen(text.colour);
            layout.draw(&m_painter, *at);
        }
        return height;
    }

    void put(const Text& text, double spaceAfter, double indent = 0)
    {
        m_y += flow(text, m_width - indent, QPointF(indent, m_y)) + spaceAfter;
    }

    /// Returns whether that took a new page.
    bool makeRoom(double height)
    {
        if (m_y + height <= m_bottom || m_y == 0)
            return false;
        setFooter();
        m_pdf.newPage();
        ++m_page;
        m_y = 0;
        return true;
    }

    void setFooter()
    {
        const QPointF at(0, m_pdf.height() - 14);
        flow({elided(m_document.title, 50) + " · " + m_document.subtitle, paperFont(9), m_colours.muted}, m_width, at);
        flow({tr("Page %1 of %2").arg(m_page).arg(m_pageCount), paperFont(9), m_colours.muted, Qt::AlignRight}, m_width,
             at);
    }

    /// Of a heading, any remarks after it, and the start of what they lead up to.
    double heightKeptTogether(qsizetype heading)
    {
        double height = 42;
        for (const Block& block : m_document.blocks.sliced(heading + 1)) {
            if (const auto* remark = std::get_if<Remark>(&block)) {
                height += flow(muted(remark->text), m_width) + 6;
                continue;
            }
            if (const auto* grid = std::get_if<Grid>(&block))
                return height + heightFrom(rowHeights(*grid, widthsOf(*grid)), 0);
            if (const auto* finding = std::get_if<Finding>(&block))
                return height + heightOf(partsOf(*finding)) + 4;
            return height + (std::holds_alternative<Heading>(block) ? 0 : 130);
        }
        return height;
    }

    void set(const Heading& heading)
    {
        m_y += m_y > 0 ? 16 : 0;
        put({heading.text, paperFont(15, QFont::DemiBold), m_colours.text}, 4);
    }

    void set(const Remark& remark)
    {
        makeRoom(flow(muted(remark.text), m_width));
        put(muted(remark.text), 6);
    }

    void set(const Conclusion& conclusion)
    {
        constexpr double padding = 12;
        const QList<Text> parts = QList{Text{conclusion.text, paperFont(16, QFont::DemiBold), m_colours.text}} +
                                  listOf(conclusion.details, [this](const QString& line) { return body(line); });
        double height = padding * 2 - 3;
        for (const Text& part : parts)
            height += flow(part, m_width - padding * 2) + 3;
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(conclusion.alarming ? m_colours.warning : m_colours.window);
        m_painter.drawRoundedRect(QRectF(0, m_y, m_width, height), 6, 6);
        m_y += padding;
        for (const Text& part : parts)
            m_y += flow(part, m_width - padding * 2, QPointF(padding, m_y)) + 3;
        m_y += padding + 6;
    }

    void set(const Particulars& particulars)
    {
        for (const auto& [name, value] : particulars.lines) {
            flow(muted(name), m_width, QPointF(0, m_y));
            put(body(value), 2, 100);
        }
        m_y += 14;
    }

    void set(const Headlines& headlines)
    {
        constexpr double gap = 8;
        const auto count = static_cast<double>(headlines.figures.size());
        const double width = (m_width - gap * (count - 1)) / count;
        const double inner = width - 18;
        double height = 0;
        for (const Headline& figure : headlines.figures)
            height = std::max(height,
                              58 + (figure.comparison.isEmpty() ? 0 : flow({figure.comparison, paperFont(9)}, inner)));
        double left = 0;
        for (const Headline& figure : headlines.figures) {
            m_painter.setPen(QPen(m_colours.border, 1));
            m_painter.setBrush(figure.alarming ? QBrush(m_colours.warning) : QBrush());
            m_painter.drawRoundedRect(QRectF(left + 0.5, m_y, width - 1, height), 6, 6);
            flow(body(figure.label), inner, QPointF(left + 10, m_y + 8));
            flow({figure.value, paperFont(figure.value.size() > 9 ? 16 : 20, QFont::DemiBold),
                  figure.alarming ? m_colours.stuck : m_colours.text},
                 inner, QPointF(left + 10, m_y + 24));
            flow({figure.comparison, paperFont(9), m_colours.muted}, inner, QPointF(left + 10, m_y + 52));
            left += width + gap;
        }
        m_y += height + 20;
    }

    void set(const ChartData& chart)
    {
        const double height = chart.buckets.isEmpty() ? 16 : 165;
        makeRoom(height);
        m_painter.setFont(paperFont(10));
        paintChart(m_painter, {0, m_y, m_width, height}, chart, m_colours);
        m_y += height + 14;
    }

    static constexpr double columnGap = 12;
    static constexpr double findingIndent = 12;

    static QStringList headingsOf(const Grid& grid) { return listOf(grid.columns, &GridColumn::heading); }

    QList<double> widthsOf(const Grid& grid)
    {
        const QFontMetricsF metrics(paperFont(10), &m_pdf);
        QList<double> wanted(grid.columns.size());
        for (const QStringList& row : grid.rows + QList<QStringList>{headingsOf(grid)}) {
            for (const auto& [width, cell] : std::views::zip(wanted, row))
                width = std::max(width, metrics.size(0, cell).width() * 1.06 + columnGap + 1);
        }
        return columnWidths(wanted, m_width + columnGap);
    }

    /// Returns the row's height, and draws it if asked.
    double setRow(const Grid& grid, const QList<double>& widths, const QStringList& cells, bool heads, bool draw)
    {
        constexpr double padding = 4;
        double left = 0;
        double height = 0;
        for (const auto& [cell, column, width] : std::views::zip(cells, grid.columns, widths)) {
            const Text text{cell, paperFont(10), heads ? m_colours.muted : m_colours.text,
                            column.numeric ? Qt::AlignRight : Qt::AlignLeft};
            const std::optional<QPointF> at = draw ? std::optional(QPointF(left, m_y + padding)) : std::nullopt;
            height = std::max(height, flow(text, width - columnGap, at) + padding * 2);
            left += width;
        }
        if (draw) {
            m_y += height;
            m_painter.fillRect(QRectF(0, m_y, m_width, 0.6), heads ? m_colours.faint : m_colours.border);
        }
        return height;
    }

    QList<double> rowHeights(const Grid& grid, const QList<double>& widths)
    {
        return listOf(grid.rows, [&](const QStringList& row) { return setRow(grid, widths, row, false, false); });
    }

    /// How much must fit with that row: all of a short table, and otherwise its first or last three rows.
    static double heightFrom(const QList<double>& heights, qsizetype row)
    {
        constexpr double headings = 22;
        constexpr double closingRemark = 24;
        constexpr double shortTable = 260;
        const auto sum = [&](qsizetype rows) {
            return std::ranges::fold_left(heights.mid(row, rows), 0.0, std::plus());
        };
        if (row == 0)
            return headings + (sum(-1) < shortTable ? sum(-1) + closingRemark : sum(3));
        return row + 3 == heights.size() ? sum(3) + closingRemark : sum(1);
    }

    void set(const Grid& grid)
    {
        const QList<double> widths = widthsOf(grid);
        const QList<double> heights = rowHeights(grid, widths);
        for (qsizetype index = 0; index < grid.rows.size(); ++index) {
            if (makeRoom(heightFrom(heights, index)) || index == 0)
                setRow(grid, widths, headingsOf(grid), true, true);
            setRow(grid, widths, grid.rows[index], false, true);
        }
        m_y += 8;
    }

    QList<Text> partsOf(const Finding& finding) const
    {
        QList<Text> parts{
            {labelOf(finding.severity) + ": " + finding.message, paperFont(11, QFont::DemiBold), m_colours.text},
            body(keptLeftToRight("• " + finding.shownEvidence().join("\n• "))),
            muted(finding.why),
            body(tr("Fix: %1").arg(finding.fix))};
        if (!finding.sql.isEmpty()) {
            parts << Text{finding.sql, paperFont(10), m_colours.text};
            parts.last().font.setFamilies({"DejaVu Sans Mono", "monospace"});
        }
        return parts;
    }

    double heightOf(const QList<Text>& parts)
    {
        double height = 0;
        for (const Text& part : parts)
            height += flow(part, m_width - findingIndent) + 3;
        return height;
    }

    void set(const Finding& finding)
    {
        const QList<Text> parts = partsOf(finding);
        const double height = heightOf(parts);
        m_y += 4;
        makeRoom(height);
        m_painter.fillRect(QRectF(0, m_y, 2.5, height - 3), m_colours.of(finding.severity));
        for (const Text& part : parts)
            put(part, 3, findingIndent);
        m_y += 8;
    }

    const Document& m_document;
    const Theme m_colours = lightTheme();
    QPdfWriter m_pdf;
    QPainter m_painter;
    int m_pageCount;
    int m_page = 1;
    double m_width = 0;
    double m_bottom = 0;
    double m_y = 0;
};

} // namespace

QByteArray pdfOf(const Document& document)
{
    QByteArray pdf;
    int pageCount = 0;
    for (int pass = 0; pass < 2; ++pass) {
        QBuffer buffer(&pdf);
        buffer.open(QIODevice::WriteOnly | QIODevice::Truncate);
        pageCount = Typesetter(document, buffer, pageCount).setAll();
    }
    return pdf;
}

} // namespace ledgerdesk

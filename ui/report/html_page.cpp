#include "core/base/names.h"
#include "core/base/text.h"
#include "ui/charts/chart_painting.h"
#include "ui/kit/paragraph.h"
#include "ui/report/pages.h"

#include <ranges>

namespace ledgerdesk {

namespace {

QString element(const QString& tag, const QString& inner, const QString& kind = {})
{
    return '<' + tag + (kind.isEmpty() ? QString() : " class=\"" + kind + '"') + '>' + inner + "</" + tag + ">\n";
}

/// The only way in which a document's text reaches the page.
QString text(const QString& tag, const QString& plain, const QString& kind = {})
{
    return element(tag, plain.toHtmlEscaped(), kind);
}

QString htmlOf(const Heading& heading)
{
    return text("h2", heading.text);
}

QString htmlOf(const Remark& remark)
{
    return text("p", remark.text, "muted");
}

QString htmlOf(const Conclusion& conclusion)
{
    return element("div",
                   text("strong", conclusion.text) +
                       textsOf(conclusion.details, [](const QString& line) { return text("p", line); }).join(QString()),
                   conclusion.alarming ? "conclusion alarming" : "conclusion");
}

QString htmlOf(const Particulars& particulars)
{
    return element("dl", textsOf(particulars.lines, [](const auto& line) {
                             return text("dt", line.first) + text("dd", line.second);
                         }).join(QString()));
}

QString htmlOf(const Headlines& headlines)
{
    const auto tile = [](const Headline& figure) {
        return element("div", text("span", figure.label) + text("b", figure.value) + text("small", figure.comparison),
                       figure.alarming ? "alarming" : "");
    };
    return element("div", textsOf(headlines.figures, tile).join(QString()), "headlines");
}

QString htmlOf(const Grid& grid)
{

    const auto line = [&](const QString& tag, const QStringList& cells) {
        QString inner;
        for (const auto& [cell, column] : std::views::zip(cells, grid.columns))
            inner += text(tag, cell, column.numeric ? "number" : "");
        return element("tr", inner);
    };
    return element(
        "table",

        element("thead", line("th", textsOf(grid.columns, [](const GridColumn& column) { return column.heading; }))) +
            element("tbody",
                    textsOf(grid.rows, [&](const QStringList& cells) { return line("td", cells); }).join(QString())));
}

QString htmlOf(const ChartData& chart)
{
    if (chart.buckets.isEmpty())
        return htmlOf(Remark{chart.title() + ": " + chart.emptyText});

    Grid figures{.rows = chart.asTable()};
    for (const QString& heading : figures.rows.takeFirst())
        figures.columns << GridColumn{heading, !figures.columns.isEmpty()};
    return QString("<img alt=\"%1\" src=\"data:image/png;base64,%2\">\n")
               .arg((chart.title() + ", " + chart.caption).toHtmlEscaped(),
                    QString::fromLatin1(chartPng(chart).toBase64())) +
           element("details", text("summary", tr("The figures")) + htmlOf(figures));
}

QString htmlOf(const Finding& finding)
{
    return element("section",
                   text("h3", labelOf(finding.severity) + ": " + finding.message) +
                       element("ul", textsOf(finding.shownEvidence(),
                                             [](const QString& line) { return text("li", keptLeftToRight(line)); })
                                         .join(QString())) +
                       text("p", finding.why, "muted") + text("p", tr("Fix: %1").arg(finding.fix)) +
                       (finding.sql.isEmpty() ? QString() : text("pre", finding.sql)),
                   nameOf(finding.severity));
}

} // namespace

QByteArray htmlOf(const Document& document)
{
    QString body = text("h1", document.title) + text("p", document.subtitle, "muted");
    for (const Block& block : document.blocks)
        body += std::visit([](const auto& part) { return htmlOf(part); }, block);
    const QString head = "<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n"
                         "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
                         "style-src 'unsafe-inline'\">\n" +
                         text("title", document.title) + element("style", styleSheetOf(":/report.css", lightTheme()));
    return ("<!DOCTYPE html>\n" + element("html", element("head", head) + element("body", body))).toUtf8();
}

} // namespace ledgerdesk

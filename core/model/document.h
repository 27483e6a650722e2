#pragma once

#include "core/model/chart_data.h"
#include "core/model/finding.h"

#include <functional>
#include <stop_token>
#include <variant>

namespace ledgerdesk {

// A report as a list of blocks, which each format lays out in its own way. All text is plain, and already masked.

struct Heading {
    QString text;
};

struct Remark {
    QString text;
};

/// The point of the whole report, in a few sentences.
struct Conclusion {
    QString text;
    QStringList details;
    bool alarming = false;
};

struct Particulars {
    QList<std::pair<QString, QString>> lines;
};

struct Headline {
    QString label;
    QString value;
    QString comparison;
    bool alarming = false;
};

struct Headlines {
    QList<Headline> figures;
};

struct GridColumn {
    QString heading;
    bool numeric = false;
};

struct Grid {
    QList<GridColumn> columns;
    QList<QStringList> rows;
};

using Block = std::variant<Heading, Remark, Conclusion, Particulars, Headlines, ChartData, Grid, Finding>;

struct Document {
    QString title;
    QString subtitle;
    QList<Block> blocks;
};

enum class ReportFormat { Pdf, Html };
constexpr auto names(ReportFormat)
{
    return std::array{"pdf", "html"};
}

struct ReportRequest {
    Filter filter;
    Zone zone;
    Secrets secrets = Secrets::Masked;
    QString repair; ///< Makes it the report of that one incident.
};

} // namespace ledgerdesk

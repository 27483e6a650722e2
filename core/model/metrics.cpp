#include "core/model/metrics.h"

#include "core/base/names.h"
#include "core/base/text.h"

namespace ledgerdesk {

namespace {

/// Values by their labels other than the ledger's.
using Samples = QMap<QString, QString>;

struct Metric {
    const char* name;
    const char* help;
    Samples (*samples)(const LedgerStatus&);
};

QString label(const char* name, const QString& value)
{
    return name + ("=\"" + printable(value).replace('\\', "\\\\").replace('"', "\\\"") + '"');
}

Samples one(qint64 value)
{
    return {{QString(), QString::number(value)}};
}

/// Those with stuck claims keep their names first, and then the largest.
Samples stuckClaims(const LedgerStatus& status)
{
    QList<WorkflowCounts> workflows = status.workflows.isEmpty() ? QList{WorkflowCounts()} : status.workflows;
    std::ranges::stable_sort(workflows, std::greater(),
                             [](const WorkflowCounts& workflow) { return workflow.counts.stuck; });
    Samples samples;
    for (const auto& [place, workflow] : std::views::enumerate(workflows)) {
        QString& value = samples[label("workflow", place < mostLabelValues ? elided(workflow.name, 100) : "(other)")];
        value = QString::number(value.toLongLong() + workflow.counts.stuck);
    }
    return samples;
}

Samples runs(const LedgerStatus& status)
{
    Samples samples;
    for (const State state : {State::Pending, State::Done, State::Failed, State::Queued, State::Other})
        samples[label("state", nameOf(state))] = QString::number(status.total.of(state));
    return samples;
}

Samples stuckAmounts(const LedgerStatus& status)
{
    Samples samples;
    for (const Money& money : status.stuckMoney.amounts().mid(0, mostLabelValues))
        samples[label("currency", money.currency)] = money.figure();
    return samples;
}

constexpr std::array metrics{
    Metric{"stuck_claims", "Pending runs that have been silent for longer than their threshold.", stuckClaims},
    Metric{"oldest_stuck_claim_seconds", "How long the oldest stuck claim has been silent; 0 if none is stuck.",
           [](const LedgerStatus& status) { return one(status.longestStuck.value_or(0s) / 1s); }},
    Metric{"stuck_amount", "The money in stuck claims.", stuckAmounts},
    Metric{"runs", "Runs in the ledger.", runs},
    Metric{
        "duplicate_deliveries", "Duplicates that the ledger records.",
        [](const LedgerStatus& status) { return status.total.duplicates ? one(*status.total.duplicates) : Samples(); }},
    Metric{"open_incidents", "Repairs with released keys that have yet to be done.",
           [](const LedgerStatus& status) { return one(status.openIncidents); }},
    Metric{"released_not_run", "Released keys that are not done a stuck threshold later.",
           [](const LedgerStatus& status) { return one(status.overdue); }},
    Metric{"mapping_doubts", "Open questions about the table. While there are any, the other figures may be wrong.",
           [](const LedgerStatus& status) { return one(status.doubts); }}};

QString heading(const QString& name, const QString& help)
{
    return QString("# HELP ledgerdesk_%1 %2\n# TYPE ledgerdesk_%1 gauge").arg(name, help);
}

QStringList linesOf(const QString& name, const QString& ledger, const Samples& samples)
{
    return textsOf(samples.keys(), [&](const QString& labels) {
        return QString("ledgerdesk_%1{%2} %3")
            .arg(name, label("ledger", ledger) + (labels.isEmpty() ? "" : "," + labels), samples[labels]);
    });
}

} // namespace

QString metricsText(const QMap<QString, Result<LedgerStatus>>& statuses)
{
    QStringList lines{heading("up", "Whether the ledger could be read.")};
    for (const auto& [ledger, status] : statuses.asKeyValueRange())
        lines << linesOf("up", ledger, one(status ? 1 : 0));
    for (const Metric& metric : metrics) {
        lines << heading(metric.name, metric.help);
        for (const auto& [ledger, status] : statuses.asKeyValueRange())
            lines << linesOf(metric.name, ledger, status ? metric.samples(*status) : Samples());
    }
    return lines.join('\n');
}

} // namespace ledgerdesk

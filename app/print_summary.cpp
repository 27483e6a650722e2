#include "app/context.h"
#include "app/print_doubts.h"
#include "app/print_repair.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/reading.h"
#include "core/service/counting.h"
#include "core/service/opening.h"

#include <QJsonArray>
#include <QJsonObject>

namespace ledgerdesk {

namespace {

QJsonObject jsonOf(const Counts& counts)
{
    QJsonObject object{{"runs", counts.runs},
                       {"stuck", counts.stuck},
                       {"duplicates", counts.duplicates ? QJsonValue(*counts.duplicates) : QJsonValue()}};
    for (const State state : {State::Pending, State::Done, State::Failed, State::Queued, State::Other})
        object[nameOf(state)] = counts.of(state);
    return object;
}

/// What a summary says, beyond its ledger.
struct Contents {
    Figures figures;
    QList<WorkflowCounts> workflows;
    Totals stuckMoney;
    std::optional<RunTimeFigures> runTimes;
};

QJsonValue jsonOf(const std::optional<RunTimes>& times)
{
    if (!times)
        return {};
    return QJsonObject{
        {"p50", inSeconds(times->median)}, {"p95", inSeconds(times->p95)}, {"p99", inSeconds(times->p99)}};
}

void printAsJson(const Context& context, const Counted& counted, const Contents& contents)
{
    const auto& [figures, workflows, stuckMoney, runTimes] = contents;
    const Ledger& ledger = counted.ledger;
    const DuplicateSource source = ledger.mapping.duplicates.source;
    const std::optional<double> rate = figures.total.duplicateRate();
    QJsonObject object = jsonOf(figures.total);
    object["duplicates"] =
        QJsonObject{{"source", source == DuplicateSource::None ? QJsonValue() : nameOf(source)},
                    {"count", object.value("duplicates")},
                    {"rate", rate ? QJsonValue(*rate) : QJsonValue()},
                    {"at_most", source == DuplicateSource::IdGaps},
                    {"timed_by", source == DuplicateSource::None ? QJsonValue() : nameOf(ledger.duplicateTiming())}};
    if (runTimes)
        object["seconds"] = jsonOf(runTimes->total);
    QJsonArray buckets;
    for (const Bucket& bucket : figures.buckets) {
        QJsonObject item = jsonOf(bucket.counts);
        item["start"] = context.zone.iso(bucket.start);
        if (runTimes)
            item["seconds"] = jsonOf(runTimes->at(bucket.start));
        buckets << item;
    }
    QJsonArray named;
    for (const WorkflowCounts& workflow : workflows) {
        QJsonObject item = jsonOf(workflow.counts);
        item["name"] = workflow.name;
        item["stuck_after_seconds"] = static_cast<qint64>(ledger.thresholds.of(workflow.name).value() / 1s);
        if (runTimes)
            item["seconds"] = jsonOf(runTimes->of(workflow.name));
        named << item;
    }
    QJsonArray amounts;
    addAmounts(amounts, "stuck", stuckMoney);
    object["amounts"] = amounts;
    object["buckets"] = buckets;
    object["workflows"] = named;
    object["table"] = ledger.table.name.text();
    object["as_of"] = context.zone.iso(counted.summary.now);
    object["stuck_after_seconds"] = static_cast<qint64>(ledger.thresholds.longest().value() / 1s);
    object["mapping"] = jsonOfMapping(ledger);
    object["encrypted"] = ledger.encrypted;
    object["cautions"] = QJsonArray::fromStringList(ledger.cautions());
    printJson(object);
}

QStringList headingsBy(const QString& first)
{
    return {first, tr(">RUNS"), tr(">STUCK"), tr(">PENDING"), tr(">DONE"), tr(">FAILED"), tr(">DUPLICATE RATE")};
}

QStringList rowOf(const QString& name, const Counts& counts)
{
    const std::optional<double> rate = counts.duplicateRate();
    return {name,
            formatCount(counts.runs),
            formatCount(counts.stuck),
            formatCount(counts.of(State::Pending)),
            formatCount(counts.of(State::Done)),
            formatCount(counts.of(State::Failed)),
            rate ? formatPercent(*rate) : tr("not recorded")};
}

void printAsText(const Context& context, const Counted& counted, const Contents& contents)
{
    const auto& [figures, workflows, stuckMoney, runTimes] = contents;
    const Ledger& ledger = counted.ledger;
    const Counts& total = figures.total;
    const auto line = [](const QString& label, const QString& value, const QString& remark = {}) {
        print((label.leftJustified(16) + value.rightJustified(12) + "  " + remark).trimmed());
    };
    print(tr("%1, as of %2 (%3)\n")
              .arg(printable(ledger.title()), context.zone.stamp(counted.summary.now), context.zone.name()));
    if (ledger.mapping.basis != Basis::Stated)
        print(textsOf(QStringList(describeBasis(ledger.mapping) + ':') + readingOf(ledger), printable).join("\n  ") +
              '\n');
    if (ledger.isUnsure())
        print(tr("UNSURE: these figures rest on the questions below.\n"));
    line(tr("Runs"), formatCount(total.runs));
    line(tr("Stuck"), formatCount(total.stuck), tr("pending and silent for over %1").arg(ledger.thresholds.describe()));
    if (!stuckMoney.text().isEmpty())
        line(tr("At stake"), stuckMoney.text());
    else if (stuckMoney.unread() > 0)
        line(tr("At stake"), tr("unknown"),
             tr("no stuck run has a number at %1").arg(printable(ledger.definition.integrations.amount->from)));
    for (const State state : {State::Pending, State::Done, State::Failed, State::Queued, State::Other}) {
        if (state < State::Queued || total.of(state) > 0)
            line(labelOf(state), formatCount(total.of(state)));
    }
    if (const std::optional<double> rate = total.duplicateRate())
        line(tr("Duplicate rate"), formatPercent(*rate),
             tr("%1 duplicates, %2, timed %3")
                 .arg(formatCount(*total.duplicates), labelOf(counted.summary.source),
                      labelOf(ledger.duplicateTiming())));
    else
        line(tr("Duplicate rate"), tr("not recorded"));

    if (const std::optional<RunTimes> took = runTimes ? runTimes->total : std::nullopt)
        line(tr("Run time"), formatRunTime(took->median),
             tr("at the median; 95th percentile %1, 99th %2").arg(formatRunTime(took->p95), formatRunTime(took->p99)));
    else if (runTimes)
        line(tr("Run time"), tr("not recorded"));

    const RunTimeFigures times = runTimes.value_or(RunTimeFigures());
    const QStringList percentiles = times.total ? QStringList{tr(">MEDIAN"), tr(">95TH"), tr(">99TH")} : QStringList();
    QList<QStringList> rows;
    for (const WorkflowCounts& workflow : workflows)
        rows << (rowOf(workflow.label(), workflow.counts)
                 << textsOfRunTimes(times.of(workflow.name)).first(percentiles.size())
                 << formatAge(ledger.thresholds.of(workflow.name).value()));
    if (!rows.isEmpty())
        print({});
    TextTable(headingsBy(tr("WORKFLOW")) << percentiles << tr(">STUCK AFTER")).print(std::exchange(rows, {}));

    const ClockStyle clock = figures.unit == BucketUnit::Hour ? ClockStyle::Minutes : ClockStyle::None;
    for (const Bucket& bucket : figures.buckets)
        rows << (rowOf(context.zone.stamp(bucket.start, clock), bucket.counts)
                 << textsOfRunTimes(times.at(bucket.start)).first(percentiles.size()));
    if (!rows.isEmpty())
        print({});
    TextTable(headingsBy(nameOf(figures.unit).toUpper()) << percentiles).print(rows);
}

} // namespace

Result<Exit> printSummary(const Context& context)
{
    const Counted counted = TRY(countLedger(context.ledger(), context.filter, context.zone, context.stop));
    Contents contents{figuresOf(counted.summary, context.filter, context.zone, context.arguments.bucket)};
    if (counted.ledger.mapping.fields.contains(Field::Workflow))
        contents.workflows = workflowsOf(counted.summary, context.filter);
    LedgerService service(counted.ledger, context.stop);
    if (counted.ledger.definition.integrations.amount)
        contents.stuckMoney = TRY(service.stuckMoney(counted.summary, context.filter));
    if (context.arguments.withRunTimes)
        contents.runTimes = TRY(service.runTimes(counted.summary, context.filter, contents.figures.buckets));
    (context.arguments.json ? printAsJson : printAsText)(context, counted, contents);
    tellDoubts(counted.ledger.doubts);
    if (const QStringList indexes = context.service.helpfulIndexes(counted.summary).value_or(QStringList());
        !indexes.isEmpty())
        tell(tr("\nAn index would make lists and repairs quicker. Whether to add it is up to you:\n") +
             indexes.join('\n'));
    return Exit::Done;
}

} // namespace ledgerdesk

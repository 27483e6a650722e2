#include "core/report/compose.h"

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/health/health.h"
#include "core/incident/amounts.h"
#include "core/model/history.h"
#include "core/summary/measure_run_times.h"
#include "core/summary/narrowing.h"
#include "core/summary/overview.h"
#include "core/summary/pager.h"
#include "core/workflow_data/audits.h"

namespace ledgerdesk {

namespace {

constexpr qsizetype mostWorkflows = 40;
constexpr qsizetype mostStuck = 20;
constexpr qsizetype mostRepairs = 1000;
constexpr qsizetype mostRanked = 10;

QString rateText(std::optional<double> rate)
{
    return rate ? formatPercent(*rate) : QString(QChar(0x2013));
}

QString cell(const QString& text)
{
    return printable(elided(text, 400));
}

class Composer {
public:
    Composer(Surveyor& store, WorkflowData workflowData, const Summary& whole, const ReportRequest& request)
        : m_store(store), m_ledger(store.ledger()), m_workflowData(std::move(workflowData)), m_whole(whole),
          m_request(request), m_filter(request.filter), m_zone(request.zone)
    {
    }

    Result<> addFigures()
    {
        const Overview overview = overviewOf(TRY(summaryFor(m_store, m_whole, m_filter)), m_filter, m_zone);
        std::optional<Filter> before;
        if (m_filter.since) {
            before = m_filter;
            before->since = *m_filter.since - (m_filter.until.value_or(m_whole.now) - *m_filter.since);
            before->until = m_filter.since;
        }
        m_total = overview.figures.total;
        m_before = before;
        m_stuckMoney = TRY(stuckAmounts(m_store, m_whole, {.workflow = m_filter.workflow}));
        addHeadlines(overview.figures.total,
                     before
                         ? std::optional(figuresOf(TRY(summaryFor(m_store, m_whole, *before)), *before, m_zone).total)
                         : std::nullopt);
        for (const ChartData::Kind kind : {ChartData::Kind::RunsByState, ChartData::Kind::DuplicateRate})
            blocks << chartOf(kind, m_ledger, overview.figures, m_filter, m_zone, m_whole.now);
        const RunTimeFigures times = TRY(measureRunTimes(m_store, m_whole, m_filter, overview.figures.buckets));
        if (times.total)
            blocks << runTimeChartOf(m_ledger, overview.figures, times, m_filter, m_zone, m_whole.now);
        addWorkflows(overview.workflows, times);
        return {};
    }

    Result<> addStuckClaims()
    {
        const Filter stuck{.stuck = true, .workflow = m_filter.workflow};
        const qint64 count = figuresOf(m_whole, stuck, m_zone).total.stuck;
        Grid grid{{{tr("Key")}, {tr("Workflow")}, {tr("Holder")}, {tr("Last sign of life")}, {tr("Silent for"), true}}};
        for (const Run& run :
             count == 0
                 ? Runs()
                 : TRY(readPage(m_store, m_whole, {.filter = stuck, .limit = mostStuck, .withDuplicates = false}))) {
            const std::optional<Instant> sign = run.signs.lastSign;
            grid.rows << QStringList{cell(run.key()), cell(run.workflow),
                                     cell(forReaders(m_ledger.shown(run, Field::Holder, m_request.secrets))),
                                     sign ? m_zone.format(*sign) : QString(),
                                     sign ? formatAge(m_whole.now - *sign) : QString()};
        }
        QString where = m_ledger.mapping.fields.contains(Field::Workflow)
                            ? ' ' + describeStuck(workflowsOf(m_whole, stuck)).join("; ") + '.'
                            : QString();
        if (!m_stuckMoney.text().isEmpty())
            where += ' ' + tr("At stake: %1.").arg(m_stuckMoney.text());
        addList(tr("Stuck claims"),
                count == 0 ? tr("Nothing is stuck.")
                           : tr("%1 now, whenever first seen; newest first.").arg(formatCount(count)) + where,
                grid, count - grid.rows.size(), tr("%1 older claims are left out."));
        return {};
    }

    Result<> addRankings()
    {
        Ranking errors = TRY(commonestErrors(m_store, m_whole, m_filter, mostRanked));
        for (Frequent& error : errors.top)
            error.text = forReaders(error.text);
        const Ranking keys =
            m_filter.judgesClaims() ? Ranking() : TRY(mostDuplicatedKeys(m_store, m_whole, m_filter, mostRanked));
        const auto gridOf = [](const Ranking& ranking, const QString& what, const QString& count) {
            Grid grid{{{what}, {count, true}}};
            for (const Frequent& item : ranking.top)
                grid.rows << QStringList{cell(item.text), formatCount(item.count)};
            return grid;
        };
        qint64 duplicatesLeft = m_total.duplicates.value_or(0);
        for (const Frequent& key : keys.top)
            duplicatesLeft -= key.count;
        if (!errors.top.isEmpty())
            addList(tr("Commonest errors"), {}, gridOf(errors, tr("Error"), tr("Runs")), errors.leftOut,
                    tr("%1 runs with rarer errors are left out."));
        if (!keys.top.isEmpty())
            addList(tr("Most duplicated keys"), {}, gridOf(keys, tr("Key"), tr("Duplicates")), duplicatesLeft,
                    tr("%1 duplicates of other keys are left out."));
        return {};
    }

    Result<> addRepairs()
    {
        struct Repair {
            AuditEntry newest;
            QStringList keys;
            qint64 runs = 0;
            qint64 undone = 0;
        };
        constexpr qsizetype mostKeysShown = 3;
        QList<Repair> repairs;
        QHash<QString, qsizetype> places;
        const auto gather = [&](Reader&, const AuditEntries& entries) {
            for (const AuditEntry& entry : entries) {
                const Action action = entry.repair.action;
                if ((m_filter.workflow && entry.workflow != m_filter.workflow) || action == Action::Deliver ||
                    action == Action::NotDelivered)
                    continue;
                const QString part = entry.repair.id + nameOf(action);
                if (!places.contains(part)) {
                    places[part] = repairs.size();
                    repairs << Repair{entry};
                }
                Repair& repair = repairs[places[part]];
                repair.undone += entry.undoneBy.isEmpty() ? 0 : 1;
                if (++repair.runs <= mostKeysShown)
                    repair.keys << elided(entry.key, 60);
            }
            return Result<>();
        };
        const Result<> read =
            eachAuditPage({m_ledger, m_workflowData}, m_store.opener(),
                          {.withSnapshots = false, .since = m_filter.since, .until = m_filter.until}, gather);
        if (!read && read.error().kind != Error::Kind::Denied)
            return fail(read.error());
        std::ranges::stable_sort(repairs, std::greater(), [](const Repair& repair) { return repair.newest.at; });
        Grid grid{{{tr("When")}, {tr("Action")}, {tr("Keys")}, {tr("Who")}, {tr("Why")}}};
        for (const Repair& repair : repairs.mid(0, mostRepairs)) {
            const RepairHeader& header = repair.newest.repair;
            const QString more = repair.runs > mostKeysShown
                                     ? tr(" and %1 more").arg(formatCount(repair.runs - mostKeysShown))
                                     : QString();
            const QString undone =
                repair.undone == 0
                    ? QString()
                    : '\n' + (repair.undone == repair.runs ? tr("since undone")
                                                           : tr("%1 since undone").arg(formatCount(repair.undone)));
            grid.rows << QStringList{m_zone.format(repair.newest.at, DateStyle::Numbers, ClockStyle::Minutes) + '\n' +
                                         header.id,
                                     describe(header) + undone, cell(repair.keys.join(", ")) + more,
                                     cell(header.who) + '\n' + tr("on %1").arg(cell(header.origin)),
                                     printable(forReaders(header.shownReason(m_request.secrets)))};
        }
        const QString made = repairs.isEmpty() ? tr("No repairs were made in this range.")
                                               : counted(repairs.size(), tr("%1 repair was made in this range."),
                                                         tr("%1 repairs were made in this range."));
        addList(tr("Repairs"), !read ? read.error().message : made, grid, repairs.size() - grid.rows.size(),
                tr("%1 older repairs are left out. An export of the audit has them all."));
        return {};
    }

    Result<> addHealth()
    {
        const Health health = TRY(checkHealth(m_store, m_whole, m_zone, [this] { return m_workflowData; }));
        blocks << Heading{tr("Health")}
               << Remark{(health.findings.isEmpty() ? tr("No findings in the whole ledger: %1.")
                                                    : tr("Of the whole ledger, as it is now: %1."))
                             .arg(health.size)};
        for (Finding finding : health.findings) {
            for (QString& line : finding.evidence)
                line = forReaders(line, finding.runs.value_or(Filter()).keys);
            blocks << finding;
        }
        blocks.prepend(conclusionOf(health.findings));
        addParticulars();
        return {};
    }

    QList<Block> blocks;

private:
    /// A report gets passed around, so it also masks the email addresses that are not part of a key.
    QString forReaders(const QString& text, const QStringList& keys = {}) const
    {
        return m_request.secrets == Secrets::Masked ? maskEmailAddresses(text, keys) : text;
    }

    void addList(const QString& heading, const QString& remark, const Grid& grid, qint64 leftOut,
                 const QString& leftOutText)
    {
        blocks << Heading{heading};
        if (!remark.isEmpty())
            blocks << Remark{remark};
        if (!grid.rows.isEmpty())
            blocks << grid;
        if (leftOut > 0)
            blocks << Remark{leftOutText.arg(formatCount(leftOut))};
    }

    Conclusion conclusionOf(Findings findings) const
    {
        qint64 stuck = 0;
        std::optional<Instant> oldest;
        for (const WorkflowCounts& workflow : workflowsOf(m_whole, {.stuck = true, .workflow = m_filter.workflow})) {
            stuck += workflow.counts.stuck;
            oldest = oldest ? std::min(*oldest, workflow.oldestClaim.value_or(*oldest)) : workflow.oldestClaim;
        }
        Conclusion conclusion{.alarming = needsAttention(findings)};
        if (stuck == 0)
            conclusion.text = m_ledger.isUnsure()
                                  ? tr("The figures are unsure until a question about the table is answered.")
                                  : tr("Nothing is stuck. %1.").arg(verdictOn(findings));
        else
            conclusion.text =
                counted(stuck, tr("%1 run is stuck"), tr("%1 runs are stuck")) +
                (m_stuckMoney.text().isEmpty() ? "." : tr(", with %1 at stake.").arg(m_stuckMoney.briefText()));
        if (oldest)
            conclusion.details << tr("Their work may not have been done, and cannot be until they are repaired. The "
                                     "oldest has been silent for %1.")
                                      .arg(formatAge(m_whole.now - *oldest));
        findings.removeIf([&](const Finding& finding) {
            return finding.severity == Severity::Note || finding.id == "mapping-doubt" ||
                   (finding.id == "stuck-claims" && stuck > 0);
        });
        constexpr qsizetype mostNamed = 4;
        conclusion.details << textsOf(findings.mid(0, mostNamed),
                                      [](const Finding& finding) { return cell(finding.message); });
        if (findings.size() > mostNamed)
            conclusion.details
                << tr("%1 more findings are under Health.").arg(formatCount(findings.size() - mostNamed));
        conclusion.details << textsOf(m_ledger.whyUnsure() + m_ledger.cautions(), cell);
        if (const QStringList filter = describe(m_filter); !filter.isEmpty())
            conclusion.details
                << tr("The figures below are only of: %1.").arg(cell(forReaders(filter.join(", "), m_filter.keys)));
        if (m_request.secrets == Secrets::Revealed)
            conclusion.details << tr("Secrets are not masked.");
        return conclusion;
    }

    void addParticulars()
    {
        const Definition& definition = m_ledger.definition;
        const QString place = tr("%1 in %2").arg(m_ledger.table.name.text(), definition.address.text());
        const QStringList filter = describe(m_filter);
        Particulars particulars{
            {{tr("Ledger"), cell(definition.environment == Environment::Unspecified
                                     ? place
                                     : QString("%1 (%2)").arg(place, nameOf(definition.environment)))},
             {tr("Range"), describeRange(m_filter, m_zone)}}};
        if (m_before)
            particulars.lines << std::pair{tr("Compared with"), describeRange(*m_before, m_zone)};
        particulars.lines << std::pair{tr("Zone"), m_zone.name()}
                          << std::pair{tr("Filter"), filter.isEmpty()
                                                         ? tr("None")
                                                         : cell(forReaders(filter.join(", "), m_filter.keys))}
                          << std::pair{tr("Stuck after"), m_ledger.thresholds.describe()};
        blocks << Heading{tr("About this report")} << particulars;
    }

    void addHeadlines(const Counts& now, const std::optional<Counts>& before)
    {
        const auto count = [&](const QString& label, const std::function<qint64(const Counts&)>& of) {
            const qint64 earlier = before ? of(*before) : 0;
            const double change =
                earlier == 0 ? 0 : static_cast<double>(of(now) - earlier) / static_cast<double>(earlier);
            const QChar sign = change > 0 ? QChar('+') : QChar(0x2212);
            const QString share = change == 0 ? QString() : sign + formatPercent(std::abs(change)) + ", ";
            return Headline{label, formatCount(of(now)),
                            before ? share + tr("was %1").arg(formatCount(earlier)) : QString()};
        };
        const auto rate = [&](const QString& label, std::optional<double> (Counts::*of)() const) {
            const auto earlier = before.and_then(of);
            return Headline{label, rateText((now.*of)()),
                            earlier ? tr("was %1").arg(formatPercent(*earlier)) : QString()};
        };
        const qint64 stuck = figuresOf(m_whole, {.stuck = true, .workflow = m_filter.workflow}, m_zone).total.stuck;
        Headline duplicates = rate(tr("Duplicate rate"), &Counts::duplicateRate);
        if (!now.duplicates)
            duplicates.comparison = tr("not recorded");
        else if (m_whole.source == DuplicateSource::IdGaps)
            duplicates.label = tr("Duplicates, at most");
        blocks << Headlines{
            {count(tr("Runs"), [](const Counts& counts) { return counts.runs; }),
             count(tr("Failed"), [](const Counts& counts) { return counts.of(State::Failed); }),
             rate(tr("Failure rate"), &Counts::failureRate),
             duplicates,
             {tr("Stuck now"), formatCount(stuck), before ? tr("from any time") : QString(), stuck > 0}}};
    }

    void addWorkflows(const QList<WorkflowCounts>& workflows, const RunTimeFigures& times)
    {
        if (!m_ledger.mapping.fields.contains(Field::Workflow))
            return;
        Grid grid{{{tr("Workflow")},
                   {tr("Runs"), true},
                   {tr("Failures"), true},
                   {tr("Duplicates"), true},
                   {tr("Stuck"), true},
                   {tr("Oldest claim"), true},
                   {tr("Stuck after"), true}}};
        if (times.total)
            grid.columns << GridColumn{tr("Median"), true} << GridColumn{tr("95th"), true}
                         << GridColumn{tr("99th"), true};
        for (const WorkflowCounts& workflow : workflows.mid(0, mostWorkflows)) {
            const Counts& counts = workflow.counts;
            grid.rows << QStringList{cell(workflow.label()),
                                     formatCount(counts.runs),
                                     rateText(counts.failureRate()),
                                     rateText(counts.duplicateRate()),
                                     formatCount(counts.stuck),
                                     workflow.oldestClaim ? formatAge(m_whole.now - *workflow.oldestClaim)
                                                          : rateText({}),
                                     formatAge(m_ledger.thresholds.of(workflow.name).value())};
            if (times.total)
                grid.rows.last() << textsOfRunTimes(times.of(workflow.name));
        }
        const QString caveat = m_filter.hasTimeRange() ? tr("Of the runs first seen in this range only.") : QString();
        addList(tr("Workflows"), workflows.isEmpty() ? tr("No runs in this range.") : caveat, grid,
                workflows.size() - grid.rows.size(), tr("%1 smaller workflows are left out."));
    }

    Surveyor& m_store;
    const Ledger& m_ledger;
    WorkflowData m_workflowData;
    const Summary& m_whole;
    const ReportRequest& m_request;
    const Filter& m_filter;
    const Zone& m_zone;
    std::optional<Filter> m_before; ///< The range that this one is compared with.
    Counts m_total;
    Totals m_stuckMoney;
};

} // namespace

Result<Document> composeReport(Surveyor& store, const Summary& whole, const WorkflowData& workflowData,
                               const ReportRequest& request, const std::function<void(const QString&)>& progress)
{
    Composer composer(store, workflowData, whole, request);
    for (const auto& [subject, add] : {std::pair{tr("the figures"), &Composer::addFigures},
                                       {tr("stuck claims"), &Composer::addStuckClaims},
                                       {tr("repairs"), &Composer::addRepairs},
                                       {tr("errors and duplicates"), &Composer::addRankings},
                                       {tr("the ledger's health"), &Composer::addHealth}}) {
        if (progress)
            progress(tr("Reading %1…").arg(subject));
        TRY((composer.*add)());
    }
    return Document{printable(elided(store.ledger().title(), 120)),
                    tr("Run ledger report, as of %1 · %2")
                        .arg(request.zone.format(whole.now, DateStyle::Words, ClockStyle::Minutes),
                             describeRange(request.filter, request.zone)),
                    composer.blocks};
}

} // namespace ledgerdesk

#include "ui/overview/overview_page.h"

#include "core/base/text.h"
#include "ui/charts/time_chart.h"
#include "ui/kit/banner.h"
#include "ui/kit/kit.h"
#include "ui/overview/rank_card.h"
#include "ui/page/files_to_save.h"

namespace ledgerdesk {

namespace {

constexpr qsizetype mostRanked = 20;

Rank::Figure spanFigure(Duration span)
{
    return {formatAge(span), static_cast<double>(span.count())};
}

Rank::Figure rateFigure(std::optional<double> rate)
{
    return rate ? Rank::Figure{formatPercent(*rate), *rate} : Rank::Figure{QChar(0x2013), -1};
}

} // namespace

OverviewPage::OverviewPage(Session& session, QWidget* parent)
    : Page(parent), m_session(session), m_figureJobs(session.scheduler()),
      m_rankingJobs(session.scheduler(), Priority::Background, 5s),
      m_timingJobs(session.scheduler(), Priority::Background, 15s), m_caption(newLabel({}, Look::Muted, "scope")),
      m_allWorkflows(newButton(tr("Show all workflows"), "allWorkflows", Look::Quiet)),
      m_error(new Banner("overviewError")), m_runsChart(new TimeChart(ChartData::Kind::RunsByState, "runsChart")),
      m_rateChart(new TimeChart(ChartData::Kind::DuplicateRate, "rateChart")),
      m_timeChart(new TimeChart(ChartData::Kind::RunTime, "timeChart")),
      m_states(new RankCard(tr("States"), {tr("State"), tr("Runs")}, "states")),
      m_workflows(new RankCard(tr("Workflows"),
                               {tr("Workflow"), tr("Runs"), tr("Failures"), tr("Duplicates"), tr("Stuck"),
                                tr("Oldest claim"), tr("Stuck after"), tr("Median"), tr("95th"), tr("99th")},
                               "workflows")),
      m_ages(new RankCard(tr("Claims by age"), {tr("Silent for"), tr("Claims")}, "ages")),
      m_keys(new RankCard(tr("Most duplicated keys"), {tr("Key"), tr("Duplicates")}, "duplicatedKeys")),
      m_errors(new RankCard(tr("Commonest errors"), {tr("Error"), tr("Runs")}, "errors"))
{
    m_workflows->enableSorting();
    QPushButton* reporting = newButton(tr("Report…"), "report");
    QBoxLayout* page = column({row({m_caption, m_allWorkflows, Stretch{}, reporting}), m_error});
    page->addLayout(row({Grow{m_runsChart}, Grow{m_rateChart}, Grow{m_timeChart}}), 4);
    page->addWidget(m_workflows, 5);
    page->addLayout(row({Grow{m_states, 5}, Grow{m_ages, 4}, Grow{m_keys, 5}, Grow{m_errors, 8}}), 4);
    setContent(this, page, {0, 8, 0, 0});

    for (const RankCard* card : {m_states, m_workflows, m_ages, m_keys, m_errors})
        connect(card, &RankCard::picked, this, &Page::runsRequested);
    for (const TimeChart* chart : {m_runsChart, m_rateChart, m_timeChart}) {
        connect(chart, &TimeChart::rangePicked, this,
                [this](Instant from, Instant to) { m_session.setRange(from, to); });
        connect(chart, &TimeChart::bucketClicked, this, [this](Instant from, Instant to) {
            emit runsRequested({.workflow = m_session.filter().workflow, .since = from, .until = to});
        });
    }
    connect(reporting, &QPushButton::clicked, this, [this] {
        m_session.setFilter(m_session.filter().scope()); // The report is of what this tab shows.
        emit saveRequested(report(m_session));
    });
    connect(m_allWorkflows, &QPushButton::clicked, this, [this] {
        Filter filter = m_session.filter();
        filter.workflow.reset();
        m_session.setFilter(filter);
    });
    connect(&session, &Session::filterChanged, this, &OverviewPage::load);
    connect(&session, &Session::summaryChanged, this, &OverviewPage::load);
    for (const auto signal : {&Session::zoneChanged, &Session::rowsChanged}) {
        connect(&session, signal, this, [this] {
            m_scope.reset();
            load();
        });
    }
}

void OverviewPage::showEvent(QShowEvent* /*event*/)
{
    load();
}

// A scan that nobody is waiting for is not worth the database's time.
void OverviewPage::hideEvent(QHideEvent* /*event*/)
{
    if (!m_rankingJobs.isBusy() && !m_timingJobs.isBusy())
        return;
    m_rankingJobs.drop();
    m_timingJobs.drop();
    m_scope.reset();
}

void OverviewPage::load()
{
    const Filter scope = m_session.filter().scope();
    const bool complete = m_session.whole().isComplete();
    m_caption->setText(
        printable(elided((QStringList(describeRange(scope, m_session.zone())) + describe(scope)).join(" · "), 100)));
    m_allWorkflows->setVisible(scope.workflow.has_value());
    const bool another = m_scope != scope;
    for (RankCard* card : another ? QList{m_states, m_workflows, m_ages, m_keys, m_errors} : QList<RankCard*>())
        card->setRanks({}, tr("Counting…"));
    if (another) {
        m_timingJobs.drop();
        m_overview.reset();
        m_runTimes.reset();
        for (TimeChart* chart : {m_runsChart, m_rateChart, m_timeChart})
            chart->clear();
    }
    if (!isVisible() || !complete)
        return;
    m_scope = scope;
    const auto start = [another](JobQueue& jobs, const std::function<void()>& work) {
        if (another)
            work();
        else
            jobs.repeat(work);
    };
    start(m_rankingJobs, [this] { loadRankings(); });
    start(m_figureJobs, [this] { loadFigures(); });
}

void OverviewPage::loadFigures()
{
    m_figureJobs.replace(
        this,
        [scope = *m_scope, whole = m_session.whole(), zone = m_session.zone()](Job& job) {
            return job.ledger().overview(whole, scope, zone);
        },
        [this](const Result<Overview>& overview) {
            m_error->say(Banner::Tone::Error, overview ? QString() : overview.error().message);
            if (!overview)
                return;
            const bool isFirst = !m_overview;
            m_overview = *overview;
            showOverview();
            isFirst ? loadRunTimes() : static_cast<void>(m_timingJobs.repeat([this] { loadRunTimes(); }));
        });
}

void OverviewPage::loadRunTimes()
{
    m_timingJobs.replace(
        this,
        [scope = m_session.filter().scope(), whole = m_session.whole(),
         buckets = m_overview->figures.buckets](Job& job) { return job.ledger().runTimes(whole, scope, buckets); },
        [this](const Result<RunTimeFigures>& times) {
            m_runTimes = times;
            showOverview();
        });
}

void OverviewPage::loadRankings()
{
    const Filter scope = *m_scope;
    const Summary& whole = m_session.whole();
    const Mapping& mapping = m_session.ledger().mapping;
    const bool byKey = whole.source != DuplicateSource::None && whole.source != DuplicateSource::IdGaps;
    const auto show = [](RankCard* card, const Result<Ranking>& ranking, const QString& ifEmpty,
                         const std::function<Filter(const QString&)>& runsOf) {
        QList<Rank> ranks;
        for (const Frequent& item : ranking.value_or(Ranking()).top)
            ranks << Rank{item.text, {countFigure(item.count)}, runsOf(item.text)};
        card->setRanks(ranks, ranking ? ifEmpty : ranking.error().message,
                       ranking && ranking->leftOut > 0 ? tr("and %1 with rarer ones").arg(countedRuns(ranking->leftOut))
                                                       : QString());
    };
    m_rankingJobs.replace(
        this, [=](Job& job) { return job.ledger().topErrors(whole, scope, mostRanked); },
        [=, this](const Result<Ranking>& ranking) {
            show(m_errors, ranking,
                 mapping.fields.contains(Field::Error) ? tr("No failed run in this range has an error.")
                                                       : tr("This ledger has no column for errors."),
                 [&](const QString& error) {
                     Filter runs = scope;
                     runs.states = {State::Failed};
                     runs.error = error;
                     return runs;
                 });
        });
    m_rankingJobs.enqueue(
        this, [=](Job& job) { return job.ledger().topDuplicates(whole, scope, mostRanked); },
        [=, this](const Result<Ranking>& ranking) {
            show(m_keys, ranking,
                 byKey ? tr("No key in this range came twice.") : tr("Duplicates are not recorded by key."),
                 [&](const QString& key) {
                     Filter runs = scope;
                     runs.keys = {key};
                     return runs;
                 });
        });
}

void OverviewPage::showOverview()
{
    const Overview& overview = *m_overview;
    const Filter scope = m_scope.value_or(m_session.filter().scope());
    m_runsChart->setData(chartOf(ChartData::Kind::RunsByState, m_session.ledger(), overview.figures, scope,
                                 m_session.zone(), m_session.now()));
    m_rateChart->setData(chartOf(ChartData::Kind::DuplicateRate, m_session.ledger(), overview.figures, scope,
                                 m_session.zone(), m_session.now()));

    if (m_runTimes) {
        ChartData chart = runTimeChartOf(m_session.ledger(), overview.figures, m_runTimes->value_or(RunTimeFigures()),
                                         scope, m_session.zone(), m_session.now());
        chart.emptyText = *m_runTimes ? chart.emptyText : m_runTimes->error().message;
        m_timeChart->setData(chart);
    }

    const Counts& total = overview.figures.total;
    QList<Rank> states;
    for (const State state : {State::Done, State::Failed, State::Pending, State::Queued, State::Other}) {
        if (state > State::Failed && total.of(state) == 0)
            continue;
        states << Rank{labelOf(state), {countFigure(total.of(state))}, scope, glyphOf(state)};
        states.last().runs.states = {state};
        if (state == State::Pending) {
            states << Rank{tr("of which stuck"), {countFigure(total.stuck)}, scope, Glyph::Stuck};
            states.last().runs.stuck = true;
            states.last().figures.first().alarming = total.stuck > 0;
        }
    }
    m_states->setRanks(states, {}, countedRuns(total.runs));

    QList<Rank> ages;
    for (const AgeBand band : overview.claimsByAge.keys()) {
        ages << Rank{labelOf(band), {countFigure(overview.claimsByAge[band])}, scope};
        ages.last().runs.age = band;
    }
    m_ages->setRanks(ages,
                     scope.hasTimeRange() ? tr("None from this range is pending.") : tr("No claims are pending."));
    showWorkflows();
}

void OverviewPage::showWorkflows()
{
    const RunTimeFigures times = m_runTimes ? m_runTimes->value_or(RunTimeFigures()) : RunTimeFigures();
    QList<Rank> ranks;
    const Instant now = m_session.now();
    for (const WorkflowCounts& workflow : std::as_const(m_overview->workflows)) {
        const Counts& counts = workflow.counts;
        const std::optional<Instant> oldest = workflow.oldestClaim;
        const Duration threshold = m_session.ledger().thresholds.of(workflow.name).value();
        ranks << Rank{workflow.label(),
                      {countFigure(counts.runs),
                       rateFigure(counts.failureRate()),
                       rateFigure(counts.duplicateRate()),
                       {formatCount(counts.stuck), static_cast<double>(counts.stuck), counts.stuck > 0},
                       oldest ? spanFigure(now - *oldest) : rateFigure({}),
                       spanFigure(threshold)},
                      m_session.filter().scope()};
        ranks.last().runs.workflow = workflow.name;
        const std::optional<RunTimes> took = times.of(workflow.name);
        for (const auto figure : {&RunTimes::median, &RunTimes::p95, &RunTimes::p99})
            ranks.last().figures << (took ? Rank::Figure{formatRunTime((*took).*figure), inSeconds((*took).*figure),
                                                         (*took).*figure > threshold}
                                          : rateFigure({}));
    }
    m_workflows->setRanks(ranks, tr("No runs in this range."));
}

} // namespace ledgerdesk

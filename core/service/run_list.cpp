#include "core/service/run_list.h"

namespace ledgerdesk {

namespace {

Filter asExactKey(Filter filter)
{
    filter.keys = {std::exchange(filter.find.isEmpty() ? filter.search : filter.find, {})};
    return filter;
}

} // namespace

RunList::RunList(Session& session)
    : m_session(session), m_jobs(session.scheduler()), m_filter(withoutHidingIncident(session.filter()))
{
    connect(&session, &Session::filterChanged, this, &RunList::onFilter);
    connect(&session, &Session::summaryChanged, this, &RunList::onSummary);
    for (const auto signal : {&Session::rowsChanged, &Session::thresholdsChanged})
        connect(&session, signal, this, [this] {
            m_newest.clear();
            reload(m_runs.size());
        });
    connect(&m_timer, &QTimer::timeout, this, [this] {
        if (!m_loading || m_error)
            m_jobs.repeat([this] { reload(std::max(m_runs.size(), m_heldLast + pageSize)); });
    });
    m_timer.start(250ms);
    restart();
    if (!isBusy()) // It waits for the count, and may as well connect meanwhile.
        m_jobs.enqueue(
            this, [](Job& job) { return job.ledger().now(); }, [this](const Result<Instant>&) { reload(pageSize); });
}

Filter RunList::filter() const
{
    return m_exact == Exact::Found ? asExactKey(m_filter) : m_filter;
}

void RunList::onFilter()
{
    const Filter wanted = withoutHidingIncident(m_session.filter());
    Filter slid = m_filter;
    slid.since = wanted.since;
    // "The last 24 hours" moves on by itself, and must not throw the reader back to the top.
    const bool onlySlid =
        slid == wanted && (wanted.since == m_filter.since ||
                           (m_filter.since && wanted.since > m_filter.since && *wanted.since - *m_filter.since <= 1h));
    m_filter = wanted;
    if (onlySlid && !m_loading)
        return reload(m_runs.size());
    m_exact = Exact::Untried;
    restart();
}

void RunList::searchBeyondExactKey()
{
    m_exact = Exact::No;
    restart();
}

void RunList::setOrder(const RunOrder& order)
{
    if (std::exchange(m_order, order) != order)
        restart();
}

void RunList::setColumns(const QStringList& columns)
{
    if (std::exchange(m_columns, columns) == columns)
        return;
    m_newest.clear();
    reload(m_runs.size());
}

void RunList::onSummary()
{
    if (m_loading && !isBusy() && !m_error)
        reload(m_runs.size());
}

void RunList::restart()
{
    m_jobs.drop();
    m_starts.clear();
    m_runs.clear();
    m_heldFirst = m_heldLast = 0;
    m_stage = stageFrom(Stage::Claims);
    m_error.reset();
    m_hasMore = !m_newest.isEmpty() && !m_newestIsFresh.hasExpired() && startsWithNewest();
    m_loading = m_restarted = !m_hasMore;
    if (m_hasMore)
        m_runs = m_newest;
    emit changed(true);
    if (m_loading) // Or else the timer does, unless the filter changes again first.
        reload(pageSize);
}

bool RunList::startsWithNewest() const
{
    return m_order == RunOrder() && m_filter == Filter{.since = m_filter.since} &&
           std::ranges::all_of(m_newest, [this](const Run& run) { return run.firstSeen >= m_filter.since; });
}

Filter RunList::filterAt(Stage stage) const
{
    Filter part = filter();
    if (stage == Stage::Keys) // One column is read far sooner than all.
        part.search = std::exchange(part.find, {});
    if (stage == Stage::Unfinished)
        part = withStatesAmong(part, false);
    if (stage == Stage::Claims)
        part.states = {State::Pending};
    return part;
}

RunList::Stage RunList::stageFrom(Stage stage) const
{
    if (!filter().looksInRows() || m_order != RunOrder() || !m_filter.admits(State::Done))
        return Stage::All;
    // Claims come first because they are few. Where they are not, the keys are searched sooner.
    constexpr qint64 mostClaims = 20'000;
    const auto claims = [this] { return m_session.live().summary().rows({.states = {State::Pending}}); };
    if (stage == Stage::Claims && (!m_filter.admits(State::Pending) || claims() > mostClaims))
        stage = Stage::Keys;
    if (stage == Stage::Keys && m_filter.find.isEmpty())
        stage = Stage::Unfinished;
    return stage == Stage::Unfinished && filterAt(stage).states.isEmpty() ? Stage::All : stage;
}

void RunList::reload(qsizetype limit)
{
    // The first slice of the count comes within moments, and spares this a scan.
    const LiveSummary& live = m_session.live();
    if (live.counting() && live.summary().slices.isEmpty() && !m_session.ledger().table.rangeColumn().isEmpty() &&
        !m_filter.isSearch())
        return;
    load(m_starts.isEmpty() ? std::nullopt : std::optional(m_starts.last()),
         m_order == RunOrder() ? std::max(limit, pageSize) : capacity + 1, [this](const Runs& runs) {
             const std::optional<Position> held =
                 m_heldFirst < m_runs.size() ? std::optional(m_runs[m_heldFirst].position) : std::nullopt;
             m_runs = runs;
             const auto found = std::ranges::find(m_runs, held, &Run::position);
             trim(found == m_runs.end() || m_heldLast == 0 || m_order != RunOrder() ? 0 : found - m_runs.begin());
         });
}

void RunList::fetchMore()
{
    if (!m_hasMore || m_loading || isBusy() || isCutShort())
        return;
    // With no ids to bound it each read is a scan, so it had better bring several pages.
    const qsizetype limit = m_session.ledger().table.rangeColumn().isEmpty() ? pageSize * 5 : pageSize;
    load(m_runs.last().position, limit, [this](const Runs& runs) {
        m_runs << runs;
        trim(m_runs.size());
    });
}

void RunList::fetchEarlier()
{
    if (!hasEarlier() || isBusy())
        return;
    load(m_starts.size() > 1 ? std::optional(m_starts.at(m_starts.size() - 2)) : std::nullopt, capacity,
         [this](const Runs& runs) {
             m_starts.removeLast();
             m_runs = runs;
         });
}

void RunList::hold(qsizetype first, qsizetype last)
{
    m_heldFirst = first;
    m_heldLast = last;
}

void RunList::trim(qsizetype keepFrom)
{
    for (; m_runs.size() > capacity && keepFrom >= pageSize; keepFrom -= pageSize) {
        m_starts << m_runs[pageSize - 1].position;
        m_runs.remove(0, pageSize);
    }
    if (m_runs.size() > capacity) {
        m_runs.resize(capacity);
        m_hasMore = true;
    }
}

void RunList::load(const std::optional<Position>& after, qsizetype limit, const std::function<void(const Runs&)>& take)
{
    // A count that was given up must not confine the table to the part that it reached.
    const LiveSummary& live = m_session.live();
    const Summary summary = live.summary().isComplete() || live.counting() ? live.summary() : Summary();
    const bool partial = summary.bounded && !summary.isComplete() && !m_filter.isSearch();
    const bool tryExact = m_exact == Exact::Untried && (!m_filter.search.isEmpty() || !m_filter.find.isEmpty());
    const Stage stage = tryExact ? Stage::All : m_stage;
    PageQuery query{.filter = filterAt(stage),
                    .after = after,
                    .limit = limit,
                    .mayLag = m_loading || (!m_runs.isEmpty() && after == m_runs.last().position),
                    .unfinishedFirst = filter().looksInRows() && !tryExact && stage == Stage::All};
    for (const QString& column : m_columns + QStringList(m_order.column))
        (column.isEmpty() || m_session.ledger().table.find(column) ? query.alsoColumns : query.picks) << column;
    if (tryExact)
        query.filter = asExactKey(query.filter);

    m_jobs.replace(
        this,
        [summary, query, order = m_order, ledger = m_session.ledger()](Job& job) {
            return job.on(ledger).page(summary, query, order);
        },
        [this, after, limit, take, partial, tryExact, stage](const Result<Runs>& runs) {
            if (tryExact && runs)
                m_exact = runs->isEmpty() ? Exact::No : Exact::Found;
            if (tryExact && m_exact == Exact::No)
                return load(after, limit, take);

            m_error = runs ? std::nullopt : std::optional(runs.error());
            if (runs) {
                m_hasMore = runs->size() == limit;
                m_loading = partial || stage != Stage::All;
                const bool goesOn = runs->isEmpty() && stage != Stage::All;
                m_stage = goesOn ? stageFrom(static_cast<Stage>(std::to_underlying(stage) + 1)) : Stage::All;
                if (!after && !partial && runs->size() >= pageSize && m_order == RunOrder() &&
                    m_filter == Filter{.since = m_filter.since}) {
                    m_newest = runs->first(pageSize);
                    m_newestIsFresh.setRemainingTime(10s);
                }
                take(*runs);
            }
            emit changed(std::exchange(m_restarted, false));
            if (runs && (stage != Stage::All || (partial && !m_session.live().counting())))
                reload(m_runs.size());
        });
}

} // namespace ledgerdesk

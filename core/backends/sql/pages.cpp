#include "core/backends/sql/pages.h"

#include "core/backends/sql/counts.h"
#include "core/backends/sql/run_reader.h"
#include "core/model/row_search.h"
#include "core/store/read_in_parts.h"

namespace ledgerdesk {

namespace {

QString isStillAt(const LedgerSql& sql, const Whereabouts& counted, Instant now)
{
    const QString isThere = sql.isAt({counted.places});
    return allOf({isThere, "(SELECT count(*) FROM " + sql.table() + " WHERE " +
                               allOf({isThere, sql.matches(counted.filter, now)}) +
                               ") = " + QString::number(counted.rows)});
}

} // namespace

Result<Runs> readRunPage(Connection& connection, const LedgerSql& sql, const PageQuery& query, Instant now)
{
    const Ledger& ledger = sql.ledger();
    const QList<Term> order = sql.order();
    const RowSearch search = TRY(RowSearch::of(ledger, query));
    const RunReader reader =
        RunReader(sql, {search.isNeeded() ? Detail::Whole : query.detail, query.limit}, now, order, query.alsoColumns)
            .withHolders(query.afresh ? Holders::Freshness::Now : Holders::Freshness::Recent);
    const QString where =
        allOf({query.within ? sql.within(*query.within) : QString(),
               query.whereabouts ? isStillAt(sql, *query.whereabouts, now) : QString(),
               query.notBefore ? sql.seenSince(*query.notBefore) : QString(), sql.matches(query.filter, now)});
    const bool total = sql.orderIsTotal();
    // Live claims are the newest, and are passed over on the way to the stuck ones.
    const qint64 wanted = query.limit + (query.filter.judgesClaims() || query.filter.looksInRows() ? 500 : 0);
    // The client library holds a whole result, so whole rows come in batches that follow their size.
    constexpr qint64 mostABatch = 50'000;
    qint64 batch = std::min(wanted, search.isNeeded() ? 1000 : mostABatch);
    Runs runs;
    qint64 taken = 0;
    std::optional<Position> after = query.after;
    for (bool hasMore = true; hasMore && taken < query.limit;) {
        qint64 read = 0;
        qint64 characters = 1;
        const QString rest = allOf({where, after ? sql.after(order, after->values, !total) : QString()});
        TRY(reader.each(
            connection, reader.first(rest, batch, after && !total ? after->equals : 0), true, [&](Run& run) {
                ++read;
                characters += charactersIn(run.row);
                run.position.equals = after && after->values == run.position.values ? after->equals + 1 : 1;
                run.position.bucket = sql.bucketOf(run.position.values.first(), 15min);
                after = run.position;
                if (taken == query.limit || !ledger.passesClaimTests(query.filter, run, now) || !search.passes(run))
                    return Result<>();
                ++taken;
                if (search.isNeeded() && query.detail == Detail::Brief)
                    abridge(run, ledger);
                query.take ? query.take(run) : runs.append(std::move(run));
                return Result<>();
            }));
        hasMore = read == batch;
        if (search.isNeeded())
            batch = std::clamp<qint64>(batch * charactersAtOnce / characters, 100, std::min(batch * 8, mostABatch));
    }
    if (query.withDuplicates)
        TRY(fillLoggedDuplicates(connection, sql, runs, now));
    return runs;
}

Result<> eachRunIn(Reader& store, Connection& connection, const LedgerSql& sql, const RunsInRange& range, Instant now,
                   const std::function<Result<>(const Run&)>& take)
{
    const Filter& filter = range.filter;
    const Ledger& ledger = sql.ledger();
    const QList<Term> order =
        sql.orderIsTotal() ? sql.order().sliced(ledger.mapping.firstSeen() ? 1 : 0) : QList<Term>();

    const QString where = allOf({sql.within({range.ids}), sql.matches(filter, now)});
    const RowSearch search = TRY(RowSearch::of(ledger, {.filter = filter}));
    const auto offer = [&](const Run& run) {
        return ledger.passesClaimTests(filter, run, now) && search.admits(run.row) ? take(run) : Result<>();
    };
    if (order.isEmpty())
        return RunReader(sql, {Detail::Whole}, now)
            .withHolders()
            .each(connection, sql.table() + " WHERE " + where, false, offer);

    constexpr qint64 charactersABatch = 4'000'000;
    constexpr qint64 mostABatch = 20'000;
    Row last;
    for (;;) {
        const qint64 limit = range.batch;
        qint64 read = 0;
        qint64 characters = 1;
        const QString rest =
            allOf({where, last.isEmpty() ? QString() : sql.after(order, last, false)}) + sql.orderBy(order);
        const auto handOn = [&](const Run& run) {
            ++read;
            characters += charactersIn(run.row);
            last = run.position.values;
            return offer(run);
        };
        Runs waiting; // From the first that was cut, to keep their order.
        TRY(RunReader(sql, {Detail::Bounded, limit}, now, order)
                .withHolders()
                .each(connection, sql.table() + " WHERE " + rest + " LIMIT " + QString::number(limit), true,
                      [&](Run& run) {
                          if (waiting.isEmpty() && !run.isCut())
                              return handOn(run);
                          waiting << std::move(run);
                          return Result<>();
                      }));
        TRY(eachUncut(store, waiting, handOn));
        if (read < limit)
            return {};
        range.batch = std::clamp<qint64>(limit * charactersABatch / characters, 1, std::min(limit * 8, mostABatch));
    }
}

} // namespace ledgerdesk

#include "core/store/store.h"

#include "core/redis/redis_store.h"
#include "core/store/audit_record.h"
#include "core/store/sql_store.h"

#include <ranges>

namespace ledgerdesk {

namespace {

/// Tells apart rows that share an identity.
bool continues(const Run& again, const Run& run)
{
    return std::ranges::equal(again.row, run.row, [](const Cell& whole, const Cell& start) {
        return start.isCut() ? whole.text.startsWith(start.text) : whole == start;
    });
}

/// The rest of the row stays as it was when it matched.
void takeCutValues(Run& run, const Runs& matches)
{
    const auto again = std::ranges::find_if(matches, [&](const Run& match) {
        return matches.size() == 1 ? match.keyCells == run.keyCells : continues(match, run);
    });
    if (again == matches.end())
        return;
    for (const auto& [cell, whole] : std::views::zip(run.row, again->row)) {
        if (cell.isCut())
            cell = whole;
    }
}

} // namespace

std::unique_ptr<Store> makeStore(const Ledger& ledger, const std::stop_token& stop)
{
    std::unique_ptr<Store> store =
        ledger.definition.address.speaksSql()
            ? makeSqlStore(ledger, std::make_unique<Connection>(ledger.definition.address, Access::Read))
            : makeRedisStore(ledger);
    store->setStop(stop);
    return store;
}

Result<> eachUncut(Store& store, const Runs& runs, const std::function<Result<>(const Run&)>& take)
{
    const qsizetype atOnce = std::max<qsizetype>(runs.size() / 16, 1);
    for (qsizetype first = 0; first < runs.size(); first += atOnce) {
        Runs part = runs.mid(first, atOnce);
        QList<Run*> cut;
        QList<RunRef> refs;
        for (Run& run : part) {
            if (run.isCut()) {
                cut << &run;
                refs << refOf(run);
            }
        }
        {
            const QList<Standing> again =
                cut.isEmpty() ? QList<Standing>() : TRY(store.standings(refs, Detail::Bounded));
            for (const auto& [run, standing] : std::views::zip(cut, again))
                takeCutValues(*run, standing.matches);
        }
        if (cut.size() > 1) {
            TRY(eachUncut(store, part, take));
            continue;
        }
        for (const Run& run : std::as_const(part))
            TRY(take(run));
    }
    return {};
}

Result<> eachAuditEntry(Store& store, AuditQuery query, const std::function<Result<>(const AuditEntries&)>& take)
{
    constexpr qint64 mostAtOnce = 5000;
    constexpr qint64 charactersAtOnce = 8'000'000;
    for (query.limit = query.withImages ? 2 : mostAtOnce;;) {
        const AuditEntries entries = TRY(store.audit(query));
        TRY(take(entries));
        if (entries.size() < query.limit)
            return {};
        query.after = entries.last();
        qint64 characters = 1;
        for (const AuditEntry& entry : entries)
            characters += charactersIn(entry);
        query.limit =
            std::clamp<qint64>(query.limit * charactersAtOnce / characters, 1, std::min(query.limit * 16, mostAtOnce));
    }
}

} // namespace ledgerdesk

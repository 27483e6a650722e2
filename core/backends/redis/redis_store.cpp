#include "core/backends/redis/redis_store.h"

#include "core/backends/redis/own_keys.h"
#include "core/backends/redis/redis_changes.h"
#include "core/backends/redis/run_matcher.h"
#include "core/base/glob.h"
#include "core/base/lists.h"
#include "core/model/row_search.h"
#include "core/store/read_in_parts.h"
#include "core/store/tallier.h"

#include <QSet>

namespace ledgerdesk {

namespace {

using Item = KeyIndex::Item;
using Index = std::shared_ptr<const KeyIndex>;

constexpr qsizetype keysAtOnce = 1000;

/// Newest first, and those with no time last.
bool comesBefore(const Item& a, const Item& b)
{
    return a.firstSeen != b.firstSeen ? a.firstSeen > b.firstSeen : a.key > b.key;
}

/// Once its fields have been read out of it, no more of a value is kept than a SQL store would have read.
void shorten(Run& run, const Ledger& ledger, Detail detail, qint64 rows)
{
    if (detail == Detail::Brief)
        return abridge(run, ledger);
    const qint64 longest = detail == Detail::Whole ? longestValue : std::max<qint64>(400, longestValue / rows);
    for (const auto& [column, cell] : std::views::zip(ledger.table.columns, run.row)) {
        if (cell.text.size() > longest && !ledger.mapping.versionColumns().contains(column.name))
            cell = {Cell::Kind::Cut, cell.text.left(longest)};
    }
}

Instant bucketOf(Instant firstSeen, Duration grain)
{
    return firstSeen == undated ? undated : firstSeen - firstSeen.time_since_epoch() % grain;
}

class RedisStore : public Store {
public:
    RedisStore(const Ledger& ledger, const Opener& opener)
        : Store(ledger, opener), m_client(m_ledger.definition.address), m_runs(m_ledger),
          m_shared(SharedIndex::of(m_ledger)), m_isOwn(ownKeysOf(m_ledger.definition))
    {
        m_client.setStop(opener.stop);
    }

    void setStop(std::stop_token stop) override
    {
        m_client.setStop(stop);
        Store::setStop(std::move(stop));
    }
    Result<Instant> now() override { return m_client.now(); }

    // The index only says which keys to read. What is returned is as it is now.
    Result<Runs> page(const PageQuery& query) override
    {
        const RunMatcher matcher(m_ledger, query.filter, TRY(now()));
        const RowSearch search = TRY(RowSearch::of(m_ledger, query));
        QList<Item> items = TRY(candidates(query, matcher));
        if (query.after) {
            const Item after{bytesOf(query.after->values[1]), instantAt(query.after->values[0].integer())};
            items.removeIf([&](const Item& item) { return !comesBefore(after, item); });
        }
        const auto later = [](const Item& a, const Item& b) { return comesBefore(b, a); };
        std::ranges::make_heap(items, later);
        Runs runs;
        for (qint64 wanted = query.limit; wanted > 0 && !items.isEmpty();) {
            QHash<QByteArray, Instant> places;
            QByteArrayList keys;
            while (keys.size() < (query.filter.looksInRows() ? keysAtOnce : std::min<qint64>(wanted, keysAtOnce)) &&
                   !items.isEmpty()) {
                std::ranges::pop_heap(items, later);
                places[items.last().key] = items.last().firstSeen;
                keys << items.takeLast().key;
            }
            TRY(read(keys, query.afresh ? Holders::Freshness::Now : Holders::Freshness::Recent, [&](Runs some) {
                for (Run& run : some) {
                    if (wanted == 0 || !matcher.passes(run) || !search.passes(run))
                        continue;
                    run.position = {
                        {Cell::ofInteger(millis(places[bytesOf(run.keyCells.last())])), run.keyCells.last()},
                        undated,
                        1};
                    shorten(run, m_ledger, query.detail, query.limit);
                    query.take ? query.take(run) : runs.append(std::move(run));
                    --wanted;
                }
                return Result<bool>(true);
            }));
        }
        return runs;
    }

    Result<> each(const Filter& filter, IdSpan /*ids*/, const std::function<Result<>(const Run&)>& take) override
    {
        const RunMatcher matcher(m_ledger, filter, TRY(now()));
        const RowSearch search = TRY(RowSearch::of(m_ledger, {.filter = filter}));
        return eachBatch(filter, [&](const Runs& runs) -> Result<bool> {
            for (const Run& run : runs) {
                if (matcher.passes(run) && search.admits(run.row))
                    TRY(take(run));
            }
            return true;
        });
    }

    // Which are the newest is known only after a scan. Until then, any will do.
    Result<Runs> recent(qint64 limit) override
    {
        if (m_shared->hasAny())
            return page({.limit = limit});
        Runs runs;
        TRY(eachBatch({}, [&](Runs more) {
            for (Run& run : more)
                shorten(run, m_ledger, Detail::Brief, limit);
            return Result<bool>((runs << more).size() < limit);
        }));
        return runs.mid(0, limit);
    }

    Result<QList<CurrentRun>> currentRuns(const QList<RunRef>& runs, const CurrentRunsQuery& query) override
    {
        QList<CurrentRun> found(runs.size());
        for (qsizetype first = 0; first < runs.size(); first += keysAtOnce) {
            TRY(eachCurrentKey(runs.mid(first, keysAtOnce), query.purpose, [&](qsizetype place, ReadKey key) {
                for (Run& run : key.current.matches)
                    shorten(run, m_ledger, query.detail, runs.size());
                found[first + place] = key.current;
                return Result<>();
            }));
        }
        return found;
    }

    Result<DurationsByWorkflow> durations(const DurationQuery& query) override
    {
        DurationsByWorkflow took;
        TRY(eachDuration(
            query, [&](const QString& workflow, const Item& item) { ++took[workflow][Duration(item.millisTaken)]; }));
        for (const QString& workflow : query.exceptWorkflows)
            took.remove(workflow);
        return took;
    }

    Result<QList<Durations>> durationsOverTime(const DurationQuery& query, const QList<Instant>& starts) override
    {
        QList<Durations> took(starts.size());
        TRY(eachDuration(query, [&](const QString&, const Item& item) {
            if (const qsizetype next = std::ranges::upper_bound(starts, item.firstSeen) - starts.begin(); next > 0)
                ++took[next - 1][Duration(item.millisTaken)];
        }));
        return took;
    }

    Result<Slice> count(const CountQuery& query) override
    {
        const Index index = TRY(m_shared->get(m_ledger, m_client, SharedIndex::Age::New, query.progress));
        const Instant time = TRY(now());
        Slice slice{.stateWords = index->stateWords, .countedAt = time};
        Tallier tallier(m_ledger, slice, query.mostClaims);
        const RunMatcher matcher(m_ledger, TRY(withRowsFound(*this, query.scope, {})), slice.countedAt);
        Runs claims;
        Run settled;
        for (const Item& item : index->items) {
            if (!matcher.passes(*index, item))
                continue;
            if (item.state == State::Pending) {
                claims << index->open[item.open];
                continue;
            }
            settled.state = item.state;
            settled.workflow = index->workflows[item.workflow];
            settled.duplicates = item.duplicates;
            tallier.add(settled, bucketOf(item.firstSeen, query.grain));
        }
        m_holders->lookUp(claims, Holders::Freshness::Recent, stop());
        for (const Run& claim : std::as_const(claims))
            tallier.add(claim, bucketOf(claim.firstSeen.value_or(undated), query.grain));
        return slice;
    }

    Result<Slice> recount(const KnownClaims& claims, Duration grain) override
    {
        Slice slice{.countedAt = TRY(now())};
        Tallier tallier(m_ledger, slice, claims.identities.size());
        const QList<RunRef> refs = listOf(claims.identities, [](const Row& key) { return RunRef{key, key}; });
        for (const CurrentRun& current : TRY(currentRuns(refs, {}))) {
            for (const Run& run : current.matches)
                tallier.add(run, bucketOf(run.firstSeen.value_or(undated), grain));
        }
        return slice;
    }

    Result<QList<Frequent>> frequent(const FrequentQuery& query) override
    {
        const Index index = TRY(m_shared->get(m_ledger, m_client, SharedIndex::Age::Any));
        const Filter filter = TRY(withRowsFound(*this, query.filter, {}));
        const RunMatcher matcher(m_ledger, filter, TRY(now()));
        QHash<QString, qint64> counts;
        for (const Item& item : index->items) {
            if (query.topic == Topic::Errors && item.state == State::Failed && matcher.passes(*index, item))
                ++counts[m_ledger.shown(index->open[item.open], Field::Error, Secrets::Revealed)
                             .left(errorStartLength)];
            if (query.topic == Topic::Duplicates && item.duplicates > 0 && matcher.passes(*index, item))
                counts[cellOfBytes(item.key).text] = item.duplicates;
        }
        QList<Frequent> found;
        for (auto count = counts.cbegin(); count != counts.cend(); ++count)
            found << Frequent{count.key(), count.value()};
        std::ranges::sort(found, std::greater(), &Frequent::count);
        return found.mid(0, query.limit);
    }

    Result<QList<Row>> recentKeys(qint64 limit) override
    {
        return keysWhere(limit, [](const QByteArray&) { return true; });
    }

    // The prefix has a case of its own, so only padding and parts tell.
    Result<QList<Row>> oddKeys(const OddKeyQuery& query) override
    {
        QByteArrayList parts;
        for (const QString& part : query.parts)
            parts << part.toUtf8();
        return keysWhere(query.limit, [&](const QByteArray& key) {
            return key.trimmed().size() != key.size() ||
                   std::ranges::any_of(parts, [&](const QByteArray& part) { return key.contains(part); });
        });
    }

    Result<Preflight> preflight(Purpose /*purpose*/, const QList<Example>& examples) override
    {
        if (TRY(m_client.isReplica()))
            return fail(Error::Kind::Refused, tr("This server is a replica. Connect to the primary to make repairs."));
        Preflight ready{exampleCommands(m_ledger, examples)};
        if (m_client.call({"INFO", "memory"}).value_or(Reply()).text.contains("maxmemory_policy:allkeys"))
            ready.cautions << tr("This server evicts any key when it is full, the audit included.");
        return ready;
    }

    Result<> change(const Batch& batch) override
    {
        Result<> changed = changeKeys(m_client, m_ledger, m_audit, batch, [&] { return hold(batch); });
        m_shared->noteChange();
        return changed;
    }

    Result<> record(AuditEntries entries) override
    {
        const Instant time = TRY(now());
        RedisCommand push{"RPUSH", auditKeyOf(m_ledger.definition)};
        for (AuditEntry& entry : entries) {
            entry.at = time;
            entry.repair.account = m_client.address().user;
            push << encodeAuditEntry(entry);
        }
        TRY(m_client.write(push));
        return {};
    }

    Result<AuditEntries> audit(const AuditQuery& query) override { return m_audit.read(m_client, m_ledger, query); }

private:
    Result<> eachDuration(const DurationQuery& query,
                          const std::function<void(const QString& workflow, const Item&)>& take)
    {
        const Index index = TRY(m_shared->get(m_ledger, m_client, SharedIndex::Age::Any));
        const RunMatcher matcher(m_ledger, TRY(withRowsFound(*this, query.filter, {})), localNow());
        const auto isSlow = [](const Item& item) { return Duration(item.millisTaken) > quickRun; };
        const QSet<QString> repaired =
            std::ranges::any_of(index->items, isSlow)
                ? setOf(audit({.withSnapshots = false}).value_or(AuditEntries()), &AuditEntry::key)
                : QSet<QString>();
        for (const Item& item : index->items) {
            if (item.millisTaken >= 0 && matcher.passes(*index, item) &&
                !(isSlow(item) && repaired.contains(cellOfBytes(item.key).text)))
                take(index->workflows[item.workflow], item);
        }
        return {};
    }

    Result<Runs> runsOf(const Records& records, Holders::Freshness freshness)
    {
        const Instant time = TRY(now());
        Runs runs = listOf(records, [&](const Record& record) { return m_runs.of(record, time); });
        m_holders->lookUp(runs, freshness, stop());
        return runs;
    }

    Result<> read(const QByteArrayList& keys, Holders::Freshness freshness,
                  const std::function<Result<bool>(Runs)>& take)
    {
        return eachRecord(m_client, keys, Expiry::Read, [&](const Records& records) -> Result<bool> {
            return take(TRY(runsOf(records, freshness)));
        });
    }

    /// Those that the filter names, which takes no scan, or else all.
    Result<> eachBatch(const Filter& filter, const std::function<Result<bool>(const Runs&)>& take)
    {
        const auto offer = [&](const QByteArrayList& keys) -> Result<bool> {
            Result<bool> wantsMore = true;
            TRY(read(keys, Holders::Freshness::Recent, [&](const Runs& runs) { return wantsMore = take(runs); }));
            return wantsMore;
        };
        if (filter.keys.isEmpty())
            return scanKeys(m_client, {m_ledger.table.name.name, m_isOwn}, offer);
        const QRegularExpression pattern = globExpression(m_ledger.table.name.name);
        QSet<QByteArray> named;
        for (const QString& key : filter.keys) {
            for (const QByteArray& bytes : {key.toUtf8(), QByteArray::fromHex(key.toLatin1())}) {
                if (cellOfBytes(bytes).text == key && m_isOwn(bytes) &&
                    pattern.match(QString::fromUtf8(bytes)).hasMatch())
                    named << bytes;
            }
        }
        const QByteArrayList keys = named.values();
        for (qsizetype first = 0; first < keys.size(); first += keysAtOnce)
            TRY(offer(keys.mid(first, keysAtOnce)));
        return {};
    }

    Result<QList<Item>> candidates(const PageQuery& query, const RunMatcher& matcher)
    {
        QList<Item> items;
        if (!query.filter.keys.isEmpty()) {
            TRY(eachBatch(query.filter, [&](const Runs& runs) {
                for (const Run& run : runs)
                    items << Item{bytesOf(run.keyCells.last()), run.firstSeen.value_or(undated)};
                return Result<bool>(true);
            }));
            return items;
        }
        const Index index =
            TRY(m_shared->get(m_ledger, m_client, query.afresh ? SharedIndex::Age::New : SharedIndex::Age::Any));
        std::ranges::copy_if(index->items, std::back_inserter(items),
                             [&](const Item& item) { return matcher.passes(*index, item); });
        return items;
    }

    /// Hands on those that are there, each with its place.
    Result<> eachCurrentKey(const QList<RunRef>& refs, Purpose purpose,
                            const std::function<Result<>(qsizetype, ReadKey)>& take)
    {
        const QByteArrayList keys = listOf(refs, [](const RunRef& ref) { return bytesOf(ref.keyCells.last()); });
        qsizetype place = -1;
        return eachRecord(m_client, keys, Expiry::Read, [&](Records records) -> Result<bool> {
            if (purpose != Purpose::Look)
                TRY(readFieldExpiries(m_client, records));
            const Runs runs = TRY(runsOf(records, Holders::Freshness::Now));
            for (const auto& [record, run] : std::views::zip(records, runs)) {
                place = keys.indexOf(record.key, place + 1);
                TRY(take(place, {{.matches = {run}, .whyNoUndo = whyNoUndo(m_ledger, record, run)}, record}));
            }
            return true;
        });
    }

    Result<QList<ReadKey>> hold(const Batch& batch)
    {
        QList<ReadKey> held(batch.targets.size());
        TRY(eachCurrentKey(batch.targets, batch.purpose, [&](qsizetype place, ReadKey key) {
            held[place] = std::move(key);
            return Result<>();
        }));
        return held;
    }

    Result<QList<Row>> keysWhere(qint64 limit, const std::function<bool(const QByteArray&)>& test)
    {
        const Index index = TRY(m_shared->get(m_ledger, m_client, SharedIndex::Age::Any));
        QList<Row> keys;
        for (const Item& item : index->items) {
            if (keys.size() < limit && test(item.key))
                keys << Row{cellOfBytes(item.key)};
        }
        return keys;
    }

    RedisClient m_client;
    RunsOfRecords m_runs;
    std::shared_ptr<SharedIndex> m_shared;
    std::function<bool(const QByteArray&)> m_isOwn;
    RedisAudit m_audit;
};

} // namespace

std::unique_ptr<Store> makeRedisStore(const Ledger& ledger, const Opener& opener)
{
    return std::make_unique<RedisStore>(ledger, opener);
}

} // namespace ledgerdesk

#include "core/redis/redis_store.h"

#include "core/base/glob.h"
#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/n8n/holders.h"
#include "core/redis/key_index.h"
#include "core/redis/own_keys.h"
#include "core/redis/redis_audit.h"
#include "core/redis/redis_changes.h"
#include "core/redis/sieve.h"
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

Instant bucketOf(Instant firstSeen, Duration grain)
{
    return firstSeen == undated ? undated : firstSeen - firstSeen.time_since_epoch() % grain;
}

class RedisStore : public Store {
public:
    explicit RedisStore(Ledger ledger)
        : m_ledger(std::move(ledger)), m_client(m_ledger.definition.address), m_runs(m_ledger), m_holders(m_ledger),
          m_shared(SharedIndex::of(m_ledger)), m_isOwn(ownKeysOf(m_ledger.definition))
    {
    }

    const Ledger& ledger() const override { return m_ledger; }
    void setStop(std::stop_token stop) override { m_client.setStop(std::move(stop)); }
    std::stop_token stop() const override { return m_client.stop(); }
    Result<Instant> now() override { return m_client.now(); }

    // The index only says which keys to read. What is returned is as it is now.
    Result<Runs> page(const PageQuery& query) override
    {
        const Sieve sieve(m_ledger, query.filter, TRY(now()));
        QList<Item> items = TRY(candidates(query, sieve));
        if (query.after) {
            const Item after{bytesOf(query.after->values[1]), instantAt(query.after->values[0].integer())};
            items.removeIf([&](const Item& item) { return !comesBefore(after, item); });
        }
        const auto later = [](const Item& a, const Item& b) { return comesBefore(b, a); };
        std::ranges::make_heap(items, later);
        Runs runs;
        while (runs.size() < query.limit && !items.isEmpty()) {
            QHash<QByteArray, Instant> places;
            QByteArrayList keys;
            while (keys.size() < std::min<qint64>(query.limit - runs.size(), keysAtOnce) && !items.isEmpty()) {
                std::ranges::pop_heap(items, later);
                places[items.last().key] = items.last().firstSeen;
                keys << items.takeLast().key;
            }
            for (Run& run : TRY(read(keys, query.afresh ? Holders::Freshness::Now : Holders::Freshness::Recent))) {
                run.position = {
                    {Cell::ofInteger(millis(places[bytesOf(run.keyCells.last())])), run.keyCells.last()}, undated, 1};
                if (sieve.passes(run))
                    runs << std::move(run);
            }
        }
        return runs;
    }

    Result<> each(const Filter& filter, IdSpan /*ids*/, const std::function<Result<>(const Run&)>& take) override
    {
        const Sieve sieve(m_ledger, filter, TRY(now()));
        return eachBatch(filter, [&](const Runs& runs) -> Result<bool> {
            for (const Run& run : runs) {
                if (sieve.passes(run))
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
        TRY(eachBatch({}, [&](const Runs& more) { return Result<bool>((runs << more).size() < limit); }));
        return runs.mid(0, limit);
    }

    Result<QList<Standing>> standings(const QList<RunRef>& runs, Detail /*detail*/, bool /*withDependents*/) override
    {
        QList<Standing> found;
        for (qsizetype first = 0; first < runs.size(); first += keysAtOnce) {
            for (const HeldKey& key : TRY(hold(runs.mid(first, keysAtOnce))))
                found << key.standing;
        }
        return found;
    }

    Result<std::optional<IdLayout>> idLayout(qint64 /*tailRows*/) override { return std::nullopt; }
    Result<bool> isIndexedByTime() override { return false; }

    Result<Slice> count(const CountQuery& query) override
    {
        const Index index = TRY(m_shared->get(m_ledger, m_client, SharedIndex::Age::New, query.progress));
        const Instant time = TRY(now());
        Slice slice{.stateWords = index->stateWords, .countedAt = time};
        Tallier tallier(m_ledger, slice, query.mostClaims);
        const Sieve sieve(m_ledger, query.scope, slice.countedAt);
        Runs claims;
        Run settled;
        for (const Item& item : index->items) {
            if (!sieve.passes(*index, item))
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
        m_holders.lookUp(claims, Holders::Freshness::Recent, stop());
        for (const Run& claim : std::as_const(claims))
            tallier.add(claim, bucketOf(claim.firstSeen.value_or(undated), query.grain));
        return slice;
    }

    Result<Slice> recount(const KnownClaims& claims, Duration grain) override
    {
        Slice slice{.countedAt = TRY(now())};
        Tallier tallier(m_ledger, slice, claims.identities.size());
        const QList<RunRef> refs = listOf(claims.identities, [](const Row& key) { return RunRef{key, key}; });
        for (const Standing& standing : TRY(standings(refs, Detail::Brief, false))) {
            for (const Run& run : standing.matches)
                tallier.add(run, bucketOf(run.firstSeen.value_or(undated), grain));
        }
        return slice;
    }

    Result<Slice> countLoggedDuplicates(const CountQuery& /*query*/) override { return onlyInSql(); }
    Result<QStringList> helpfulIndexes() override { return QStringList(); }
    Result<QMultiHash<QString, Image>> lookUp(const Related& /*related*/, const QStringList& /*values*/) override
    {
        return onlyInSql();
    }
    Result<TriggerWork> triggerWork(Action /*action*/, Instant /*cutoff*/) override { return onlyInSql(); }
    Result<> changeTrigger(const RepairHeader& /*header*/, Instant /*cutoff*/) override { return onlyInSql(); }
    Result<TableFacts> facts() override { return TableFacts(); }

    Result<QList<Frequent>> frequent(const FrequentQuery& query) override
    {
        const Index index = TRY(m_shared->get(m_ledger, m_client, SharedIndex::Age::Any));
        const Sieve sieve(m_ledger, query.filter, TRY(now()));
        QHash<QString, qint64> counts;
        for (const Item& item : index->items) {
            if (query.topic == Topic::Errors && item.state == State::Failed && sieve.passes(*index, item))
                ++counts[m_ledger.shown(index->open[item.open], Field::Error, Secrets::Revealed)
                             .left(errorStartLength)];
            if (query.topic == Topic::Duplicates && item.duplicates > 0 && sieve.passes(*index, item))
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

    Result<Readiness> readiness(const RepairHeader& header, const QList<Example>& examples) override
    {
        if (header.action == Action::Import)
            return onlyInSql();
        if (TRY(m_client.isReplica()))
            return fail(Error::Kind::Refused, tr("This server is a replica. Connect to the primary to make repairs."));
        Readiness ready{exampleCommands(m_ledger, header, examples)};
        if (m_client.call({"INFO", "memory"}).value_or(Reply()).text.contains("maxmemory_policy:allkeys"))
            ready.cautions << tr("This server evicts any key when it is full, the audit included.");
        return ready;
    }

    Result<> change(const Batch& batch) override
    {
        m_holders.connect();
        Result<> changed = changeKeys(m_client, m_ledger, batch, [&] { return hold(batch.targets); });
        m_shared->noteChange();
        return changed;
    }

    Result<AuditEntries> audit(const AuditQuery& query) override { return m_audit.read(m_client, m_ledger, query); }

private:
    static std::unexpected<Error> onlyInSql()
    {
        return fail(Error::Kind::Refused, tr("That needs a ledger in a SQL database."));
    }

    Result<Runs> runsOf(const Records& records, Holders::Freshness freshness)
    {
        const Instant time = TRY(now());
        Runs runs = listOf(records, [&](const Record& record) { return m_runs.of(record, time); });
        m_holders.lookUp(runs, freshness, stop());
        return runs;
    }

    Result<Runs> read(const QByteArrayList& keys, Holders::Freshness freshness)
    {
        return runsOf(TRY(readRecords(m_client, keys, Expiry::Read)), freshness);
    }

    /// Those that the filter names, which takes no scan, or else all.
    Result<> eachBatch(const Filter& filter, const std::function<Result<bool>(const Runs&)>& take)
    {
        const auto offer = [&](const QByteArrayList& keys) -> Result<bool> {
            return take(TRY(read(keys, Holders::Freshness::Recent)));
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

    Result<QList<Item>> candidates(const PageQuery& query, const Sieve& sieve)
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
                             [&](const Item& item) { return sieve.passes(*index, item); });
        return items;
    }

    Result<QList<HeldKey>> hold(const QList<RunRef>& refs)
    {
        QByteArrayList keys;
        for (const RunRef& ref : refs)
            keys << bytesOf(ref.keyCells.last());
        const Records records = TRY(readRecords(m_client, keys, Expiry::Read));
        const Runs runs = TRY(runsOf(records, Holders::Freshness::Now));
        QList<HeldKey> held(refs.size());
        for (qsizetype index = 0, found = 0; index < keys.size() && found < records.size(); ++index) {
            if (records[found].key == keys[index]) {
                held[index] = {{.matches = {runs[found]}}, records[found]};
                ++found;
            }
        }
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

    Ledger m_ledger;
    RedisClient m_client;
    RunsOfRecords m_runs;
    Holders m_holders;
    std::shared_ptr<SharedIndex> m_shared;
    std::function<bool(const QByteArray&)> m_isOwn;
    RedisAudit m_audit;
};

} // namespace

std::unique_ptr<Store> makeRedisStore(const Ledger& ledger)
{
    return std::make_unique<RedisStore>(ledger);
}

} // namespace ledgerdesk

#include "core/workflow_data/read_entries.h"

#include "core/base/text.h"
#include "core/model/evidence.h"
#include "core/model/row_snapshot.h"
#include "core/model/vocabulary.h"
#include "core/store/run_maker.h"
#include "core/store/store.h"
#include "core/workflow_data/interpret.h"
#include "core/workflow_data/n8n_entries.h"

#include <QJsonDocument>
#include <QSet>

namespace ledgerdesk {

namespace {

using Kind = EntryTableShape::Kind;

QString remarkOnLock(const Ledger& ledger, const Run& run, Instant now)
{
    if (run.state != State::Pending)
        return tr("free");
    const QString holder = elided(ledger.shown(run, Field::Holder, Secrets::Masked), 40);
    const std::optional<Instant> taken = run.claimed ? run.claimed : run.firstSeen;
    QStringList parts{(holder.isEmpty() ? tr("held") : tr("held by %1").arg(holder)) +
                          (taken ? tr(" for %1").arg(formatAge(now - *taken)) : QString()),
                      run.execution ? holderLabel(run) : QString()};
    const std::optional<Instant> end = run.signs.leaseEnd;
    const QString when = end > now ? tr("expires in %1") : tr("expired %1 ago");
    parts << (end ? when.arg(formatAge(std::chrono::abs(*end - now))) : tr("never expires"));
    if (ledger.isStuck(run, now))
        parts.prepend(tr("stuck"));
    parts.removeAll(QString());
    return parts.join(", ");
}

/// Turns the rows of one table into entries.
class EntryMaker {
public:
    EntryMaker(const WorkflowData& workflowData, qsizetype table, Instant now)
        : m_workflowData(workflowData), m_table(table), m_ledger(workflowData.tables[table].ledger),
          m_versions(m_ledger, Action::Set), m_now(now)
    {
    }

    Entry of(const Run& run) const
    {
        Entry entry{.source = m_ledger.title(),
                    .workflow = run.workflow,
                    .key = run.bareKey(),
                    .written = run.signs.unreadable ? std::nullopt : run.signs.lastSign,
                    .expires = run.signs.leaseEnd,
                    .table = m_table,
                    .row = refOf(run),
                    .version = m_versions.of(run.row)};
        const Kind kind = m_workflowData.tables[m_table].kind;
        if (kind == Kind::Values) {
            const Cell value = run.row.value(m_ledger.table.indexOf(m_ledger.definition.valueColumn));
            entry.isCut = value.isCut();
            entry.value =
                entry.isCut ? value.text : m_ledger.shown(m_ledger.definition.valueColumn, value, Secrets::Revealed);
            if (entry.workflow.isEmpty() && entry.key.startsWith("cache:") && entry.key.count(':') > 1)
                entry.workflow = entry.key.section(':', 1, 1);
            interpret(entry, m_workflowData.definition.integrations, m_now);
            return entry;
        }
        entry.value =
            QString::fromUtf8(QJsonDocument(shownSnapshot(m_ledger, snapshotOf(m_ledger, run.row), Secrets::Revealed))
                                  .toJson(QJsonDocument::Compact));
        entry.kind = kind == Kind::Locks ? EntryKind::Lock : EntryKind::IdMapping;
        if (kind == Kind::Locks) {
            entry.remark = remarkOnLock(m_ledger, run, m_now);
            entry.alarming = m_ledger.isStuck(run, m_now);
        } else {
            entry.key = run.keyCells[run.keyCells.size() - 2].text + " → " + run.bareKey();
            entry.remark = joinKey(run.keyCells.first(run.keyCells.size() - 2));
        }
        return entry;
    }

private:
    const WorkflowData& m_workflowData;
    qsizetype m_table;
    const Ledger& m_ledger;
    Versions m_versions;
    Instant m_now;
};

/// The table with only one of its two ids in its key.
Ledger sideOf(Ledger mappings, qsizetype side)
{
    mappings.mapping.key.removeAt(mappings.mapping.key.size() - 1 - side);
    return mappings;
}

QString keyOnSide(Row key, qsizetype side)
{
    key.removeAt(key.size() - 1 - side);
    return joinKey(key);
}

/// A table may be named without its schema, and a place in n8n by its last words.
bool isSource(const QString& source, const QString& typed)
{
    return (' ' + source).endsWith(' ' + typed, Qt::CaseInsensitive) ||
           source.endsWith('.' + typed, Qt::CaseInsensitive);
}

/// Among equals by workflow, source and key, with the id mappings last.
bool comesBefore(const Entry& a, const Entry& b, const EntryOrder& order)
{
    const auto compare = [&]() -> std::strong_ordering {
        switch (order.by) {
        case EntryOrder::By::Kind: return a.kind <=> b.kind;
        case EntryOrder::By::Workflow:
            return order.descending ? a.workflow.compare(b.workflow) <=> 0 : std::strong_ordering::equal;
        case EntryOrder::By::Key: return a.key.compare(b.key, Qt::CaseInsensitive) <=> 0;
        case EntryOrder::By::Age: return b.written <=> a.written;
        case EntryOrder::By::Size: return a.bytes <=> b.bytes;
        case EntryOrder::By::Remark:
            return a.alarming != b.alarming ? b.alarming <=> a.alarming : a.remark.compare(b.remark) <=> 0;
        }
        Q_UNREACHABLE();
    };
    if (order.by == EntryOrder::By::Age && a.written.has_value() != b.written.has_value())
        return a.written.has_value();
    if (const std::strong_ordering found = compare(); std::is_neq(found))
        return std::is_lt(found) != order.descending;
    const auto place = [](const Entry& entry) {
        return std::tuple<bool, const QString&, const QString&, const QString&>(
            entry.kind == EntryKind::IdMapping, entry.workflow, entry.source, entry.key);
    };
    return place(a) < place(b);
}

class Lister {
public:
    Lister(const WorkflowData& workflowData, const EntryQuery& query, Opener opener)
        : m_workflowData(workflowData), m_query(query), m_keys(query.keys.begin(), query.keys.end()),
          m_opener(std::move(opener))
    {
    }

    bool wants(EntryKind kind) const { return m_query.kinds.isEmpty() || m_query.kinds.contains(kind); }

    void offer(Entry entry)
    {
        if (!entry.workflow.isEmpty())
            workflows << entry.workflow;
        const auto isNamed = [&] {
            const auto names = [&](const Cell& id) { return m_keys.contains(id.text); };
            return m_keys.contains(entry.key) ||
                   (entry.kind == EntryKind::IdMapping && std::ranges::any_of(entry.row.keyCells.last(2), names));
        };
        if (!wants(entry.kind) ||
            (m_query.workflow && m_query.workflow != entry.workflow && m_query.workflow != entry.workflowId) ||
            (!m_query.source.isEmpty() && !isSource(entry.source, m_query.source)) ||
            (!m_keys.isEmpty() && !isNamed()) || (m_query.test && !m_query.test(entry, list.now)))
            return;
        if (!m_query.search.isEmpty() && !entry.key.contains(m_query.search, Qt::CaseInsensitive)) {
            if (keyNamesSecret(entry.key) || entry.hasSeen(m_query.search) != true)
                return;
            entry.remark = tr("has seen it; %1").arg(entry.remark);
        }
        constexpr qsizetype longestKept = 2000;
        if (entry.table && entry.value.size() > longestKept)
            entry.value.clear();
        list.entries << std::move(entry);
        if (list.entries.size() / 2 > m_query.limit)
            trim();
    }

    /// No limit may hide a lock.
    void trim()
    {
        if (list.entries.size() <= m_query.limit)
            return;
        std::ranges::nth_element(
            list.entries, list.entries.begin() + m_query.limit, [&](const Entry& a, const Entry& b) {
                const bool isLock = a.kind == EntryKind::Lock;
                return isLock != (b.kind == EntryKind::Lock) ? isLock : comesBefore(a, b, m_query.order);
            });
        list.leftOut += list.entries.size() - m_query.limit;
        list.entries.resize(m_query.limit);
    }

    Result<> readTable(qsizetype index)
    {
        const EntryTable& table = m_workflowData.tables[index];
        const bool wanted = table.kind == Kind::Values
                                ? m_query.kinds.isEmpty() || std::ranges::any_of(m_query.kinds, isKeyValue)
                                : wants(table.kind == Kind::Locks ? EntryKind::Lock : EntryKind::IdMapping);
        if (!wanted)
            return {};
        const std::unique_ptr<Store> store = openStore(table.ledger, m_opener);
        list.now = TRY(store->now());
        const EntryMaker maker(m_workflowData, index, list.now);
        if (table.kind == Kind::Mappings)
            return readMappings(*store, maker);
        return store->each({.keys = m_query.keys}, {}, [&](const Run& run) {
            // What else is kept there belongs to no workflow.
            if (Entry entry = maker.of(run); !table.isShared || entry.kind != EntryKind::Value ||
                                             !m_query.keys.isEmpty() ||
                                             suggests(entry.key.section(':', 0, 0), Sense::EntryTable))
                offer(std::move(entry));
            return Result<>();
        });
    }

    EntryList list{.now = localNow()};
    QSet<QString> workflows;

private:
    Result<> readMappings(Store& store, const EntryMaker& maker)
    {
        constexpr qint64 mostListed = 200;
        std::array<QSet<QString>, 2> twice;
        QSet<Row> offered;
        const auto take = [&](const Run& run) {
            Entry entry = maker.of(run);
            entry.alarming =
                twice[0].contains(keyOnSide(run.keyCells, 0)) || twice[1].contains(keyOnSide(run.keyCells, 1));
            if (entry.alarming)
                entry.remark = entry.remark.isEmpty() ? tr("mapped twice") : tr("mapped twice; %1").arg(entry.remark);
            if (!offered.contains(run.identity))
                offer(entry);
            offered << run.identity;
            return Result<>();
        };
        std::array<std::unique_ptr<Store>, 2> sides;
        for (const qsizetype side : {0, 1}) {
            sides.at(side) = openStore(sideOf(store.ledger(), side), m_opener);
            for (const Frequent& id :
                 TRY(sides.at(side)->frequent({.topic = Topic::RepeatedWork, .limit = mostListed})))
                twice.at(side) << id.text;
        }
        if (m_query.everyMapping || !m_query.search.isEmpty())
            return store.each({.search = m_query.search}, {}, take);
        for (const qsizetype side : {0, 1}) {
            const QStringList keys = m_query.keys.isEmpty() ? twice.at(side).values() : m_query.keys;

            for (const Run& run : keys.isEmpty() ? Runs()
                                                 : TRY(sides.at(side)->page({.filter = {.keys = keys},
                                                                             .limit = mostListed * 10,
                                                                             .detail = Detail::Whole,
                                                                             .withDuplicates = false}))) {
                Run whole = run;
                RunMaker(store.ledger()).complete(whole);
                TRY(take(whole));
            }
        }
        if (!m_query.keys.isEmpty())
            return {};
        const Runs newest =
            TRY(store.page({.limit = mostListed + 1, .detail = Detail::Whole, .withDuplicates = false}));
        for (const Run& run : newest.mid(0, mostListed))
            TRY(take(run));
        if (newest.size() > mostListed)
            list.problems << tr("Of %1, only the newest %2 rows and those mapped twice are listed. Search for an id to "
                                "find any other.")
                                 .arg(store.ledger().title(), formatCount(mostListed));
        return {};
    }

    const WorkflowData& m_workflowData;
    const EntryQuery& m_query;
    QSet<QString> m_keys;
    Opener m_opener;
};

} // namespace

Result<EntryList> readEntries(const WorkflowData& workflowData, const EntryQuery& query, const Opener& opener)
{
    Lister lister(workflowData, query, opener);
    lister.list.problems = workflowData.problems;
    for (qsizetype index = 0; index < workflowData.tables.size(); ++index)
        TRY(lister.readTable(index));
    if (workflowData.definition.integrations.n8n) {
        const Result<Entries> entries =
            readN8nEntries(workflowData.definition.integrations, lister.list.now, opener.stop);
        if (!entries && (workflowData.tables.isEmpty() || entries.error().kind == Error::Kind::Cancelled))
            return fail(entries.error());
        if (!entries)
            lister.list.problems << tr("n8n cannot be read. %1").arg(entries.error().message);
        for (const Entry& entry : entries.value_or(Entries()))
            lister.offer(entry);
    }
    lister.list.workflows = lister.workflows.values();
    lister.list.workflows.sort(Qt::CaseInsensitive);
    lister.trim();
    std::ranges::sort(lister.list.entries,
                      [&](const Entry& a, const Entry& b) { return comesBefore(a, b, query.order); });
    return std::move(lister.list);
}

Result<std::optional<Entry>> readAgain(const WorkflowData& workflowData, const Entry& entry, const Opener& opener)
{
    if (!entry.table)
        return entry;
    const std::unique_ptr<Store> store = openStore(workflowData.tables[*entry.table].ledger, opener);
    const Instant now = TRY(store->now());
    const Runs found = TRY(store->currentRuns({entry.row}, {Detail::Whole})).first().matches;
    if (found.isEmpty())
        return std::nullopt;
    Entry fresh = EntryMaker(workflowData, *entry.table, now).of(found.first());
    if (entry.kind == EntryKind::IdMapping) { // Which only the whole table can tell.
        fresh.remark = entry.remark;
        fresh.alarming = entry.alarming;
    }
    return fresh;
}

Result<QList<Frequent>> mappedTwice(const Ledger& mappings, const Opener& opener)
{
    QList<Frequent> found;
    for (const qsizetype side : {0, 1})
        found << TRY(
            openStore(sideOf(mappings, side), opener)->frequent({.topic = Topic::RepeatedWork, .limit = 1000}));
    return found;
}

} // namespace ledgerdesk

#include "core/backends/redis/key_index.h"

#include "core/backends/redis/own_keys.h"
#include "core/base/text.h"
#include "core/mapping/ledger_file.h"

#include <ranges>

namespace ledgerdesk {

namespace {

Result<KeyIndex> scanLedger(const Ledger& ledger, RedisClient& client, const std::function<void(double)>& progress)
{
    const RunsOfRecords runs(ledger);
    const TimeColumn* expiry = ledger.mapping.time(redisExpiryColumn.toString());
    const Instant now = TRY(client.now());
    const QStringList kept = ledger.mapping.allColumns() << ledger.executionColumn << ledger.workflowIdColumn;
    KeyIndex index;
    QHash<QString, qint32> workflows;
    const auto add = [&](const Records& records) -> Result<bool> {
        for (const Record& record : records) {
            Run run = runs.of(record, now);
            auto workflow = workflows.constFind(run.workflow);
            if (workflow == workflows.cend()) {
                workflow = workflows.insert(run.workflow, static_cast<qint32>(index.workflows.size()));
                index.workflows << run.workflow;
            }
            index.items << KeyIndex::Item{
                record.key,
                run.firstSeen.value_or(undated),
                static_cast<qint32>(run.duplicates.value_or(0)),
                *workflow,
                -1,
                static_cast<qint32>(std::min<qint64>(durationOf(run).value_or(-1ms).count(), 2'000'000'000)),
                run.state};
            constexpr qsizetype mostWords = 100;
            if (!run.storedState.isEmpty() && index.stateWords.size() < mostWords &&
                !index.stateWords.contains(run.storedState))
                index.stateWords << run.storedState;
            if (run.state != State::Pending && run.state != State::Failed)
                continue;
            for (const auto& [column, cell] : std::views::zip(ledger.table.columns, run.row))
                cell.text = kept.contains(column.name) ? cell.text.left(400) : QString();
            index.items.last().open = static_cast<qint32>(index.open.size());
            index.open << std::move(run);
        }
        return true;
    };
    TRY(scanKeys(client, {ledger.table.name.name, ownKeysOf(ledger.definition), progress},
                 [&](const QByteArrayList& keys) -> Result<bool> {
                     TRY(eachRecord(client, keys,
                                    expiry && expiry->role != TimeRole::Other ? Expiry::Read : Expiry::Skip, add));
                     return true;
                 }));
    return index;
}

} // namespace

Run RunsOfRecords::of(const Record& record, Instant now) const
{
    Run run{.row = m_rows.rowOf(record)};
    run.state = m_states.of(run.row, now);
    m_maker.complete(run);
    return run;
}

std::shared_ptr<SharedIndex> SharedIndex::of(const Ledger& ledger)
{
    static std::mutex mutex;
    static QHash<QString, std::weak_ptr<SharedIndex>> all;
    Definition same = ledger.definition;
    same.mapping = ledger.mapping;
    const QString name = ledgerFileText(same) + same.exceptKeys.join('\n') +
                         QString::number(static_cast<int>(same.holds)) +
                         textsOf(ledger.table.columns, [](const Column& column) { return column.name; }).join('\n');
    const std::scoped_lock lock(mutex);
    std::shared_ptr<SharedIndex> shared = all.value(name).lock();
    if (!shared)
        all[name] = shared = std::make_shared<SharedIndex>();
    return shared;
}

Result<std::shared_ptr<const KeyIndex>> SharedIndex::get(const Ledger& ledger, RedisClient& client, Age age,
                                                         const std::function<void(double)>& progress)
{
    const qint64 scansBefore = m_scans;
    if (age == Age::Any && scansBefore > 0) {
        const std::scoped_lock lock(m_publishing);
        return m_index;
    }
    std::unique_lock scanning(m_scanning, std::defer_lock);
    while (!scanning.try_lock_for(100ms)) {
        if (client.stop().stop_requested())
            return cancelled();
        if (progress)
            progress(m_progress);
    }
    if (m_scans > scansBefore && m_changesSeen == m_changes)
        return m_index;
    const qint64 changes = m_changes;
    auto index = std::make_shared<const KeyIndex>(TRY(scanLedger(ledger, client, [&](double share) {
        m_progress = share;
        if (progress)
            progress(share);
    })));
    const std::scoped_lock lock(m_publishing);
    m_index = index;
    m_changesSeen = changes;
    ++m_scans;
    return index;
}

} // namespace ledgerdesk

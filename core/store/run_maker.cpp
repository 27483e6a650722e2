#include "core/store/run_maker.h"

#include "core/base/names.h"
#include "core/model/mapping_edits.h"
#include "core/model/stored_time.h"

#include <optional>

namespace ledgerdesk {

namespace {

/// A Data Table's numbers end in ".0".
qint64 executionIdIn(const Cell& cell)
{
    const QStringView text = QStringView(cell.text).trimmed();
    return std::max<qint64>((text.endsWith(u".0") ? text.chopped(2) : text).toLongLong(), 0);
}

} // namespace

RunMaker::RunMaker(const Ledger& ledger)
    : m_ledger(ledger), m_execution(ledger.table.indexOf(ledger.executionColumn)),
      m_workflowId(ledger.table.indexOf(ledger.workflowIdColumn))
{
    const Table& table = ledger.table;
    const Mapping& mapping = ledger.mapping;
    if (mapping.newestRow)
        m_steps.emplace(ledger);
    const bool counted = mapping.duplicates.source == DuplicateSource::Counter;
    m_firstSeen = mapping.firstSeen() ? table.indexOf(mapping.firstSeen()->column) : -1;
    m_range = table.indexOf(table.rangeColumn());
    m_word = table.indexOf(mapping.wordColumn());
    m_counter = counted ? table.indexOf(mapping.duplicates.counter) : -1;
    for (const QString& column : m_ledger.identity())
        m_identity << table.indexOf(column);
    for (const QString& column : mapping.key)
        m_key << table.indexOf(column);
    for (const Field field : valuesOf<Field>())
        m_fields.at(static_cast<size_t>(field)) = table.indexOf(mapping.fields.value(field));
    for (const TimeColumn& time : mapping.times) {
        if (time.role != TimeRole::Other && time.role != TimeRole::LastSeen)
            m_times << Time{table.indexOf(time.column), time.role, time.format, table.indexOf(time.lasts),
                            time.lastsIn};
    }
}

void RunMaker::complete(Run& run) const
{
    run.identity.clear();
    run.keyCells.clear();
    static const Cell absent;
    const auto cell = [&](qsizetype index) -> const Cell& { return index < 0 ? absent : run.row.at(index); };
    const auto field = [&](Field which) -> const Cell& { return cell(m_fields.at(static_cast<size_t>(which))); };
    for (const qsizetype index : m_identity)
        run.identity << cell(index);
    for (const qsizetype index : m_key)
        run.keyCells << cell(index);
    run.id =
        m_range < 0 && run.state == State::Pending ? static_cast<qint64>(qHash(run.identity)) : cell(m_range).integer();
    run.storedState = cell(m_word).text;
    run.wasDone = run.state == State::Duplicate && m_steps && m_steps->of(run.row, localNow()) == State::Done;
    run.workflow = field(Field::Workflow).text;
    if (m_execution >= 0)
        run.heldBy = {executionIdIn(cell(m_execution)), cell(m_workflowId).text.trimmed()};

    run.attemptsUsedUp = field(Field::MaxAttempts).integer() > 0 &&
                         field(Field::Attempts).integer() >= field(Field::MaxAttempts).integer();
    if (m_counter >= 0) {
        const QString& counter = cell(m_counter).text;
        const qint64 count = counter == u"0" ? 0 : qRound64(counter.toDouble());
        run.duplicates = m_ledger.mapping.duplicates.countsFirst ? std::max<qint64>(count - 1, 0) : count;
    }
    readTimes(run);
}

void RunMaker::readTimes(Run& run) const
{
    bool recordsClaims = false;
    const bool isClaim = run.state == State::Pending;
    Instant limit = Instant::max();
    for (const Time& column : m_times) {
        if (column.role == TimeRole::Unclear && !isClaim)
            continue;
        const Cell& cell = run.row.at(column.index);
        const std::optional<Instant> time = readTime(cell, column.format, m_ledger.naiveZone);
        run.signs.unreadable |= !isBlank(cell) && !time;
        if (column.index == m_firstSeen)
            run.firstSeen = time;
        if (isClaim && time && column.lasts >= 0) {
            const Cell& lasts = run.row.at(column.lasts);
            const std::optional<Duration> span = readSpan(lasts, column.lastsIn);
            run.signs.unreadable |= !lasts.isNull() && !span;
            limit = span ? std::min(limit, *time + *span) : limit;
        }
        if (column.role == TimeRole::Queued)
            continue;
        if (column.role == TimeRole::Lease) {
            run.signs.leaseEnd = std::max(run.signs.leaseEnd, time);
            continue;
        }
        run.signs.lastSign = std::max(run.signs.lastSign, time);
        if (column.role == TimeRole::Claimed) {
            recordsClaims = true;
            run.claimed = std::max(run.claimed, time);
        }
        if (column.role == TimeRole::Finished)
            run.finished = std::max(run.finished, time);
    }
    if (limit != Instant::max())
        run.signs.leaseEnd = std::max(run.signs.leaseEnd, std::optional(limit));
    // The row's own age says nothing about a claim that was taken later.
    if (recordsClaims && !run.claimed && !run.signs.leaseEnd)
        run.signs.lastSign.reset();
}

} // namespace ledgerdesk

#include "core/export/export.h"

#include "core/base/lists.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/export/table_formats.h"
#include "core/model/stored_time.h"
#include "core/repair/history.h"
#include "core/store/ranges.h"
#include "core/store/store.h"
#include "core/summary/measure_thresholds.h"
#include "core/workflow_data/audits.h"

#include <QFileInfo>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <ranges>

namespace ledgerdesk {

namespace {

using Kind = Value::Kind;

/// What ledgerdesk makes of each run, then the row as it is stored.
class ExportedColumns {
public:
    ExportedColumns(const Ledger& ledger, const ExportRequest& request) : m_ledger(ledger), m_request(request)
    {
        for (const auto& [index, column] : std::views::enumerate(ledger.table.columns)) {
            if (column.hidden || ledger.mapping.key == QStringList(column.name) ||
                column.name == ledger.mapping.fields.value(Field::Workflow))
                continue;
            const bool isNumber = column.type == ColumnType::Integer || column.type == ColumnType::Decimal ||
                                  column.type == ColumnType::Float;
            const auto kindOf = [&] {
                if (ledger.mapping.key.contains(column.name))
                    return Kind::Text;
                if (isNumber)
                    return Kind::Number;
                if (column.type == ColumnType::Json)
                    return Kind::Json;
                return Kind::Text;
            };
            const Kind kind = kindOf();
            m_columns << Stored{index, kind, ledger.isSecret(column.name), ledger.mapping.time(column.name)};
            headings << (headings.contains(column.name, Qt::CaseInsensitive) ? column.name + " (stored)" : column.name);
        }
    }

    /// Into a row that is used again, since this runs for every run.
    void fill(QList<Value>& row, const Run& run, bool isStuck, bool withTimes) const
    {
        static const QStringList states = allNames<State>();
        row.resize(headings.size());
        Value* next = row.data();
        *next++ = {Kind::Text, run.key()};
        *next++ = {Kind::Text, states[static_cast<int>(run.state)]};
        *next++ = Value::ofFlag(isStuck);
        *next++ = Value::textOrNull(run.workflow);
        *next++ = run.firstSeen ? Value{Kind::Time, m_request.zone.iso(*run.firstSeen), *run.firstSeen} : Value();
        for (const Stored& column : m_columns) {
            const Cell& cell = run.row[column.index];
            const bool plain =
                cell.kind != Cell::Kind::Bytes && !cell.isCut() && !column.secret && !mayHoldSecret(cell.text);
            const std::optional<Instant> time =
                withTimes && column.time ? readTime(cell, column.time->format, m_ledger.naiveZone) : std::nullopt;
            const Kind kind = time ? Kind::Time : column.kind;
            *next++ = {cell.isNull() ? Kind::Null : kind,
                       plain ? cell.text
                             : m_ledger.shown(m_ledger.table.columns[column.index].name, cell, m_request.secrets),
                       time.value_or(Instant())};
        }
    }

    QStringList headings{"key", "state", "stuck", "workflow", "first_seen"};

private:
    struct Stored {
        qsizetype index;
        Kind kind;
        bool secret;
        const TimeColumn* time;
    };

    const Ledger& m_ledger;
    const ExportRequest& m_request;

    QList<Stored> m_columns;
};

/// Measures a workflow's threshold only when one of its claims turns up, since measuring all takes a scan.
class StuckJudge {
public:
    StuckJudge(Surveyor& store, Instant now)
        : m_ledger(store.ledger()), m_opener(store.opener()), m_meter(m_ledger.thresholds), m_now(now)
    {
    }

    /// From any thread.
    Result<bool> isStuck(const Run& run)
    {
        if (run.state != State::Pending)
            return false;
        const std::scoped_lock lock(m_mutex);
        if (const QSet<QString> workflow{run.workflow}; !m_meter.isRightFor(workflow))
            TRY(m_meter.measure(*openStore(m_ledger, m_opener), workflow));
        return ledgerdesk::isStuck(run, m_meter.thresholds().of(run.workflow).value(), m_now);
    }

private:
    Ledger m_ledger;
    Opener m_opener;
    std::mutex m_mutex;
    ThresholdMeter m_meter;
    Instant m_now;
};

/// Lets parts that are made at the same time write one after the other.
class Turns {
public:
    /// False if an earlier part has failed.
    bool await(qsizetype part)
    {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [&] { return m_current == part || m_failed; });
        return !m_failed;
    }

    void end(bool succeeded)
    {
        const std::scoped_lock lock(m_mutex);
        m_current += succeeded ? 1 : 0;
        m_failed |= !succeeded;
        m_changed.notify_all();
    }

private:
    std::mutex m_mutex;
    std::condition_variable m_changed;
    qsizetype m_current = 0;
    bool m_failed = false;
};

} // namespace

Result<Exported> exportRuns(Surveyor& store, const ExportRequest& request, const ExportProgress& progress)
{
    TRY(checkNotTheLedger(store.ledger(), request.path));
    // With a second reader ruled out, they cannot be measured on the way.
    if (request.filter.judgesClaims() || !store.ledger().readersOverlap)
        TRY(measureThresholdsFor(store, request.filter));
    StuckJudge judge(store, TRY(store.now()));
    const ExportedColumns columns(store.ledger(), request);
    const std::unique_ptr<TableFile> file =
        TRY(createTableFile(request.path, {tr("Runs"), columns.headings, request.zone}));
    const QList<IdSpan> parts = TRY(divideIds(store, request.filter, 40'000, 5'000));

    qint64 written = 0;
    std::atomic<qint64> unread = 0;
    Turns turns;
    const auto writePart = [&](Surveyor& worker, qsizetype part) -> Result<> {
        EncodedRows encoded;
        QList<Value> row;
        qint64 waiting = 0;
        const auto flush = [&]() -> Result<> {
            const EncodedRows rows = std::exchange(encoded, {});
            if (!turns.await(part)) // The part that failed says why.
                return {};
            TRY(file->append(rows));
            written += std::exchange(waiting, 0);
            if (progress)
                progress(written);
            return {};
        };
        TRY(worker.each(request.filter, parts[part], [&](const Run& run) -> Result<> {
            constexpr qsizetype flushAt = 12'000'000;
            columns.fill(row, run, TRY(judge.isStuck(run)), file->hasTimes());
            file->encode(row, encoded);
            ++waiting;
            if (run.isCut())
                unread += std::ranges::count_if(run.row, &Cell::isCut);
            return encoded.size < flushAt ? Result<>() : flush();
        }));
        return flush();
    };
    TRY(onTwoConnections(store, parts.size(), [&](Surveyor& worker, qsizetype part) {
        Result<> result = writePart(worker, part);
        turns.end(result.has_value());
        return result;
    }));
    const qint64 cut = TRY(file->commit(store.stop()));
    return Exported{written, cut, unread};
}

Result<Exported> exportAudit(const OpenDatabase& database, const Opener& opener, const ExportRequest& request,
                             const ExportProgress& progress)
{
    TRY(checkNotTheLedger(*database.ledger, request.path));
    const auto valuesIn = [&](const Ledger& table, const HistoryEntry& item) {
        return auditValuesOf(table, item, request.zone, request.secrets);
    };
    const QStringList headings = listOf(valuesIn({}, {}), &NamedValues::value_type::first);
    const std::unique_ptr<TableFile> file = TRY(createTableFile(request.path, {tr("Audit"), headings, request.zone}));
    qint64 written = 0;
    TRY(eachAuditPage(
        database, opener, auditQueryFor(request.filter), [&](Reader& table, const AuditEntries& page) -> Result<> {
            EncodedRows encoded;
            for (const HistoryEntry& item : TRY(withSinceThen(table, page)))
                file->encode(listOf(valuesIn(table.ledger(), item), &NamedValues::value_type::second), encoded);
            written += page.size();
            if (progress)
                progress(written);
            return file->append(encoded);
        }));
    const qint64 cut = TRY(file->commit(opener.stop));
    return Exported{written, cut};
}

} // namespace ledgerdesk

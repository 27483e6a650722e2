#include "core/export/export.h"

#include "core/base/text.h"
#include "core/export/table_file.h"
#include "core/repair/history.h"
#include "core/state/ledger_and_memory.h"
#include "core/store/ranges.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QStringLiteral>

#include <condition_variable>
#include <mutex>

namespace ledgerdesk {

namespace {

using Kind = Value::Kind;

Value textOrNull(const QString& text)
{
    return text.isEmpty() ? Value() : Value{Kind::Text, text};
}

Value flag(bool set)
{
    return {Kind::Flag, set ? QStringLiteral("true") : QStringLiteral("false")};
}

/// What ledgerdesk makes of each run, then the row as it is stored.
class RunColumns {
public:
    RunColumns(const Ledger& ledger, const ExportRequest& request, Instant now)
        : m_ledger(ledger), m_request(request), m_now(now)
    {
        for (qsizetype index = 0; index < ledger.table.columns.size(); ++index) {
            const Column& column = ledger.table.columns[index];
            if (column.hidden || ledger.mapping.key == QStringList(column.name) ||
                column.name == ledger.mapping.fields.value(Field::Workflow))
                continue;
            const bool isNumber = column.type == ColumnType::Integer || column.type == ColumnType::Decimal ||
                                  column.type == ColumnType::Float;
            const Kind kind = ledger.mapping.key.contains(column.name) ? Kind::Text
                              : isNumber                               ? Kind::Number
                              : column.type == ColumnType::Json        ? Kind::Json
                                                                       : Kind::Text;
            m_columns << Stored{index, kind, ledger.isSecret(column.name), ledger.mapping.time(column.name)};
            headings << (headings.contains(column.name, Qt::CaseInsensitive) ? column.name + " (stored)" : column.name);
        }
    }

    /// Into a row that is used again, since this runs for every run.
    void fill(QList<Value>& row, const Run& run, bool withTimes) const
    {
        static const QStringList states = allNames<State>();
        row.resize(headings.size());
        Value* next = row.data();
        *next++ = {Kind::Text, run.key()};
        *next++ = {Kind::Text, states[static_cast<int>(run.state)]};
        *next++ = flag(m_ledger.isStuck(run, m_now));
        *next++ = textOrNull(run.workflow);
        *next++ = run.firstSeen ? Value{Kind::Time, m_request.zone.iso(*run.firstSeen), *run.firstSeen} : Value();
        for (const Stored& column : m_columns) {
            const Cell& cell = run.row[column.index];
            const bool plain = cell.kind != Cell::Kind::Bytes && !column.secret && !mayHoldSecret(cell.text);
            const std::optional<Instant> time =
                withTimes && column.time ? readTime(cell, column.time->format, m_ledger.naiveZone) : std::nullopt;
            *next++ = {cell.isNull() ? Kind::Null
                       : time        ? Kind::Time
                                     : column.kind,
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
    Instant m_now;
    QList<Stored> m_columns;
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

QList<Value> rowOf(const Ledger& ledger, const ExportRequest& request, const HistoryEntry& item)
{
    const AuditEntry& entry = item.entry;
    const RepairHeader& repair = entry.repair;
    const auto image = [&](const std::optional<Image>& row) {
        return row ? Value{Kind::Json,
                           QString::fromUtf8(
                               QJsonDocument(shownImage(ledger, *row, request.secrets)).toJson(QJsonDocument::Compact))}
                   : Value();
    };
    return {{Kind::Time, request.zone.iso(entry.at), entry.at},
            textOrNull(repair.id),
            textOrNull(nameOf(repair.action)),
            textOrNull(repair.releaseBy ? nameOf(*repair.releaseBy) : QString()),
            {Kind::Text, entry.key},
            textOrNull(entry.workflow),
            textOrNull(repair.shownReason(request.secrets)),
            textOrNull(repair.who),
            textOrNull(repair.origin),
            textOrNull(repair.account),
            flag(repair.forced),
            {Kind::Number, QString::number(repair.threshold / 1s)},
            textOrNull(repair.undoes),
            textOrNull(entry.undoneBy),
            textOrNull(item.fate == Fate::None ? QString() : nameOf(item.fate)),
            image(entry.before),
            image(entry.after)};
}

} // namespace

QString Exported::describe(const QString& what, const QString& path) const
{
    const QString wrote = tr("Wrote %1 to %2.").arg(what, path);
    return cutValues == 0
               ? wrote
               : wrote + ' ' +
                     counted(cutValues,
                             tr("%1 value was too long for a cell and is cut; CSV and JSON Lines keep everything."),
                             tr("%1 values were too long for a cell and are cut; CSV and JSON Lines keep everything."));
}

Result<> checkNotTheLedger(const Ledger& ledger, const QString& path)
{
    if (ledger.definition.address.isFile() && QFileInfo(path) == QFileInfo(ledger.definition.address.database))
        return fail(Error::Kind::Usage, tr("%1 is the ledger itself.").arg(path));
    return {};
}

Result<Exported> exportRuns(Store& store, const ExportRequest& request, const ExportProgress& progress)
{
    TRY(checkNotTheLedger(store.ledger(), request.path));
    const RunColumns columns(store.ledger(), request, TRY(store.now()));
    const std::unique_ptr<TableFile> file =
        TRY(createTableFile(request.path, {tr("Runs"), columns.headings, request.zone}));
    const QList<IdSpan> parts = TRY(divideIds(store, request.filter, 40'000, 5'000));

    qint64 written = 0;
    Turns turns;
    const auto writePart = [&](Store& worker, qsizetype part) -> Result<> {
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
        TRY(worker.each(request.filter, parts[part], [&](const Run& run) {
            constexpr qsizetype flushAt = 12'000'000;
            columns.fill(row, run, file->hasTimes());
            file->encode(row, encoded);
            ++waiting;
            return encoded.size < flushAt ? Result<>() : flush();
        }));
        return flush();
    };
    TRY(onTwoConnections(store, parts.size(), [&](Store& worker, qsizetype part) {
        Result<> result = writePart(worker, part);
        turns.end(result.has_value());
        return result;
    }));
    const qint64 cut = TRY(file->commit(store.stop()));
    return Exported{written, cut};
}

Result<Exported> exportAudit(Store& store, const ExportRequest& request, const ExportProgress& progress)
{
    TRY(checkNotTheLedger(store.ledger(), request.path));
    const QStringList headings{"at",     "repair",    "action", "release_by", "key",    "workflow",
                               "reason", "who",       "from",   "account",    "forced", "stuck_after_seconds",
                               "undoes", "undone_by", "since",  "before",     "after",  "table"};
    const std::unique_ptr<TableFile> file = TRY(createTableFile(request.path, {tr("Audit"), headings, request.zone}));
    qint64 written = 0;
    const LedgerAndMemory whole{store.ledger(), TRY(discoverMemory(store.ledger().definition, store.stop()))};
    TRY(whole.eachAuditPage(auditQueryFor(request.filter), store.stop(), [&](const Ledger& table, const History& page) {
        EncodedRows encoded;
        for (const HistoryEntry& item : page)
            file->encode(rowOf(table, request, item) << textOrNull(table.title()), encoded);
        written += page.size();
        if (progress)
            progress(written);
        return file->append(encoded);
    }));
    const qint64 cut = TRY(file->commit(store.stop()));
    return Exported{written, cut};
}

} // namespace ledgerdesk

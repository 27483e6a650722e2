#include "core/export/export_runs.h"

#include "core/base/text.h"
#include "core/export/csv.h"
#include "core/store/ranges.h"

#include <QFileInfo>
#include <QSaveFile>
#include <condition_variable>
#include <mutex>

namespace ledgerdesk {

namespace {

/// What ledgerdesk makes of each run, then the row as it is stored.
class RunWriter {
public:
    RunWriter(const Ledger& ledger, const ExportRequest& request, Instant now)
        : m_ledger(ledger), m_request(request), m_now(now)
    {

        for (qsizetype index = 0; index < ledger.table.columns.size(); ++index) {
            const Column& column = ledger.table.columns[index];
            if (column.hidden || ledger.mapping.key == QStringList(column.name) ||
                column.name == ledger.mapping.fields.value(Field::Workflow))
                continue;
            m_columns << Stored{index, ledger.isSecret(column.name)};
            m_headings << (m_headings.contains(column.name, Qt::CaseInsensitive) ? column.name + " (stored)"
                                                                                 : column.name);
        }
    }

    void addHeadings()
    {
        buffer = "\xEF\xBB\xBF"; // Without this mark Excel reads the file in a legacy code page.
        for (const QString& heading : std::as_const(m_headings))
            put(heading);
        endLine();
    }

    void add(const Run& run)
    {
        static const QStringList states = allNames<State>();
        put(run.key());
        put(states[static_cast<int>(run.state)]);
        put(m_ledger.isStuck(run, m_now) ? u"true" : u"false");
        put(run.workflow);
        put(run.firstSeen ? m_request.zone.iso(*run.firstSeen) : QString());
        for (const Stored& column : m_columns) {
            const Cell& cell = run.row[column.index];
            if (cell.isNull() || (cell.kind != Cell::Kind::Bytes && !column.secret && !mayHoldSecret(cell.text)))
                put(cell.text);
            else
                put(m_ledger.shown(m_ledger.table.columns[column.index].name, cell, m_request.secrets));
        }
        endLine();
    }

    QByteArray buffer;

private:
    struct Stored {
        qsizetype index;
        bool secret;
    };

    void put(QStringView text)
    {
        appendField(buffer, text);
        buffer += ',';
    }

    void endLine()
    {
        buffer.back() = '\r';
        buffer += '\n';
    }

    const Ledger& m_ledger;
    const ExportRequest& m_request;
    Instant m_now;
    QList<Stored> m_columns;
    QStringList m_headings{"key", "state", "stuck", "workflow", "first_seen"};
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

Result<qint64> exportRuns(Store& store, const ExportRequest& request, const std::function<void(qint64)>& progress)
{
    const Ledger& ledger = store.ledger();
    if (!request.path.endsWith(".csv", Qt::CaseInsensitive))
        return fail(Error::Kind::Usage, tr("Cannot export to %1: the name must end in .csv.").arg(request.path));
    if (ledger.definition.address.isFile() && QFileInfo(request.path) == QFileInfo(ledger.definition.address.database))
        return fail(Error::Kind::Usage, tr("%1 is the ledger itself.").arg(request.path));
    QSaveFile file(request.path);
    const auto cannotWrite = [&] { return fail(tr("Cannot write %1: %2.").arg(request.path, file.errorString())); };
    if (!file.open(QIODevice::WriteOnly))
        return cannotWrite();

    const Instant now = TRY(store.now());
    const QList<IdSpan> parts = TRY(divideIds(store, request.filter, 40'000, 5'000));
    qint64 written = 0;
    Turns turns;
    const auto writePart = [&](Store& worker, qsizetype part) -> Result<> {
        RunWriter writer(ledger, request, now);
        qint64 waiting = 0;
        const auto flush = [&]() -> Result<> {
            const QByteArray lines = std::exchange(writer.buffer, {});
            if (!turns.await(part)) // The part that failed says why.
                return {};
            if (file.write(lines) != lines.size())
                return cannotWrite();
            written += std::exchange(waiting, 0);
            if (progress)
                progress(written);
            return {};
        };
        if (part == 0)
            writer.addHeadings();
        TRY(worker.each(request.filter, parts[part], [&](const Run& run) {
            constexpr qsizetype flushAt = 12'000'000;
            writer.add(run);
            ++waiting;
            return writer.buffer.size() < flushAt ? Result<>() : flush();
        }));
        return flush();
    };
    TRY(onTwoConnections(store, parts.size(), [&](Store& worker, qsizetype part) {
        Result<> result = writePart(worker, part);
        turns.end(result.has_value());
        return result;
    }));
    if (!file.commit())
        return cannotWrite();
    return written;
}

} // namespace ledgerdesk

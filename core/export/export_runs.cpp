#include "core/export/export_runs.h"

#include "core/base/text.h"
#include "core/export/csv.h"

#include <QFileInfo>
#include <QSaveFile>

namespace ledgerdesk {

namespace {

/// What ledgerdesk makes of each run, then the row as it is stored.
class RunWriter {
public:
    RunWriter(const Ledger& ledger, const ExportRequest& request, Instant now)
        : m_ledger(ledger), m_request(request), m_now(now)
    {
        QStringList headings{"key", "state", "stuck", "workflow", "first_seen"};
        for (qsizetype index = 0; index < ledger.table.columns.size(); ++index) {
            const Column& column = ledger.table.columns[index];
            if (column.hidden || ledger.mapping.key == QStringList(column.name) ||
                column.name == ledger.mapping.fields.value(Field::Workflow))
                continue;
            const bool plain = column.type == ColumnType::ZonedTime || column.type == ColumnType::NaiveTime ||
                               ledger.mapping.time(column.name);
            m_columns << Stored{index, plain || (column.type == ColumnType::Integer && !ledger.isSecret(column.name))};
            headings << (headings.contains(column.name, Qt::CaseInsensitive) ? column.name + " (stored)" : column.name);
        }
        buffer = "\xEF\xBB\xBF"; // Without this mark Excel reads the file in a legacy code page.
        for (const QString& heading : headings)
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
            put(column.plain || cell.isNull()
                    ? cell.text
                    : m_ledger.shown(m_ledger.table.columns[column.index].name, cell, m_request.secrets));
        }
        endLine();
    }

    QByteArray buffer;

private:
    struct Stored {
        qsizetype index;
        bool plain; ///< It can hold no secret.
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

    RunWriter writer(ledger, request, TRY(store.now()));
    qint64 written = 0;
    const auto flush = [&]() -> Result<> {
        if (file.write(writer.buffer) != writer.buffer.size())
            return cannotWrite();
        writer.buffer.resize(0);
        if (progress)
            progress(written);
        return {};
    };
    TRY(store.each(request.filter, [&](const Run& run) {
        constexpr qsizetype flushAt = 1'000'000;
        writer.add(run);
        ++written;
        return writer.buffer.size() < flushAt ? Result<>() : flush();
    }));
    TRY(flush());
    if (!file.commit())
        return cannotWrite();
    return written;
}

} // namespace ledgerdesk

#include "core/base/text.h"
#include "core/export/export.h"
#include "core/state/ledger_and_memory.h"

#include <QJsonDocument>

namespace ledgerdesk {

namespace {

using Kind = Value::Kind;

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
            Value::textOrNull(repair.id),
            Value::textOrNull(nameOf(repair.action)),
            Value::textOrNull(repair.releaseBy ? nameOf(*repair.releaseBy) : QString()),
            {Kind::Text, entry.key},
            Value::textOrNull(entry.workflow),
            Value::textOrNull(repair.shownReason(request.secrets)),
            Value::textOrNull(repair.who),
            Value::textOrNull(repair.origin),
            Value::textOrNull(repair.account),
            Value::ofFlag(repair.forced),
            {Kind::Number, QString::number(repair.threshold / 1s)},
            Value::textOrNull(repair.undoes),
            Value::textOrNull(entry.undoneBy),
            Value::textOrNull(item.fate == Fate::None ? QString() : nameOf(item.fate)),
            image(entry.before),
            image(entry.after)};
}

} // namespace

Result<Exported> exportAudit(Store& store, const ExportRequest& request, const ExportProgress& progress)
{
    TRY(checkNotTheLedger(store.ledger(), request.path));
    const QStringList headings{"at",     "repair",    "action", "release_by", "key",    "workflow",
                               "reason", "who",       "from",   "account",    "forced", "stuck_after_seconds",
                               "undoes", "undone_by", "since",  "before",     "after",  "table"};
    const std::unique_ptr<TableFile> file = TRY(createTableFile(request.path, {tr("Audit"), headings, request.zone}));
    qint64 written = 0;
    const Memory memory = TRY(discoverMemory(store.ledger().definition, store.stop()));
    const LedgerAndMemory whole{store.ledger(), memory};
    TRY(whole.eachAuditPage(
        auditQueryFor(request.filter), store.stop(), [&](Store& audited, const AuditEntries& page) -> Result<> {
            const Ledger& table = audited.ledger();
            EncodedRows encoded;
            for (const HistoryEntry& item : TRY(withFates(audited, page)))
                file->encode(rowOf(table, request, item) << Value::textOrNull(table.title()), encoded);
            written += page.size();
            if (progress)
                progress(written);
            return file->append(encoded);
        }));
    const qint64 cut = TRY(file->commit(store.stop()));
    return Exported{written, cut};
}

} // namespace ledgerdesk

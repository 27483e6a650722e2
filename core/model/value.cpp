#include "core/model/value.h"

#include "core/base/names.h"
#include "core/model/row_snapshot.h"

#include <QJsonDocument>

namespace ledgerdesk {

NamedValues auditValuesOf(const Ledger& ledger, const HistoryEntry& item, const Zone& zone, Secrets secrets)
{
    const AuditEntry& entry = item.entry;
    const RepairHeader& repair = entry.repair;
    const auto text = Value::textOrNull;
    const auto row = [&](const std::optional<RowSnapshot>& snapshot) {
        return snapshot ? Value{Value::Kind::Json,
                                QJsonDocument(shownSnapshot(ledger, *snapshot, secrets)).toJson(QJsonDocument::Compact)}
                        : Value();
    };
    return {{"at", {Value::Kind::Time, zone.iso(entry.at), entry.at}},
            {"repair", text(repair.id)},
            {"action", text(nameOf(repair.action))},
            {"release_by", text(repair.releaseBy ? nameOf(*repair.releaseBy) : QString())},
            {"key", {Value::Kind::Text, entry.key}},
            {"workflow", text(entry.workflow)},
            {"reason", text(repair.shownReason(secrets))},
            {"who", text(repair.who)},
            {"from", text(repair.origin)},
            {"account", text(repair.account)},
            {"forced", Value::ofFlag(repair.forced)},
            {"stuck_after_seconds", {Value::Kind::Number, QString::number(repair.threshold / 1s)}},
            {"undoes", text(repair.undoes)},
            {"undone_by", text(entry.undoneBy)},
            {"since", text(item.sinceThen == SinceThen::None ? QString() : nameOf(item.sinceThen))},
            {"before", row(entry.before)},
            {"after", row(entry.after)},
            {"table", text(ledger.title())}};
}

QJsonObject jsonOf(const NamedValues& values)
{
    QJsonObject object;
    for (const auto& [name, value] : values) {
        switch (value.kind) {
        case Value::Kind::Null: object[name] = QJsonValue(); break;
        case Value::Kind::Flag: object[name] = value.text == u"true"; break;
        case Value::Kind::Number: object[name] = value.text.toLongLong(); break;
        case Value::Kind::Json: object[name] = QJsonDocument::fromJson(value.text.toUtf8()).object(); break;
        default: object[name] = value.text;
        }
    }
    return object;
}

} // namespace ledgerdesk

#include "core/store/audit_table.h"

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/base/zone.h"
#include "core/ledger/run.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QJsonValue>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

/// The table's columns, in order.
enum Place {
    Format,
    Repair,
    Number,
    At,
    ActionName,
    Method,
    Key,
    BareKey,
    Workflow,
    Why,
    Who,
    Origin,
    Account,
    Forced,
    ThresholdSeconds,
    Undoes,
    UndoesNumber,
    Before,
    After,
    UndoneBy
};

OwnTable layout(const TableName& name)
{
    using enum OwnTable::Type;
    return {name,
            {{"format", Integer},
             {"repair_id", Name},
             {"entry", Integer},
             {"repaired_at", Name},
             {"action", Name},
             {"release_by", Name},
             {"run_key", Text},
             {"bare_key", Text},
             {"workflow", Text},
             {"reason", Text},
             {"operator", Text},
             {"origin", Text},
             {"db_account", Text},
             {"forced", Integer},
             {"threshold_seconds", Integer},
             {"undoes_repair", Name},
             {"undoes_entry", Integer},
             {"row_before", Text},
             {"row_after", Text}},
            // The second is what stops two operators from undoing the same change at once.
            {"PRIMARY KEY (repair_id, entry)", "UNIQUE (undoes_repair, undoes_entry)"},
            "bare_key",
            "SELECT, INSERT"};
}

QStringList columnNames()
{
    return textsOf(layout({}).fields, [](const OwnTable::Field& field) { return field.name; });
}

/// Of fixed width, so that the text sorts by time.
QString timeText(Instant instant)
{
    return fieldsOf(Zone().toWall(instant)).toString("yyyy-MM-dd'T'HH:mm:ss.zzz'Z'");
}

// Numbers are kept as strings too, since JSON readers round them.
Cell encode(const std::optional<Image>& image)
{
    if (!image)
        return {};
    QJsonObject object;
    for (auto cell = image->cbegin(); cell != image->cend(); ++cell) {
        switch (cell->kind) {
        case Cell::Kind::Null: object.insert(cell.key(), QJsonValue::Null); break;
        case Cell::Kind::Text: object.insert(cell.key(), cell->text); break;
        case Cell::Kind::Number: object.insert(cell.key(), QJsonObject{{"number", cell->text}}); break;
        case Cell::Kind::Bytes: object.insert(cell.key(), QJsonObject{{"hex", cell->text}}); break;
        }
    }
    // Unless it is escaped, a byte-order mark at the start of a string is dropped on reading.
    return Cell::ofText(
        QString::fromUtf8(QJsonDocument(object).toJson(QJsonDocument::Compact).replace("\xEF\xBB\xBF", "\\ufeff")));
}

Result<std::optional<Image>> decode(const Cell& json)
{
    if (json.isNull())
        return std::nullopt;
    const QJsonDocument document = QJsonDocument::fromJson(json.text.toUtf8());
    if (!document.isObject())
        return fail(tr("A row in the audit table has been damaged: its copy of the run cannot be read."));
    const QJsonObject object = document.object();
    Image image;
    for (auto member = object.begin(); member != object.end(); ++member) {
        const QJsonValue value = member.value();
        if (value.isString())
            image[member.key()] = Cell::ofText(value.toString());
        else if (value["hex"].isString())
            image[member.key()] = {Cell::Kind::Bytes, value["hex"].toString()};
        else
            image[member.key()] = value.isNull() ? Cell() : Cell{Cell::Kind::Number, value["number"].toString()};
    }
    return image;
}

Row cellsOf(const AuditEntry& entry)
{
    const RepairHeader& repair = entry.repair;
    const bool undoes = !repair.undoes.isEmpty();
    return {Cell::ofInteger(AuditTable::format),
            Cell::ofText(repair.id),
            Cell::ofInteger(entry.number),
            Cell::ofText(timeText(entry.at)),
            Cell::ofText(nameOf(repair.action)),
            repair.releaseBy ? Cell::ofText(nameOf(*repair.releaseBy)) : Cell(),
            Cell::ofText(entry.key),
            Cell::ofText(entry.bareKey),
            Cell::ofText(entry.workflow),
            Cell::ofText(repair.reason),
            Cell::ofText(repair.who),
            Cell::ofText(repair.origin),
            Cell::ofText(repair.account),
            Cell::ofInteger(repair.forced ? 1 : 0),
            Cell::ofInteger(repair.threshold / 1s),
            undoes ? Cell::ofText(repair.undoes) : Cell(),
            undoes ? Cell::ofInteger(entry.undoesNumber) : Cell(),
            encode(entry.before),
            encode(entry.after)};
}

Result<AuditEntry> entryOf(const Row& row)
{
    const std::optional<Action> action = fromName<Action>(row[ActionName].text);
    if (row[Format].integer() > AuditTable::format || !action)
        return fail(tr("The audit table has entries from a newer ledgerdesk. Upgrade to read them."));
    AuditEntry entry{.repair = {row[Repair].text, *action, fromName<ReleaseBy>(row[Method].text), row[Why].text,
                                row[Who].text, row[Origin].text, row[Account].text, row[Forced].isTrue(),
                                std::chrono::seconds(row[ThresholdSeconds].integer()), row[Undoes].text},
                     .number = row[Number].integer(),
                     .undoesNumber = row[UndoesNumber].integer(),
                     .at = Instant(parseIsoTime(row[At].text).value_or(ParsedTime()).wall.time_since_epoch()),
                     .key = row[Key].text,
                     .bareKey = row[BareKey].text,
                     .workflow = row[Workflow].text,
                     .undoneBy = row[UndoneBy].text};
    entry.before = TRY(decode(row[Before]));
    entry.after = TRY(decode(row[After]));
    return entry;
}

} // namespace

AuditTable::AuditTable(Connection& connection, const Table& ledger)
    : m_connection(connection), m_ledger(ledger), m_name(companionOf(ledger.name, "audit"))
{
}

Result<> AuditTable::ensure()
{
    const Catalogue& catalogue = m_connection.catalogue();
    if (TRY(catalogue.exists(m_connection, m_name)))
        return {};
    const Script script = TRY(catalogue.createPrivate(m_connection, m_ledger, layout(m_name)));
    const Result<> created = m_connection.transaction([&] { return m_connection.execAll(script.required); });
    if (created) {
        for (const QString& statement : script.optional)
            (void)m_connection.exec(statement);
        return {};
    }
    if (TRY(catalogue.exists(m_connection, m_name))) // Another operator was first.
        return {};
    if (created.error().kind != Kind::Denied)
        return fail(
            tr("Nothing was changed, because the audit table could not be created. %1").arg(created.error().message));
    return fail(
        Kind::Refused,
        tr("Nothing was changed, because the audit table could not be created. %1\nAn administrator must run:\n\n%2")
            .arg(created.error().message, (script.required + script.optional).join(";\n") + ';'));
}

Error AuditTable::withAdvice(const Error& error, const QString& account) const
{
    if (error.kind != Kind::Denied)
        return {error.kind == Kind::Missing ? Kind::Failed : error.kind, error.message};
    const Dialect& sql = m_connection.dialect();
    return {Kind::Refused, tr("This role may not use the audit table, and nothing is changed without it. %1\nAn "
                              "administrator must run:\n\n%2")
                               .arg(error.message, "GRANT SELECT, INSERT ON " + sql.table(m_name) + " TO " +
                                                       sql.account(account) + ';')};
}

Result<> AuditTable::append(const AuditEntries& entries)
{
    const Dialect& sql = m_connection.dialect();
    constexpr qsizetype longestStatement = 500'000; // Well inside what a server takes in one packet.
    for (qsizetype next = 0; next < entries.size();) {
        QString values;
        const qsizetype first = next;
        for (; next < entries.size() && values.size() < longestStatement; ++next) {
            const QStringList literals =
                textsOf(cellsOf(entries[next]), [&](const Cell& cell) { return sql.literal(ColumnType::Text, cell); });
            values += (next == first ? "(" : ", (") + literals.join(", ") + ')';
        }
        const Result<qint64> written = m_connection.exec("INSERT INTO " + sql.table(m_name) + " (" +
                                                         columnNames().join(", ") + ") VALUES " + values);
        if (!written)
            return fail(withAdvice(written.error(), entries.first().repair.account));
        if (*written != next - first)
            return fail(tr("The audit table did not take its rows, so the change was rolled back."));
    }
    return {};
}

Result<AuditEntries> AuditTable::read(const AuditQuery& query)
{
    const Catalogue& catalogue = m_connection.catalogue();
    if (!catalogue.hidesForbiddenTables() && !TRY(catalogue.exists(m_connection, m_name)))
        return AuditEntries();
    const Dialect& sql = m_connection.dialect();
    const auto text = [](const QString& column) { return Term{"a." + column, ColumnType::Text}; };
    QStringList conditions;
    if (!query.repair.isEmpty())
        conditions << sql.isOneOf(text("repair_id"), {query.repair});
    if (!query.keys.isEmpty()) {
        const QStringList whole = query.keys.filter(keySeparator);
        conditions << anyOf({sql.isOneOf(text("bare_key"), query.keys),
                             whole.isEmpty() ? QString() : sql.isOneOf(text("run_key"), whole)});
    }
    if (!query.search.isEmpty())
        conditions << anyOf(textsOf(QStringList{"run_key", "reason", "operator", "workflow", "repair_id"},
                                    [&](const QString& column) { return sql.contains(text(column), query.search); }));
    if (query.since)
        conditions << "a.repaired_at >= " + sql.text(timeText(*query.since));
    if (query.until)
        conditions << "a.repaired_at < " + sql.text(timeText(*query.until));
    if (query.after)
        conditions << QString("a.repaired_at < %1 OR (a.repaired_at = %1 AND (a.repair_id < %2 OR (a.repair_id = %2 "
                              "AND a.entry < %3)))")
                          .arg(sql.text(timeText(query.after->at)), sql.text(query.after->repair.id),
                               QString::number(query.after->number));

    QStringList selected = textsOf(columnNames(), [](const QString& column) { return "a." + column; });
    if (!query.withImages)
        selected[Before] = selected[After] = "NULL";
    selected << "(SELECT u.repair_id FROM " + sql.table(m_name) +
                    " u WHERE u.undoes_repair = a.repair_id AND u.undoes_entry = a.entry)";
    const Result<QList<Row>> rows = m_connection.query(
        "SELECT " + selected.join(", ") + " FROM " + sql.table(m_name) + " a WHERE " + allOf(conditions) +
        " ORDER BY a.repaired_at DESC, a.repair_id DESC, a.entry DESC LIMIT " + QString::number(query.limit));
    if (!rows && rows.error().kind == Kind::Missing)
        return AuditEntries();
    if (!rows && rows.error().kind == Kind::Denied)
        return fail(Kind::Denied,
                    tr("This role may not read the audit table, %1. %2").arg(m_name.text(), rows.error().message));
    AuditEntries entries;
    for (const Row& row : TRY(rows))
        entries << TRY(entryOf(row));
    return entries;
}

} // namespace ledgerdesk

#include "core/backends/redis/record_rows.h"

#include "core/base/json_text.h"
#include "core/base/text.h"
#include "core/model/stored_time.h"

namespace ledgerdesk {

namespace {

enum Place { KeyPlace, ValuePlace, TypePlace, ExpiryPlace, FieldsPlace };

constexpr QStringView typeColumn = u"key_type";
/// Its names and values are not all text, so each byte is shown as a character.
constexpr QStringView hashOfBytes = u"hash of bytes";
/// In a snapshot only: a JSON object of fields, a character for each byte, and when each expires.
constexpr QStringView fieldsExpireMember = u"key_fields_expire_at";
constexpr QStringView fieldPrefix = u"field.";

bool isFixed(const QString& name)
{
    return name == redisKeyColumn || name == redisValueColumn || name == typeColumn || name == redisExpiryColumn ||
           name == fieldsExpireMember;
}

QString fieldOf(const QString& column)
{
    return column.startsWith(fieldPrefix) && isFixed(column.mid(fieldPrefix.size())) ? column.mid(fieldPrefix.size())
                                                                                     : column;
}

std::pair<Cell, QString> valueAndTypeOf(const Record& record)
{
    static const QString string = "string";
    if (record.isTooLong)
        return {{Cell::Kind::Cut, {}}, QString::fromLatin1(record.type)};
    if (record.type == "string")
        return {cellOfBytes(record.items.first()), string};
    if (record.type != "hash")
        return {{}, QString::fromLatin1(record.type)};
    const bool isText = std::ranges::all_of(
        record.items, [](const QByteArray& item) { return cellOfBytes(item).kind == Cell::Kind::Text; });
    QString json;
    for (qsizetype index = 0; index < record.items.size(); ++index)
        json += (index % 2 == 0 ? ',' : ':') +
                quotedJson(isText ? QString::fromUtf8(record.items[index]) : QString::fromLatin1(record.items[index]));
    return {Cell::ofText('{' + json.mid(1) + '}'), isText ? "hash" : hashOfBytes.toString()};
}

void setValue(Record& record, const Cell& value, const QString& type)
{
    record.type = type == hashOfBytes ? "hash" : type.toLatin1();
    record.items = {bytesOf(value)};
    if (record.type != "hash")
        return;
    QMap<QByteArray, QByteArray> fields;
    const auto bytes = [&](const QString& text) { return type == hashOfBytes ? text.toLatin1() : text.toUtf8(); };
    for (const JsonPart& part : jsonParts(value.text)) {
        if (part.in(value.text) != "null")
            fields[bytes(part.name)] = bytes(plainJson(part.in(value.text)));
    }
    record.items.clear();
    for (auto field = fields.cbegin(); field != fields.cend(); ++field)
        record.items << field.key() << field.value();
}

bool isObject(const Cell& value)
{
    return value.kind == Cell::Kind::Text && QStringView(value.text).trimmed().startsWith('{');
}

Cell cellFor(const Ledger& ledger, const Assignment& assignment, Instant now)
{
    if (assignment.kind == Assignment::Kind::Null)
        return Cell();
    if (assignment.kind == Assignment::Kind::Value)
        return Cell::ofText(assignment.value);
    const TimeColumn* time = ledger.mapping.time(assignment.column);
    return writeTime(time->role == TimeRole::Lease ? now - 1s : now, time->format, ledger.naiveZone,
                     ledger.timeExample);
}

} // namespace

Cell cellOfBytes(const QByteArray& bytes)
{
    QString text = QString::fromUtf8(bytes);
    const bool exact =
        (text.size() == bytes.size() && !text.contains(QChar::ReplacementCharacter)) || text.toUtf8() == bytes;
    return exact ? Cell::ofText(std::move(text)) : Cell{Cell::Kind::Bytes, QString::fromLatin1(bytes.toHex())};
}

QByteArray bytesOf(const Cell& cell)
{
    return cell.kind == Cell::Kind::Bytes ? QByteArray::fromHex(cell.text.toLatin1()) : cell.text.toUtf8();
}

Table tableOfKeys(const QString& pattern, const Records& records, const QStringList& named)
{
    Table table{.name = {{}, pattern},
                .uniqueKeys = {{redisKeyColumn.toString()}},
                .hasFixedColumns = false,
                .takesImports = false,
                .takesLogs = false};
    table.columns = {
        {.name = redisKeyColumn.toString(), .type = ColumnType::Text, .nullable = false},
        {.name = redisValueColumn.toString(), .type = ColumnType::Text, .nullable = false},
        {.name = typeColumn.toString(), .type = ColumnType::Text, .generated = true},
        {.name = redisExpiryColumn.toString(), .type = ColumnType::Integer, .generated = true, .drifts = true}};
    constexpr qsizetype mostColumns = 100;
    for (const Record& record : records) {
        const Cell value = valueAndTypeOf(record).first;
        for (const JsonPart& part : isObject(value) ? jsonParts(value.text) : QList<JsonPart>()) {
            const QString token = record.type == "hash" ? plainJson(part.in(value.text)) : part.in(value.text);
            const QString name = isFixed(part.name) ? fieldPrefix.toString() + part.name : part.name;
            bool isInteger = false;
            token.toLongLong(&isInteger);
            const ColumnType wordType = token == "true" || token == "false" ? ColumnType::Boolean : ColumnType::Text;
            const ColumnType type = isInteger ? ColumnType::Integer : wordType;
            if (const qsizetype index = table.indexOf(name);
                index >= 0 && token != "null" && table.columns[index].type != type)
                table.columns[index].type = ColumnType::Text;
            else if (index < 0 && !name.isEmpty() && table.columns.size() < mostColumns)
                table.columns << Column{.name = name, .type = type};
        }
    }
    for (const QString& name : named) {
        if (!table.find(name))
            table.columns << Column{.name = name, .type = ColumnType::Text};
    }
    return table;
}

RecordRows::RecordRows(const Table& table) : m_width(table.columns.size())
{
    for (qsizetype index = FieldsPlace; index < m_width; ++index)
        m_fields[fieldOf(table.columns[index].name)] = index;
}

Row RecordRows::rowOf(const Record& record) const
{
    Row row(m_width);
    auto [value, type] = valueAndTypeOf(record);
    for (const JsonPart& part : !m_fields.isEmpty() && isObject(value) ? jsonParts(value.text) : QList<JsonPart>()) {
        const QStringView token = QStringView(value.text).sliced(part.start, part.end - part.start);
        if (const qsizetype index = m_fields.value(part.name, -1); index >= 0 && token != u"null")
            row[index] = Cell::ofText(token.startsWith('"') ? unquotedJson(token) : token.toString());
    }
    row[KeyPlace] = cellOfBytes(record.key);
    row[ValuePlace] = std::move(value);
    row[TypePlace] = Cell::ofText(type);
    row[ExpiryPlace] = record.expires ? Cell::ofInteger(millis(*record.expires)) : Cell();
    return row;
}

Record RecordRows::recordOf(const RowSnapshot& snapshot)
{
    Record record{bytesOf(snapshot.value(redisKeyColumn.toString()))};
    setValue(record, snapshot.value(redisValueColumn.toString()), snapshot.value(typeColumn.toString()).text);
    if (const Cell expiry = snapshot.value(redisExpiryColumn.toString()); !expiry.isNull())
        record.expires = instantAt(expiry.integer());
    const QString fields = snapshot.value(fieldsExpireMember.toString()).text;
    for (const JsonPart& part : jsonParts(fields))
        record.fieldsExpire[part.name.toLatin1()] = instantAt(part.in(fields).toLongLong());
    return record;
}

void RecordRows::addFieldExpiries(RowSnapshot& snapshot, const Record& record)
{
    const QStringList members = textsOf(record.fieldsExpire.asKeyValueRange(), [](const auto& field) {
        return quotedJson(QString::fromLatin1(field.first)) + ':' + QString::number(millis(field.second));
    });
    if (!members.isEmpty())
        snapshot[fieldsExpireMember.toString()] = Cell::ofText('{' + members.join(',') + '}');
}

Result<Record> RecordRows::assigned(const Ledger& ledger, Record record, const QList<Assignment>& assignments,
                                    Instant now) const
{
    auto [value, type] = valueAndTypeOf(record);
    for (const Assignment& assignment : assignments) {

        const Cell given = cellFor(ledger, assignment, now);
        if (assignment.column == redisValueColumn) {
            value = given;
            continue;
        }
        if (!isObject(value) || !m_fields.contains(fieldOf(assignment.column)))
            return fail(Error::Kind::Rejected, tr("Its value has no place for \"%1\".").arg(assignment.column));
        const bool bare = given.kind == Cell::Kind::Number ||
                          (ledger.table.find(assignment.column)->type != ColumnType::Text && isJson(given.text));
        const QString json = bare ? given.text : quotedJson(given.text);
        value.text = withJsonMember(value.text, fieldOf(assignment.column), given.isNull() ? "null" : json);
    }
    setValue(record, value, type);
    if (record.items.isEmpty())
        return fail(Error::Kind::Rejected, tr("A hash must keep at least one field."));
    return record;
}

} // namespace ledgerdesk

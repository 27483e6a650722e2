#include "core/model/entry_values.h"

#include "core/base/json_text.h"
#include "core/base/text.h"
#include "core/model/vocabulary.h"

#include <QRegularExpression>

namespace ledgerdesk {

namespace {

bool isObject(const QString& value)
{
    return QStringView(value).trimmed().startsWith('{');
}

/// Where the array is: all of the value, or the only member of it that is one.
std::optional<JsonPart> arrayIn(const QString& value)
{
    if (!isObject(value))
        return looksLikeJson(value) ? std::optional(JsonPart{.end = value.size()}) : std::nullopt;
    const QList<JsonPart> members = jsonParts(value);
    const auto startsWith = [&](QChar bracket) {
        return
            [&value, bracket](const JsonPart& part) { return QStringView(value).mid(part.start).startsWith(bracket); };
    };
    if (std::ranges::count_if(members, startsWith('[')) != 1)
        return std::nullopt;
    const JsonPart array = *std::ranges::find_if(members, startsWith('['));
    // Among objects and under no list's name, it is only what one id of a map holds.
    const bool isNamed = std::ranges::any_of(std::array{Sense::ItemsName, Sense::IdListName, Sense::BufferName},
                                             [&](Sense sense) { return suggests(array.name, sense); });
    return isNamed || std::ranges::none_of(members, startsWith('{')) ? std::optional(array) : std::nullopt;
}

/// Where the position is: all of the value, or the first plain member of it that is named like one.
std::optional<JsonPart> cursorIn(const QString& value)
{
    if (!looksLikeJson(value))
        return JsonPart{.end = value.size()};
    QList<JsonPart> parts = isObject(value) ? jsonParts(value) : QList<JsonPart>();
    parts.removeIf([&](const JsonPart& part) { return looksLikeJson(part.in(value)); });
    if (parts.size() > 1)
        parts.removeIf([](const JsonPart& part) { return !suggests(part.name, Sense::CursorName); });
    return parts.size() == 1 ? std::optional(parts.first()) : std::nullopt;
}

/// Nothing if the two are not of a kind, or of one that has no order.
std::optional<std::strong_ordering> compare(const QString& a, const QString& b)
{
    if (const auto first = parseIsoTime(a), second = parseIsoTime(b);
        first && second && first->offset.has_value() == second->offset.has_value())
        return first->wall - first->offset.value_or(0s) <=> second->wall - second->offset.value_or(0s);
    // By their digits, since ids outgrow every number type.
    static const QRegularExpression numbered(R"(\A(\D*?)0*(\d+)(?:\.(\d*?)0*)?\z)");
    const QRegularExpressionMatch first = numbered.match(a);
    const QRegularExpressionMatch second = numbered.match(b);
    if (!first.hasMatch() || !second.hasMatch() || first.captured(1) != second.captured(1) || first.captured(1) == "-")
        return std::nullopt;
    const auto rank = [](const QRegularExpressionMatch& match) {
        return std::tuple{match.capturedLength(2), match.captured(2).toStdString(), match.captured(3).toStdString()};
    };
    return rank(first) <=> rank(second);
}

QString stepText(const QString& item)
{
    if (!isObject(item))
        return plainJson(item);
    QStringList words;
    for (const char* member : {"step", "name", "node", "message", "error"})
        words << plainJson(jsonMember(item, member));
    words.removeAll(QString());
    return words.isEmpty() ? compactJson(item) : words.join(": ");
}

} // namespace

EntryKind kindOfValue(const QString& key, const QString& value)
{
    // A purge takes traces and caches unasked, so any other reading comes first.
    const bool hasTrace = traceIn(value).has_value();
    if (hasTrace && (jsonParts(value).size() == 1 || (jsonMember(value, "_state").isEmpty() && !cursorIn(value))))
        return EntryKind::Trace;
    const std::optional<JsonPart> array = arrayIn(value);
    if (array && suggests(key, Sense::BufferName))
        return EntryKind::Buffer;
    if (looksLikeJson(value) && suggests(key, Sense::IdListName) && (array || !suggests(key, Sense::CursorName)))
        return EntryKind::IdList;
    if (suggests(key, Sense::CursorName) && (!array || cursorIn(value)))
        return EntryKind::Cursor;
    if (hasTrace)
        return EntryKind::Trace;
    if (suggests(key, Sense::CacheName) || (isObject(value) && !jsonMember(value, "cached_at").isEmpty()))
        return value.contains("refresh_token") || value.contains("refreshToken") ? EntryKind::Value : EntryKind::Cache;
    if (array && array->name.isEmpty())
        return looksLikeJson(itemsIn(value).value(0)) ? EntryKind::Buffer : EntryKind::IdList;
    bool isNumber = false;
    value.toLongLong(&isNumber);
    return isNumber ? EntryKind::Counter : EntryKind::Value;
}

QStringList itemsIn(const QString& value)
{
    const std::optional<JsonPart> array = arrayIn(value);
    const QString list = array ? array->in(value) : value;
    return textsOf(jsonParts(list), [&](const JsonPart& part) { return array ? plainJson(part.in(list)) : part.name; });
}

QString withoutItem(QString value, const QString& id)
{
    const std::optional<JsonPart> array = arrayIn(value);
    const JsonPart place = array.value_or(JsonPart{.end = value.size()});
    const QString list = place.in(value);
    const QList<JsonPart> parts = jsonParts(list);
    QStringList kept;
    for (const JsonPart& part : parts) {
        if ((array ? plainJson(part.in(list)) : part.name) != id)
            kept << list.sliced(part.begin, part.end - part.begin);
    }
    if (kept.size() == parts.size())
        return value;
    const QString separator = parts.size() > 1 ? list.sliced(parts[0].end, parts[1].begin - parts[0].end) : QString();
    return value.replace(place.start + parts.first().begin, parts.last().end - parts.first().begin,
                         kept.join(separator));
}

QString positionIn(const QString& value)
{
    const std::optional<JsonPart> cursor = cursorIn(value);
    return cursor ? plainJson(cursor->in(value)) : value;
}

Result<QString> withTyped(EntryKind kind, const QString& value, const QString& typed, bool mustBeJson)
{
    const std::optional<JsonPart> cursor =
        kind == EntryKind::Cursor && !looksLikeJson(typed) ? cursorIn(value) : std::nullopt;
    QString whole = typed;
    if (cursor) {
        const QString old = cursor->in(value);
        const QString position = plainJson(typed.trimmed());
        static const QRegularExpression number(R"(\A-?\d+(\.\d+)?\z)");
        if (position.isEmpty())
            return fail(Error::Kind::Usage, tr("The new position is empty."));
        if (parseIsoTime(plainJson(old)) && !parseIsoTime(position))
            return fail(Error::Kind::Usage,
                        tr("This cursor is a time, such as 2027-01-31T14:00:00Z, and the new position is not."));
        if (!old.startsWith('"') && number.match(old).hasMatch() && !number.match(position).hasMatch())
            return fail(Error::Kind::Usage, tr("This cursor is a number, and the new position is not."));
        const bool asString = old.startsWith('"') || ((mustBeJson || isObject(value)) && !isJson(position));
        whole = QString(value).replace(cursor->start, cursor->end - cursor->start,
                                       asString ? quotedJson(position) : position);
    }
    const bool wasJson = (looksLikeJson(value) || value.startsWith('"')) && isJson(value);
    if ((mustBeJson || wasJson) && !isJson(whole))
        return fail(Error::Kind::Usage, tr("The value is JSON, and the new one is not valid JSON."));
    if (wasJson && looksLikeJson(value) && QStringView(whole).trimmed().left(1) != QStringView(value).trimmed().left(1))
        return fail(Error::Kind::Usage, isObject(value) ? tr("The value is a JSON object, and the new one is not.")
                                                        : tr("The value is a JSON array, and the new one is not."));
    return whole;
}

QString effectOfMove(const QString& from, const QString& to, bool namePositions)
{
    const std::optional<std::strong_ordering> order = compare(to, from);
    if (!order)
        return tr("These two positions cannot be compared. If the new one is earlier, items will be done again; if it "
                  "is later, items will be skipped.");
    if (std::is_eq(*order))
        return tr("The cursor stays where it is.");
    const QString between =
        !namePositions ? tr("between the two positions")
                       : tr("after %1, up to %2,")
                             .arg(printable(std::is_lt(*order) ? to : from), printable(std::is_lt(*order) ? from : to));
    return std::is_lt(*order)
               ? tr("This rewinds the cursor. Items %1 will be done again, unless a ledger stops them.").arg(between)
               : tr("This moves the cursor on. Items %1 will be skipped.").arg(between);
}

std::optional<QList<TraceStep>> traceIn(const QString& value)
{
    if (!isObject(value) || !value.contains(u"steps_completed"))
        return std::nullopt;
    const QString trace = jsonMember(value, "_state").isEmpty() ? value : jsonMember(value, "_state");
    if (!looksLikeJson(jsonMember(trace, "steps_completed")))
        return std::nullopt;
    QList<TraceStep> steps;
    for (const bool failed : {false, true}) {
        const QString list = jsonMember(trace, failed ? "errors" : "steps_completed");
        for (const JsonPart& part : jsonParts(list))
            steps << TraceStep{stepText(part.in(list)), failed};
    }
    return steps;
}

QString describeTrace(const QList<TraceStep>& steps)
{
    int number = 0;
    return steps.isEmpty() ? tr("No steps yet")
                           : textsOf(steps.mid(0, 500), [&](const TraceStep& step) {
                                 return (step.failed ? QString("✕ ") : QString("✓ %1. ").arg(++number)) +
                                        printable(elided(step.text, 300));
                             }).join('\n');
}

} // namespace ledgerdesk

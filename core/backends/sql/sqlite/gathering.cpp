#include "core/backends/sql/sqlite/gathering.h"

#include "core/model/tally.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <span>
#include <sqlite3.h>

namespace ledgerdesk {

namespace {

enum Argument { MostGroups, Bucket, Workflow, StateNumber, DuplicateCount, Id, Word, ArgumentCount };

struct Likeness {
    std::optional<qint64> bucket;
    int state = 0;
    QByteArray workflow;
    QByteArray word;

    bool operator==(const Likeness& other) const
    {
        return std::tie(bucket, state, workflow, word) ==
                   std::tie(other.bucket, other.state, other.workflow, other.word) &&
               word.isNull() == other.word.isNull();
    }
};

size_t qHash(const Likeness& likeness, size_t seed)
{
    return qHashMulti(seed, likeness.bucket.value_or(0), likeness.state, likeness.workflow);
}

struct Sums {
    qint64 rows = 0;
    double duplicates = 0;
    IdSpan ids;
};

using Groups = QHash<Likeness, Sums>;

/// It lasts only as long as the call.
QByteArray borrowedText(sqlite3_value* value)
{
    const void* text = sqlite3_value_text(value);
    return QByteArray::fromRawData(static_cast<const char*>(text), sqlite3_value_bytes(value));
}

QByteArray copyOf(const QByteArray& text)
{
    return text.isNull() ? QByteArray() : QByteArray(text.constData(), text.size());
}

void addRow(sqlite3_context* context, int count, sqlite3_value** values)
{
    auto* groups = static_cast<Groups**>(sqlite3_aggregate_context(context, sizeof(Groups*)));
    if (!groups)
        return sqlite3_result_error_nomem(context);
    if (!*groups)
        *groups = new Groups;
    const std::span row(values, count);
    const bool isDated = sqlite3_value_type(row[Bucket]) != SQLITE_NULL;
    const Likeness likeness{isDated ? std::optional(sqlite3_value_int64(row[Bucket])) : std::nullopt,
                            sqlite3_value_int(row[StateNumber]), borrowedText(row[Workflow]), borrowedText(row[Word])};
    const qint64 id = sqlite3_value_int64(row[Id]);
    auto group = (*groups)->find(likeness);
    if (group == (*groups)->end()) {
        if ((*groups)->size() >= sqlite3_value_int64(row[MostGroups]))
            return;
        group = (*groups)->insert({likeness.bucket, likeness.state, copyOf(likeness.workflow), copyOf(likeness.word)},
                                  {.ids = {id, id}});
    }
    ++group->rows;
    group->duplicates += sqlite3_value_double(row[DuplicateCount]);
    group->ids = group->ids.with({id, id});
}

void finish(sqlite3_context* context)
{
    auto* kept = static_cast<Groups**>(sqlite3_aggregate_context(context, 0));
    const std::unique_ptr<const Groups> groups(kept ? *kept : new Groups);
    const auto text = [](const QByteArray& bytes) { return bytes.isNull() ? QJsonValue() : QString::fromUtf8(bytes); };
    QJsonArray all;
    for (const auto& [likeness, sums] : groups->asKeyValueRange())
        all.append(QJsonArray{likeness.bucket ? QString::number(*likeness.bucket) : QJsonValue(),
                              text(likeness.workflow), QString::number(likeness.state), QString::number(sums.rows),
                              QString::number(sums.duplicates, 'f', 0), QString::number(sums.ids.low),
                              QString::number(sums.ids.high), text(likeness.word)});
    const QByteArray json = QJsonDocument(all).toJson(QJsonDocument::Compact);
    sqlite3_result_text64(context, json.constData(), json.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

} // namespace

void addGathering(sqlite3* connection)
{
    sqlite3_create_function(connection, gatheringFunction, ArgumentCount, SQLITE_UTF8 | SQLITE_DIRECTONLY, nullptr,
                            nullptr, addRow, finish);
}

} // namespace ledgerdesk

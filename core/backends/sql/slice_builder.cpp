#include "core/backends/sql/slice_builder.h"

#include "core/backends/sql/run_reader.h"
#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/model/stored_time.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace ledgerdesk {

namespace {

/// The columns of a grouped query.
enum Output { Start, Workflow, StateNumber, Rows, DuplicateCount, LowestId, HighestId, Word, Signs };

bool isPending(const Tally& tally)
{
    return tally.state == State::Pending;
}

QList<Tally> pendingAmong(const QList<Tally>& tallies)
{
    return tallies | std::views::filter(isPending) | std::ranges::to<QList>();
}

Result<> eachGathered(Connection& connection, const QString& query, const std::function<Result<>(Row&)>& take)
{
    const QByteArray json = TRY(connection.query(query)).first().first().text.toUtf8();
    for (const QJsonValueRef group : QJsonDocument::fromJson(json).array()) {
        Row row = listOf(group.toArray(), [](const QJsonValue& value) {
            return value.isNull() ? Cell() : Cell::ofText(value.toString());
        });
        TRY(take(row));
    }
    return {};
}

} // namespace

SliceBuilder::SliceBuilder(Connection& connection, const LedgerSql& sql, const CountQuery& query, Instant now)
    : m_connection(connection), m_sql(sql), m_query(query), m_now(now), m_slice{.ids = query.ids, .countedAt = now},
      m_tallier(sql.ledger(), m_slice, query.mostClaims)
{
}

Result<> SliceBuilder::group(const Grouping& grouping)
{
    if (m_query.mostTallies > 0) {
        m_slice.settled = TRY(tallies(grouping, Split::ByBoth));
        if (m_slice.settled.size() <= m_query.mostTallies)
            return {};
    }
    m_slice.settled = TRY(tallies(grouping, Split::ByTime));
    m_slice.byWorkflow = TRY(tallies(grouping, Split::ByWorkflow));
    return {};
}

Result<> SliceBuilder::groupRuns(const QString& condition)
{
    const std::optional<TimeTerm> lastSign = m_sql.lastSign(m_now);
    Grouping runs{.source =
                      m_sql.goesByPlaces() ? m_sql.dialect().withPlaces(m_sql.ledger().table.name) : m_sql.table(),
                  .where = allOf({m_sql.within({m_query.ids}), condition, m_sql.matches(m_query.scope, m_now)}),
                  .duplicates = m_sql.counterDuplicates(),
                  .isOfRuns = true,
                  .lastSign = m_query.expectsManyClaims ? lastSign : std::nullopt};
    TRY(group(runs));
    if (runs.lastSign || !lastSign || m_slice.byWorkflow || rowsIn(pendingAmong(m_slice.settled)) <= m_query.mostClaims)
        return {};
    runs.lastSign = lastSign;
    runs.where = allOf({runs.where, m_sql.stateIsOneOf({State::Pending}, m_now)});
    m_slice.settled.removeIf(isPending);
    m_slice.settled << TRY(tallies(runs, Split::ByBoth));
    return {};
}

Result<> SliceBuilder::readClaims(const QString& condition)
{
    QList<Tally> groups = pendingAmong(m_slice.settled);
    m_slice.settled.removeIf(isPending);
    if (m_slice.byWorkflow)
        m_slice.byWorkflow->removeIf(isPending);
    const QString isLeft = rowsIn(groups) > m_query.mostClaims ? keepJudged(groups) : QString();
    if (groups.isEmpty())
        return {};

    QString bounds; // Within one snapshot, no row moves.
    if (m_sql.goesByPlaces())
        bounds = m_sql.isAt(spansOf(groups));
    else if (!m_sql.ledger().table.rangeColumn().isEmpty())
        bounds = m_sql.within(spansOf(groups));
    m_connection.endSnapshotWithNext();
    return readRows(allOf(
        {bounds, condition, m_sql.matches(m_query.scope, m_now), m_sql.stateIsOneOf({State::Pending}, m_now), isLeft}));
}

QString SliceBuilder::keepJudged(QList<Tally>& groups)
{
    QSet<qint64> unjudged;
    for (const Tally& group : std::as_const(groups)) {
        if (!group.lastSign)
            unjudged << millis(group.bucket);
    }
    const qsizetype kept = groups.removeIf([&](const Tally& group) {
        const bool isJudged = !unjudged.contains(millis(group.bucket));
        if (isJudged)
            m_slice.claims << group;
        return isJudged;
    });
    if (kept == 0)
        return {};
    QList<Row> starts;
    for (const auto& [bucket, start] : m_claimBuckets.asKeyValueRange()) {
        if (unjudged.contains(millis(bucket)))
            starts << Row{start};
    }
    return m_sql.dialect().isAmong({{'(' + bucketOf({}).startSeconds + ')', ColumnType::Integer}}, starts);
}

void SliceBuilder::judge(Tally& group, const Row& signs, const TimeTerm& lastSign) const
{
    const auto timeIn = [&](Cell cell) {
        m_sql.dialect().settle(lastSign.term.type, cell);
        return readTime(cell, lastSign.format, m_sql.ledger().naiveZone);
    };
    const std::optional<Instant> oldest = timeIn(signs[0]);
    const std::optional<Instant> newest = timeIn(signs[1]);
    const Instant stuck =
        stuckFrom({.lastSign = newest}, m_sql.ledger().thresholds.of(m_slice.workflows[group.workflow]).value());
    if (signs[2].integer() == group.rows && stuck < m_now && ageBandOf(oldest, m_now) == ageBandOf(newest, m_now)) {
        group.stuckFrom = stuck;
        group.lastSign = oldest;
    }
}

Result<> SliceBuilder::readRows(const QString& where)
{
    // Where an open transaction holds up the workers, n8n is asked only after it.
    const bool defers = m_sql.holders().areLinked() && !m_sql.ledger().readersOverlap;
    RunReader reader(m_sql, {Detail::Brief}, m_now, m_sql.order().first(1));
    if (!defers)
        reader.withHolders();
    return reader.each(m_connection, m_sql.table() + " WHERE " + where, false, [&](const Run& run) {
        defers ? m_unasked.append(run) : add(run);
        return Result<>();
    });
}

Slice SliceBuilder::take()
{
    m_sql.holders().lookUp(m_unasked, Holders::Freshness::Recent, m_connection.stop());
    for (const Run& run : std::as_const(m_unasked))
        add(run);
    m_slice.stateWords.removeDuplicates();
    m_slice.settled.squeeze();
    m_slice.claims.squeeze();
    return std::move(m_slice);
}

void SliceBuilder::add(const Run& run)
{
    m_tallier.add(run, m_sql.bucketOf(run.position.values.first(), m_query.grain));
}

BucketSql SliceBuilder::bucketOf(const Grouping& grouping) const
{
    const std::optional<TimeTerm> time = grouping.time ? grouping.time : m_sql.firstSeen();
    return time ? m_sql.bucket(*time, m_query.grain) : BucketSql{{}, "NULL"};
}

Result<QList<Tally>> SliceBuilder::tallies(const Grouping& grouping, Split split)
{
    const Ledger& ledger = m_sql.ledger();
    const Dialect& dialect = m_sql.dialect();
    const std::optional<TimeTerm> time = grouping.time ? grouping.time : m_sql.firstSeen();
    const BucketSql bucket = split == Split::ByWorkflow ? BucketSql{{}, "NULL"} : bucketOf(grouping);
    const QString workflowColumn = split == Split::ByTime ? QString() : ledger.mapping.fields.value(Field::Workflow);
    const QString workflow = workflowColumn.isEmpty() ? "NULL" : m_sql.workflow();
    const QString wordColumn = ledger.mapping.wordColumn();
    const QString word = wordColumn.isEmpty() ? "NULL" : dialect.asText(m_sql.column(wordColumn));
    const QString id = ledger.table.rangeColumn().isEmpty() ? QString() : dialect.quote(ledger.table.rangeColumn());
    const bool notesPlaces = grouping.isOfRuns && m_sql.goesByPlaces();
    const bool judges = grouping.lastSign && split == Split::ByBoth;
    const qint64 most = split == Split::ByBoth ? m_query.mostTallies + 1 : std::numeric_limits<qint64>::max();
    const QString from = " FROM " + grouping.source + " WHERE " + grouping.where;

    QList<Tally> found;
    const auto take = [&](const Row& row) {
        Tally tally{.bucket = time ? m_sql.bucketAt(row[Start], time->format) : undated,
                    .rows = row[Rows].integer(),
                    .duplicates = qRound64(row[DuplicateCount].text.toDouble()),
                    .ids = {row[LowestId].integer(), row[HighestId].integer()},
                    .workflow = split == Split::ByTime ? Tally::anyWorkflow : m_tallier.indexOf(row[Workflow].text),
                    .state = static_cast<State>(row[StateNumber].integer())};
        if (tally.rows == 0 && tally.duplicates == 0) // With no GROUP BY, even no rows make a group.
            return Result<>();
        if (notesPlaces && split != Split::ByWorkflow)
            m_slice.places[tally.bucket] = tally.ids.with(m_slice.places.value(tally.bucket, tally.ids));
        if (judges && isPending(tally)) {
            judge(tally, row.sliced(Signs), *grouping.lastSign);
            if (!m_claimBuckets.contains(tally.bucket, row[Start]))
                m_claimBuckets.insert(tally.bucket, row[Start]);
        }
        constexpr qsizetype mostWords = 100;
        const bool hasWord = !row[Word].isNull() || (!wordColumn.isEmpty() && tally.state == State::Other);
        if (hasWord && m_slice.stateWords.size() < mostWords && !m_slice.stateWords.contains(row[Word].text))
            m_slice.stateWords << row[Word].text;
        found << tally;
        return Result<>();
    };

    const QString duplicates = grouping.duplicates.isEmpty() ? "0" : grouping.duplicates;
    if (const QString gathering = dialect.gathering(); !gathering.isEmpty() && grouping.rows.isEmpty() && !judges) {
        const QStringList arguments{QString::number(most),
                                    bucket.startSeconds,
                                    workflow,
                                    m_sql.state(m_now),
                                    duplicates,
                                    id.isEmpty() ? "0" : id,
                                    word};
        TRY(eachGathered(m_connection, "SELECT " + gathering + '(' + arguments.join(", ") + ')' + from, take));
        return found;
    }

    const auto boundBy = [&](const QString& aggregate) -> QString {
        if (notesPlaces)
            return dialect.placeBy(aggregate);
        return id.isEmpty() ? QString("0") : aggregate + '(' + id + ')';
    };
    QStringList outputs{bucket.startSeconds,
                        workflow,
                        m_sql.state(m_now),
                        grouping.rows.isEmpty() ? "count(*)" : grouping.rows,
                        grouping.duplicates.isEmpty() ? duplicates : dialect.sum(duplicates),
                        boundBy("min"),
                        boundBy("max"),
                        word};
    if (judges) {
        const Term sign = grouping.lastSign->term;
        outputs << dialect.read({"min(" + sign.sql + ')', sign.type})
                << dialect.read({"max(" + sign.sql + ')', sign.type}) << "count(" + sign.sql + ')';
    }
    QStringList groups =
        QStringList{bucket.group,
                    workflowColumn.isEmpty() ? QString() : dialect.groupKey(m_sql.column(workflowColumn), workflow)} +
        m_sql.stateInputs(m_now);
    groups.removeAll(QString());
    TRY(m_connection.each(dialect.groupingPreamble(m_query.ids != IdSpan()) + "SELECT " + selectList(outputs) + from +
                              (groups.isEmpty() ? QString() : " GROUP BY " + groups.join(", ")) +
                              (split == Split::ByBoth ? " LIMIT " + QString::number(most) : QString()),
                          true, take));
    return found;
}

} // namespace ledgerdesk

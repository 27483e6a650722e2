#include "core/backends/sql/current_runs.h"

#include "core/backends/sql/run_reader.h"
#include "core/backends/sql/undo_checks.h"
#include "core/base/lists.h"

#include <QMultiHash>
#include <QSet>

namespace ledgerdesk {

namespace {

/// The server found these rows by its own idea of equal keys, which may ignore case, accents and padding. Among them,
/// keys that differ by no more than that count as one: it is the safe way to be wrong.
QString looseKey(const Row& keyCells)
{
    QString key;
    for (const Cell& cell : keyCells)
        key += cell.text.trimmed().normalized(QString::NormalizationForm_KD).toCaseFolded() + '\n';
    return key.removeIf([](QChar c) { return c.isMark(); });
}

/// The rows that were found, of which the first `held` are ours to change.
struct Found {
    Runs runs;
    qsizetype held = 0;
};

QString isRunOrSibling(const LedgerSql& sql, const QList<RunRef>& runs, bool withSiblings = true)
{
    const bool keyIsIdentity = sql.ledger().identity() == sql.ledger().mapping.key;
    return anyOf({hasIdentity(sql, listOf(runs, &RunRef::identity)),
                  keyIsIdentity || !withSiblings ? QString() : hasKeyOf(sql, runs)});
}

/// Each with the key that it had.
bool areAllAmong(const QList<RunRef>& runs, const Runs& found)
{
    QHash<Row, Row> keys;
    for (const Run& run : found)
        keys.insert(run.identity, run.keyCells);
    return std::ranges::all_of(runs, [&](const RunRef& run) { return keys.value(run.identity) == run.keyCells; });
}

Result<Found> lockRows(Connection& connection, const LedgerSql& sql, const QList<RunRef>& runs, Instant now)
{
    const QString locking = sql.dialect().lockingClause();
    const auto read = [&](Detail detail, const QString& rows) {
        return RunReader(sql, {detail, runs.size()}, now)
            .withHolders(Holders::Freshness::Remembered)
            .all(connection, sql.table() + " WHERE " + rows);
    };
    // With no index on the key, a locking read by key would lock its way through the whole table.
    const bool byKey = locking.isEmpty() || sql.ledger().table.isUnique(sql.ledger().mapping.key);
    Found found{TRY(read(Detail::Bounded, isRunOrSibling(sql, runs, byKey) + locking))};
    found.held = found.runs.size();
    const QSet<Row> wanted = setOf(runs, &RunRef::identity);
    const auto isWanted = [&](const Run& run) { return wanted.contains(run.identity); };
    if (locking.isEmpty() || (byKey && found.held == runs.size() && std::ranges::all_of(found.runs, isWanted)))
        return found;

    const Runs all = TRY(read(Detail::Brief, isRunOrSibling(sql, runs)));
    const auto siblings = all | std::views::filter(std::not_fn(isWanted)) | std::views::transform(&Run::identity) |
                          std::ranges::to<QList>();
    if (!byKey && !siblings.isEmpty())
        found.runs << TRY(read(Detail::Brief, hasIdentity(sql, siblings) + locking));
    found.held = found.runs.size();
    // What the plain read found beyond those is held by someone else, or has only just arrived.
    QHash<Row, int> ours;
    for (const Run& run : std::as_const(found.runs))
        ++ours[run.identity];
    for (const Run& run : all) {
        if (--ours[run.identity] < 0)
            found.runs << run;
    }
    return found;
}

QList<CurrentRun> currentRunsAmong(const Ledger& ledger, const QList<RunRef>& runs, const Found& found)
{
    const bool uniqueKey = ledger.table.isUnique(ledger.mapping.key);
    const auto groupOf = [&](const Row& keyCells) { return uniqueKey ? joinKey(keyCells) : looseKey(keyCells); };
    QMultiHash<Row, qsizetype> byIdentity;
    QMultiHash<QString, qsizetype> byKey;
    for (const auto& [index, run] : std::views::enumerate(found.runs)) {
        byIdentity.insert(run.identity, index);
        if (!run.keyCells.last().isNull())
            byKey.insert(groupOf(run.keyCells), index);
    }
    return listOf(runs, [&](const RunRef& run) {
        CurrentRun current;
        const QList<qsizetype> matches = byIdentity.values(run.identity);
        for (const qsizetype index : matches) {
            current.matches << found.runs[index];
            current.locked |= index >= found.held;
        }
        for (const qsizetype index : byKey.values(groupOf(run.keyCells))) {
            if (matches.contains(index))
                continue;
            current.siblings << found.runs[index];
            current.locked |= index >= found.held;
        }
        return current;
    });
}

} // namespace

Result<QList<CurrentRun>> readCurrentRuns(Connection& connection, const LedgerSql& sql, const QList<RunRef>& runs,
                                          const CurrentRunsQuery& query, const WriteRights& rights, Instant now)
{
    if (runs.isEmpty())
        return QList<CurrentRun>();
    const auto read = [&](bool withSiblings) {
        return RunReader(sql, {query.detail, runs.size()}, now)
            .withHolders(Holders::Freshness::Now)
            .all(connection, sql.table() + " WHERE " + isRunOrSibling(sql, runs, withSiblings));
    };
    // Looking for many keys as well takes the server far longer, and finds no more if each is still its run's alone.
    constexpr qsizetype many = 500;
    const Ledger& ledger = sql.ledger();
    const bool triesWithout = query.withSiblings && runs.size() > many &&
                              (query.purpose == Purpose::Delete || query.purpose == Purpose::Update) &&
                              ledger.table.isUnique(ledger.mapping.key) && ledger.identity() != ledger.mapping.key;
    Found found{TRY(read(query.withSiblings && !triesWithout))};
    if (triesWithout && !areAllAmong(runs, found.runs))
        found.runs = TRY(read(true));
    found.held = found.runs.size();
    QList<CurrentRun> currentRuns = currentRunsAmong(sql.ledger(), runs, found);
    UndoChecks checks(connection, sql, rights, query.purpose, now);
    TRY(checks.checkCopies(currentRuns));
    TRY(checks.checkConstraints(currentRuns));
    TRY(checks.findDependents(runs, currentRuns));
    return currentRuns;
}

Result<QList<CurrentRun>> lockCurrentRuns(Connection& connection, const LedgerSql& sql, const Batch& batch,
                                          const WriteRights& rights, Instant now)
{
    QList<CurrentRun> currentRuns =
        currentRunsAmong(sql.ledger(), batch.targets, TRY(lockRows(connection, sql, batch.targets, now)));
    UndoChecks checks(connection, sql, rights, batch.purpose, now);
    TRY(checks.checkCopies(currentRuns));
    TRY(checks.findDependents(batch.targets, currentRuns));
    return currentRuns;
}

} // namespace ledgerdesk

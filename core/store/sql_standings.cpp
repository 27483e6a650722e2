#include "core/store/sql_standings.h"

#include "core/base/lists.h"
#include "core/store/run_reader.h"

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

Result<QSet<Row>> withDependents(Connection& connection, const LedgerSql& sql, const QList<Row>& identities,
                                 const QList<Dependent>& dependents, Instant now)
{
    const Dialect& dialect = sql.dialect();
    QStringList reaches;
    for (const Dependent& dependent : dependents) {
        QStringList joins;
        for (const auto& [child, parent] : std::views::zip(dependent.columns, dependent.referenced))
            joins << "ld_child." + dialect.quote(child) + " = ld_parent." + dialect.quote(parent);
        reaches << (dependent.hidesRows ? allOf({})
                                        : "EXISTS (SELECT 1 FROM " + dialect.table(dependent.table) +
                                              " ld_child WHERE " + allOf(joins) + ')');
    }
    const Result<Runs> parents =
        RunReader(sql, {Detail::Brief}, now)
            .all(connection, sql.table() + " ld_parent WHERE " + allOf({hasIdentity(sql, identities), anyOf(reaches)}));
    // Where we may not look, there may be rows.
    if (!parents && parents.error().kind == Error::Kind::Denied)
        return setOf(identities);
    return setOf(TRY(parents), &Run::identity);
}

} // namespace

QString hasIdentity(const LedgerSql& sql, const QList<Row>& identities)
{
    return sql.dialect().isAmong(sql.columns(sql.ledger().identity()), identities);
}

Result<QList<Standing>> readStandings(Connection& connection, const LedgerSql& sql, const QList<RunRef>& runs,
                                      const StandingsQuery& query, Instant now)
{
    if (runs.isEmpty())
        return QList<Standing>();
    const Ledger& ledger = sql.ledger();
    QList<Row> identities;
    QList<Row> keys;
    for (const RunRef& run : runs) {
        identities << run.identity;
        if (!run.keyCells.last().isNull()) // Rows with no key have nothing in common.
            keys << run.keyCells;
    }
    const bool keyIsIdentity = ledger.identity() == ledger.mapping.key;
    const QString rows =
        sql.table() + " WHERE " +
        anyOf({hasIdentity(sql, identities),
               keyIsIdentity ? QString() : sql.dialect().isAmong(sql.columns(ledger.mapping.key), keys)});

    const QString locking = query.lock ? sql.dialect().lockingClause() : QString();
    Runs found = TRY(RunReader(sql, {query.detail, runs.size()}, now)
                         .withHolders(Holders::Freshness::Now)
                         .all(connection, rows + locking));
    const qsizetype held = found.size();
    // What a plain read finds beyond those is held by someone else, or has only just arrived.
    const auto allHeld = [&] {
        const QSet<Row> wanted = setOf(identities);
        return held == runs.size() && ledger.table.isUnique(ledger.mapping.key) &&
               std::ranges::all_of(found, [&](const Run& run) { return wanted.contains(run.identity); });
    };
    if (!locking.isEmpty() && !allHeld()) {
        QHash<Row, int> ours;
        for (const Run& run : found)
            ++ours[run.identity];
        for (const Run& run : TRY(RunReader(sql, {Detail::Brief}, now).all(connection, rows))) {
            if (--ours[run.identity] < 0)
                found << run;
        }
    }
    QSet<Row> parents;
    if (!query.dependents.isEmpty())
        parents = TRY(withDependents(connection, sql, identities, query.dependents, now));

    const bool uniqueKey = ledger.table.isUnique(ledger.mapping.key);
    const auto groupOf = [&](const Row& keyCells) { return uniqueKey ? joinKey(keyCells) : looseKey(keyCells); };
    QMultiHash<Row, qsizetype> byIdentity;
    QMultiHash<QString, qsizetype> byKey;
    for (qsizetype index = 0; index < found.size(); ++index) {
        byIdentity.insert(found[index].identity, index);
        if (!found[index].keyCells.last().isNull())
            byKey.insert(groupOf(found[index].keyCells), index);
    }
    QList<Standing> standings;
    for (const RunRef& run : runs) {
        Standing standing{.hasDependents = parents.contains(run.identity)};
        const QList<qsizetype> matches = byIdentity.values(run.identity);
        for (const qsizetype index : matches) {
            standing.matches << found[index];
            standing.locked |= index >= held;
        }
        for (const qsizetype index : byKey.values(groupOf(run.keyCells))) {
            if (matches.contains(index))
                continue;
            standing.siblings << found[index];
            standing.locked |= index >= held;
        }
        standings << standing;
    }
    return standings;
}

} // namespace ledgerdesk

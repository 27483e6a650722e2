#include "core/discover/open.h"

#include "core/base/text.h"
#include "core/config/ledger_file.h"
#include "core/discover/propose.h"
#include "core/discover/propose_rewrites.h"
#include "core/discover/propose_states.h"
#include "core/store/delivery_log.h"
#include "core/store/sampling.h"
#include "core/store/sql_changes.h"
#include "core/store/sql_store.h"

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

constexpr qint64 recentRuns = 1000;

QString describe(const Mapping& mapping)
{
    if (mapping.key.isEmpty())
        return {};
    QStringList columns = textsOf(mapping.states, [](const StateRule& rule) { return rule.column; });
    columns.removeAll(QString());
    columns.removeDuplicates();
    return columns.isEmpty() ? tr("key %1, no states").arg(mapping.key.join(", "))
                             : tr("key %1, state from %2").arg(mapping.key.join(", "), columns.join(", "));
}

Result<QList<Candidate>> rank(Connection& connection)
{
    const QList<Table> tables = TRY(connection.catalogue().tables(connection, {}));
    QList<Candidate> candidates;
    QList<TableName> logs;
    for (const Table& table : tables) {
        if (table.name.name.startsWith(ownPrefix))
            continue;
        const Sample sample{table};
        const Mapping mapping = proposeMapping(sample, {}, {});
        candidates << Candidate{table, ledgerScore(sample, mapping), describe(mapping)};
        if (const auto log = candidates.last().score > 0 ? proposeLog(table, mapping, tables) : std::nullopt)
            logs << log->log;
    }
    for (Candidate& candidate : candidates)
        candidate.score = logs.contains(candidate.table.name) ? 0 : candidate.score;
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
    return candidates;
}

QString listed(const QStringList& names)
{
    constexpr qsizetype most = 12;
    return names.mid(0, most).join(", ") +
           (names.size() > most ? tr(" and %1 more").arg(names.size() - most) : QString());
}

Result<Table> chooseTable(Connection& connection)
{
    QList<Candidate> candidates = TRY(rank(connection));
    const auto names = [&] {
        return listed(textsOf(candidates, [](const Candidate& candidate) { return candidate.table.name.text(); }));
    };
    if (candidates.isEmpty())
        return fail(tr("%1 has no tables that this user can read.").arg(connection.address().text()));
    if (candidates.size() > 1 && candidates.first().score == 0)
        return fail(Kind::ChooseTable, tr("No table looks like a ledger. The tables are: %1.").arg(names()));
    if (candidates.size() > 1 && candidates[1].score > 0) {
        candidates.removeIf([](const Candidate& candidate) { return candidate.score == 0; });
        return fail(Kind::ChooseTable, tr("Several tables look like ledgers: %1.").arg(names()));
    }
    return candidates.first().table;
}

Result<Table> findTable(Connection& connection, const TableName& wanted)
{
    if (wanted.name.isEmpty())
        return chooseTable(connection);
    const QString typed = wanted.text();
    const QList<Table> tables = TRY(connection.catalogue().tables(connection, typed));
    for (const Qt::CaseSensitivity sensitivity : {Qt::CaseSensitive, Qt::CaseInsensitive}) {
        QList<Table> matches = tables;
        matches.removeIf([&](const Table& table) {
            // A name may also begin with its database's, as MySQL's and SQLite's own tools write it.
            const QStringList spellings{table.name.text(), table.name.name,
                                        connection.address().database + '.' + table.name.text()};
            return !spellings.contains(typed, sensitivity);
        });
        if (matches.size() == 1)
            return matches.first();
        if (!matches.isEmpty())
            return fail(
                Kind::ChooseTable,
                tr("Several tables are named %1: %2.").arg(typed, listed(textsOf(matches, [](const Table& table) {
                                                               return table.name.text();
                                                           }))));
    }
    return fail(Kind::ChooseTable, tr("%1 has no table named %2.").arg(connection.address().text(), typed));
}

Result<> adoptStoredDefinition(Connection& connection, const Table& table, Definition& definition)
{
    const QString text = TRY(readStoredDefinitions(connection, table.name.schema)).value(table.name.name);
    if (text.isEmpty())
        return {};
    const Definition stored = TRY(parseLedgerFile(text, tr("the definition stored with %1").arg(table.name.text())));
    definition.answers = definition.answers.over(stored.answers);
    definition.allowRepairs = definition.allowRepairs && stored.allowRepairs;
    if (!definition.mapping)
        definition.mapping = stored.mapping;
    if (definition.name.isEmpty())
        definition.name = stored.name;
    return {};
}

Result<> propose(Connection& connection, Ledger& ledger, const OpenOptions& options)
{
    const Sample sample{ledger.table, TRY(sampleRows(connection, ledger.table))};
    Words words{.complete = true};
    if (const QString column = findWordColumn(sample); !column.isEmpty())
        words = TRY(readWords(connection, ledger.table, column, options.allWords));
    ledger.proposedFrom = words.seen + options.moreWords;
    ledger.sawAllWords = words.complete;
    Mapping& mapping = ledger.mapping = proposeMapping(sample, *ledger.proposedFrom, TRY(readClock(connection)));

    const bool hasStates =
        std::ranges::any_of(mapping.states, [](const StateRule& rule) { return rule.state == State::Done; });
    const bool named = !ledger.definition.table.name.isEmpty();
    if (options.anyTable && mapping.key.isEmpty() && !ledger.table.columns.isEmpty())
        mapping.key = {ledger.table.columns.first().name};
    if (mapping.key.isEmpty() || (!options.anyTable && ledgerScore(sample, mapping) == 0 && !(named && hasStates)))
        return fail(Kind::ChooseTable,
                    tr("%1 does not look like a ledger: it has no column for an idempotency key, and none that says "
                       "whether a run is pending or done. If it is one, map it in the window or in a ledger file.")
                        .arg(ledger.table.name.text()));
    if (mapping.duplicates.source == DuplicateSource::None)
        mapping.duplicates = proposeLog(ledger.table, mapping, TRY(connection.catalogue().tables(connection, {})))
                                 .value_or(Duplicates());
    return {};
}

Result<> settleDuplicates(Connection& connection, Ledger& ledger)
{
    Duplicates& duplicates = ledger.mapping.duplicates;
    if (ledger.definition.useIdGaps)
        duplicates = {DuplicateSource::IdGaps};
    if (duplicates.source == DuplicateSource::None || duplicates.source == DuplicateSource::Trigger) {
        const std::optional<InstalledTrigger> trigger = TRY(findTrigger(connection, ledger.table, ledger.mapping));
        duplicates = trigger ? trigger->source : Duplicates();
        ledger.logSince = trigger ? std::optional(trigger->since) : std::nullopt;
    }
    if (duplicates.source != DuplicateSource::LogTable)
        return {};
    const Result<Table> log = findTable(connection, duplicates.log);
    if (!log)
        return fail(tr("The log of duplicates cannot be found. %1").arg(log.error().message));
    duplicates.log = log->name;
    for (const QString& column : duplicates.logKey) {
        if (!log->find(column))
            return fail(tr("The log of duplicates, %1, has no column \"%2\".").arg(log->name.text(), column));
    }
    return {};
}

Result<> settleZone(Connection& connection, Ledger& ledger)
{
    if (const std::optional<Zone>& stated = ledger.definition.answers.storedZone) {
        // The operator's word beats the schema's proof, unless there are other columns for it to be about.
        const bool overrules = !ledger.mapping.hasNaiveTimes() && ledger.proposedFrom && *stated != Zone();
        for (TimeColumn& time : ledger.mapping.times)
            time.format = overrules && time.format == TimeFormat::NaiveUtc ? TimeFormat::Naive : time.format;
        ledger.naiveZone = *stated;
    } else if (ledger.mapping.hasNaiveTimes()) {
        ledger.naiveZone = Zone::named(TRY(connection.catalogue().serverZone(connection))).value_or(Zone());
    }
    return {};
}

Result<Threshold> thresholdFrom(Store& store, const Runs& recent)
{
    const Ledger& ledger = store.ledger();
    Threshold threshold{ledger.definition.answers.stuckAfter};
    const bool endsAreRecorded = !ledger.mapping.timeColumns(TimeRole::Finished).isEmpty() ||
                                 !ledger.mapping.timeColumns(TimeRole::Updated).isEmpty();
    if (!endsAreRecorded || ledger.mapping.times.size() < 2)
        return threshold;
    QMultiHash<QString, Duration> took;
    QStringList slow;
    for (const Run& run : recent) {
        const std::optional<Instant> start = run.claimed ? run.claimed : run.firstSeen;
        // A duplicate may have moved the time of the last update.
        const std::optional<Instant> end = run.finished         ? run.finished
                                           : run.duplicates > 0 ? std::nullopt
                                                                : run.signs.lastSign;
        if (run.state != State::Done || !start || !end || *end < *start)
            continue;
        took.insert(run.bareKey(), *end - *start);
        if (*end - *start > 1min)
            slow << run.bareKey();
    }
    // A run that was marked done by hand did not take that long. A role that cannot read the audit errs on the long
    // side.
    if (!slow.isEmpty()) {
        for (const AuditEntry& entry :
             store.audit({.keys = slow, .withImages = false, .limit = recentRuns * 10}).value_or(AuditEntries()))
            took.remove(entry.bareKey);
    }
    threshold.healthy = healthyDuration(took.values());
    return threshold;
}

} // namespace

Result<QList<Candidate>> listTables(const Address& address, const std::stop_token& stop)
{
    Connection connection(address, Access::Read);
    connection.setStop(stop);
    return rank(connection);
}

Result<Ledger> openLedger(Definition definition, const OpenOptions& options)
{
    auto connection = std::make_unique<Connection>(definition.address, Access::Read);
    connection->setStop(options.stop);
    const Link link = TRY(connection->link());
    Ledger ledger{.encrypted = link.encrypted, .readersOverlap = link.readersOverlap};
    ledger.table = TRY(findTable(*connection, definition.table));
    TRY(adoptStoredDefinition(*connection, ledger.table, definition));
    ledger.definition = definition;

    if (definition.mapping)
        ledger.mapping = *definition.mapping;
    else
        TRY(propose(*connection, ledger, options));
    ledger.definition.table = ledger.table.name;
    TRY(checkMapping(definition, ledger.mapping, ledger.table));
    TRY(settleDuplicates(*connection, ledger));
    TRY(checkMapping(definition, ledger.mapping, ledger.table));
    TRY(settleZone(*connection, ledger));
    const std::unique_ptr<Store> store = makeSqlStore(ledger, std::move(connection));
    const Runs recent = TRY(store->recent(recentRuns));
    ledger.threshold = TRY(thresholdFrom(*store, recent));
    for (const TimeColumn& time : ledger.mapping.times) {
        if (ledger.timeExample.isEmpty() && !time.isEpoch() && !recent.isEmpty())
            ledger.timeExample = recent.first().row[ledger.table.indexOf(time.column)].text;
    }
    QMap<Rewrite, QList<Assignment>> rewrites = proposeRewrites(ledger.table, ledger.mapping, recent);
    rewrites.insert(ledger.mapping.rewrites);
    ledger.mapping.rewrites = rewrites;
    return ledger;
}

bool missedWords(const Ledger& ledger, const QStringList& words)
{
    // Past this many it is no column of states, and learning more of them would never end.
    constexpr qsizetype mostWords = 100;
    return ledger.proposedFrom && ledger.proposedFrom->size() < mostWords &&
           std::ranges::any_of(
               words, [&](const QString& word) { return !ledger.proposedFrom->contains(word, Qt::CaseInsensitive); });
}

Result<Threshold> measureThreshold(Store& store)
{
    return thresholdFrom(store, TRY(store.recent(recentRuns)));
}

Definition confirmed(const Ledger& ledger)
{
    Definition definition = ledger.definition;
    definition.mapping = ledger.mapping;
    definition.useIdGaps = false;
    return definition;
}

} // namespace ledgerdesk

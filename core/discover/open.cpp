#include "core/discover/open.h"

#include "core/base/text.h"
#include "core/config/ledger_file.h"
#include "core/discover/key_patterns.h"
#include "core/discover/propose.h"
#include "core/discover/propose_rewrites.h"
#include "core/discover/propose_state_table.h"
#include "core/discover/propose_states.h"
#include "core/n8n/n8n_tables.h"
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
    QList<Table> tables = TRY(connection.catalogue().tables(connection, {}));
    TRY(markN8nTables(connection, tables));
    QList<Candidate> candidates;
    QList<TableName> logs;
    for (const Table& table : tables) {
        if (table.name.name.startsWith(ownPrefix) || table.belongsToN8n)
            continue;
        const Sample sample{table};
        const Mapping mapping = proposeMapping(sample, {}, {});
        candidates << Candidate{table, ledgerScore(sample, mapping), describe(mapping)};
        if (const auto log = candidates.last().score > 0 ? proposeLog(table, mapping, tables) : std::nullopt)
            logs << log->log;
    }
    const auto holdsState = [](const Candidate& candidate) {
        return proposeStateTable({candidate.table}, {}).has_value();
    };
    const bool hasPlainLedger = std::ranges::any_of(
        candidates, [&](const Candidate& candidate) { return candidate.score > 0 && !holdsState(candidate); });
    for (Candidate& candidate : candidates)
        candidate.score =
            logs.contains(candidate.table.name) || (hasPlainLedger && holdsState(candidate)) ? 0 : candidate.score;
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
    return candidates;
}

Result<Table> chooseTable(const Address& address, QList<Candidate> candidates)
{
    const auto names = [&] {
        return listed(textsOf(candidates, [](const Candidate& candidate) { return candidate.name(); }));
    };
    if (candidates.isEmpty())
        return fail(Kind::ChooseTable,
                    tr("%1 has no tables that this user can read and that could be a ledger.").arg(address.text()));
    if ((candidates.size() > 1 || !address.speaksSql()) && candidates.first().score == 0)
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
        return chooseTable(connection.address(), TRY(rank(connection)));
    Result<Table> named = findTableNamed(connection, wanted.text());
    if (named ? !mayBeInN8n(*named) : named.error().kind != Kind::ChooseTable)
        return named;
    QList<Table> tables = TRY(connection.catalogue().tables(connection, {}));
    TRY(markN8nTables(connection, tables));
    tables.removeIf([&](const Table& table) {
        return named ? table.name != named->name : table.dataTable.compare(wanted.text(), Qt::CaseInsensitive) != 0;
    });
    if (tables.size() > 1)
        return fail(
            Kind::ChooseTable,
            tr("Several projects have a Data Table named %1: %2.")
                .arg(wanted.text(), listed(textsOf(tables, [](const Table& table) { return table.name.text(); }))));
    return tables.isEmpty() ? named : tables.first();
}

void settleN8n(Ledger& ledger)
{
    std::optional<N8nLink>& link = ledger.definition.around.n8n;
    const Address& own = ledger.definition.address;
    if (!link && !ledger.table.dataTable.isEmpty())
        link = N8nLink{.address = own, .table = executionsBeside(ledger.table)};
    if (!link)
        return;
    if (link->address.password.isEmpty() && link->address.isSameLogin(own))
        link->address.password = own.password;
    const auto settled = [&](const QString& given, Sense sense) {
        const Sample sample{ledger.table};
        const Column* found = sample.find(sense, [](const Column&) { return true; });
        return ledger.table.find(given) ? given : found ? found->name : QString();
    };
    ledger.executionColumn = settled(link->executionColumn, Sense::ExecutionId);
    if (ledger.executionColumn.isEmpty())
        ledger.executionColumn = ledger.mapping.fields.value(Field::Holder);
    ledger.workflowIdColumn = settled(link->workflowIdColumn, Sense::WorkflowId);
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

    for (TimeColumn& time : mapping.times) { // n8n writes all its times in UTC.
        if (!ledger.table.dataTable.isEmpty() && time.format == TimeFormat::Naive &&
            ledger.table.find(time.column)->type != ColumnType::Text)
            time.format = TimeFormat::NaiveUtc;
    }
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

Result<std::unique_ptr<Store>> openTable(Definition definition, const OpenOptions& options)
{
    auto connection = std::make_unique<Connection>(definition.address, Access::Read);
    connection->setStop(options.stop);
    const Link link = TRY(connection->link());
    Ledger ledger{.encrypted = link.encrypted, .readersOverlap = link.readersOverlap};
    ledger.table = TRY(findTable(*connection, definition.table));
    TRY(adoptStoredDefinition(*connection, ledger.table, definition));
    if (definition.name.isEmpty())
        definition.name = ledger.table.dataTable;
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
    settleN8n(ledger);
    return makeSqlStore(ledger, std::move(connection));
}

Result<std::unique_ptr<Store>> openPattern(Definition definition, const OpenOptions& options)
{
    if (definition.table.name.isEmpty())
        definition.table =
            TRY(chooseTable(definition.address, TRY(listPatterns(definition.address, options.stop)))).name;
    Ledger ledger = TRY(describePattern(definition, options));
    if (definition.useIdGaps || (ledger.mapping.duplicates.source > DuplicateSource::Counter &&
                                 ledger.mapping.duplicates.source != DuplicateSource::DuplicateState))
        return fail(Kind::Usage, tr("On Redis, duplicates can come only from a counter or a state."));
    TRY(checkMapping(definition, ledger.mapping, ledger.table));
    settleN8n(ledger);
    return makeStore(ledger, options.stop);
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
    if (!address.speaksSql())
        return listPatterns(address, stop);
    Connection connection(address, Access::Read);
    connection.setStop(stop);
    return rank(connection);
}

Result<Ledger> openLedger(const Definition& definition, const OpenOptions& options)
{
    const std::unique_ptr<Store> store =
        TRY(definition.address.speaksSql() ? openTable(definition, options) : openPattern(definition, options));
    Ledger ledger = store->ledger();
    // Only runs have a usual duration, or workers whose habits a repair should follow.
    const Runs recent = definition.holds == Holds::Runs || definition.address.speaksSql()
                            ? TRY(store->recent(definition.holds == Holds::Runs ? recentRuns : 1))
                            : Runs();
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

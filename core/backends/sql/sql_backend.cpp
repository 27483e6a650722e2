#include "core/backends/sql/sql_backend.h"

#include "core/backends/sql/delivery_log.h"
#include "core/backends/sql/find_table.h"
#include "core/backends/sql/n8n_tables.h"
#include "core/backends/sql/sampling.h"
#include "core/backends/sql/sql_store.h"
#include "core/backends/sql/stored_definitions.h"
#include "core/base/text.h"
#include "core/mapping/choose_table.h"
#include "core/mapping/doubts.h"
#include "core/mapping/examine.h"
#include "core/mapping/ledger_file.h"
#include "core/mapping/propose.h"
#include "core/mapping/propose_entry_table.h"
#include "core/mapping/propose_states.h"
#include "core/mapping/propose_times.h"
#include "core/model/mapping_edits.h"

namespace ledgerdesk {

namespace {

Result<Sample> sampleOf(Connection& connection, const Table& table)
{
    const QList<Row> rows = TRY(sampleRows(connection, table));
    return Sample{table, rows};
}

using Kind = Error::Kind;

Result<> adoptStoredDefinition(Connection& connection, const Table& table, Definition& definition)
{
    const QString text = TRY(readStoredDefinitions(connection, table.name.schema)).value(table.name.name);
    if (text.isEmpty())
        return {};
    const QString source = tr("the definition stored with %1").arg(table.name.text());
    const Definition stored = TRY(parseLedgerFile(text, source));
    definition.checkGivenAgainst(stored.answers, source);
    definition.answers = definition.answers.over(stored.answers);
    definition.allowRepairs = definition.allowRepairs && stored.allowRepairs;
    if (!definition.mapping)
        definition.mapping = stored.mapping;
    Integrations& around = definition.integrations;
    if (around.related.isEmpty())
        around.related = stored.integrations.related;
    if (!around.amount)
        around.amount = stored.integrations.amount;
    if (!around.destination)
        around.destination = stored.integrations.destination;
    if (definition.name.isEmpty())
        definition.name = stored.name;
    return {};
}

Result<> propose(Connection& connection, Ledger& ledger, const Sample& sample, const OpenOptions& options, Instant now)
{
    Words words{.complete = true};
    if (const QString column = findWordColumn(sample); !column.isEmpty())
        words = TRY(readWords(connection, ledger.table, column, options.allWords));
    ledger.knownWords = words.seen + options.moreWords;
    ledger.sawAllWords = words.complete;
    Mapping& mapping = ledger.mapping = proposeMapping(sample, ledger.knownWords, now);

    for (TimeColumn& time : mapping.times) { // n8n writes all its times in UTC.
        if (!ledger.table.dataTable.isEmpty() && time.format == TimeFormat::Naive &&
            ledger.table.find(time.column)->type != ColumnType::Text)
            time.format = TimeFormat::NaiveUtc;
    }
    const bool hasStates =
        std::ranges::any_of(mapping.states, [](const StateRule& rule) { return rule.state == State::Done; });
    const auto mayHaveStates = [&] {
        return mapping.firstSeen() && (!mapping.states.isEmpty() || !doubtSplits({ledger, sample.rows, now}).isEmpty());
    };
    const bool named = !ledger.definition.table.name.isEmpty();
    if (options.anyTable && mapping.key.isEmpty() && !ledger.table.columns.isEmpty())
        mapping.key = {ledger.table.columns.first().name};
    if (mapping.key.isEmpty() ||
        (!options.anyTable && ledgerScore(sample, mapping) == 0 && !(named && (hasStates || mayHaveStates()))))
        return fail(Kind::ChooseTable,
                    tr("%1 does not look like a ledger: it has no column for an idempotency key, and none that says "
                       "whether a run is pending or done. If it is one, map it in the window or in a ledger file.")
                        .arg(ledger.table.name.text()));
    if (mapping.duplicates.source == DuplicateSource::None)
        mapping.duplicates = proposeLog(ledger.table, mapping, ledger.others).value_or(Duplicates());
    return {};
}

Result<> readMapping(Connection& connection, Ledger& ledger, const OpenOptions& options)
{
    const Definition& definition = ledger.definition;
    const bool looksAtRows = TRY(needsRows(definition, ledger.table));
    const bool looksAround =
        looksAtRows ? definition.holds == Holds::Runs : !definition.mapping->otherTables().isEmpty();
    if (looksAround)
        ledger.others = TRY(connection.catalogue().tables(connection, {}));
    const Sample sample = looksAtRows ? TRY(sampleOf(connection, ledger.table)) : Sample{ledger.table};
    const Instant now = looksAtRows ? TRY(connection.recentClock()) : Instant();
    ledger.knownWords = options.moreWords;
    ledger.sawAllRows = sample.rows.size() < sampledRows;
    TRY(settleMapping(ledger, sample, now, [&] { return propose(connection, ledger, sample, options, now); }));
    if (ledger.mapping.newestRow)
        ledger.keyIsIndexed =
            TRY(connection.catalogue().isIndexed(connection, ledger.table, ledger.mapping.key.last()));
    return checkOtherTables(ledger);
}

/// A counter's last-seen time, if it can stand in one expression with the first-seen time.
std::optional<ArrivalTime> lastSeenOf(const Ledger& ledger)
{
    const Mapping& mapping = ledger.mapping;
    const QStringList names = mapping.timeColumns(TimeRole::LastSeen);
    const TimeColumn* first = mapping.firstSeen();
    if (names.size() != 1 || !first)
        return std::nullopt;
    const ArrivalTime last{*ledger.table.find(names.first()), mapping.time(names.first())->format};
    const bool isAlike = last.format == first->format && last.column.type == ledger.table.find(first->column)->type;
    return isAlike ? std::optional(last) : std::nullopt;
}

Result<> settleLogTime(Connection& connection, Ledger& ledger, const Table& log)
{
    const QString& named = ledger.mapping.duplicates.logTime;
    const Sample sample = TRY(sampleOf(connection, log));
    ledger.arrival = proposeArrival(sample, named, localNow());
    if (!named.isEmpty() && !ledger.arrival)
        return fail(tr("The log of duplicates, %1, has no column of times \"%2\".").arg(log.name.text(), named));
    if (!ledger.mapping.firstSeen())
        ledger.arrival.reset();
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
        ledger.logSince = trigger.transform([](const InstalledTrigger& installed) { return installed.since; });
        if (trigger && ledger.mapping.firstSeen())
            ledger.arrival = ArrivalTime{{"logged_at", ColumnType::Integer}, TimeFormat::EpochMillis};
    }
    if (duplicates.source == DuplicateSource::Counter)
        ledger.arrival = lastSeenOf(ledger);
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
    return settleLogTime(connection, ledger, *log);
}

Result<> settleZone(Connection& connection, Ledger& ledger)
{
    if (const std::optional<Zone>& stated = ledger.definition.answers.storedZone) {
        // The operator's word beats the schema's proof, unless there are other columns for it to be about.
        const bool overrules = !ledger.mapping.hasNaiveTimes() && ledger.isProposed() && *stated != Zone();
        for (TimeColumn& time : ledger.mapping.times)
            time.format = overrules && time.format == TimeFormat::NaiveUtc ? TimeFormat::Naive : time.format;
        if (overrules && ledger.arrival && ledger.arrival->format == TimeFormat::NaiveUtc)
            ledger.arrival->format = TimeFormat::Naive;
        ledger.naiveZone = *stated;
    } else if (ledger.mapping.hasNaiveTimes() || (ledger.arrival && ledger.arrival->format == TimeFormat::Naive)) {
        ledger.naiveZone = Zone::named(TRY(connection.catalogue().serverZone(connection))).value_or(Zone());
    }
    return {};
}

// What opening is likely to ask, in two round trips. A wrong guess here costs only time.

Result<std::shared_ptr<void>> readCatalogueAhead(Connection& connection, const Definition& definition)
{
    QList<std::function<void()>> reads{[&] { (void)connection.catalogue().serverZone(connection); },
                                       [&] { (void)findTable(connection, definition.table); }};
    if (!definition.mapping || definition.mapping->isOpenToDoubt())
        reads << [&] { (void)connection.catalogue().tables(connection, {}); };
    return connection.readAhead(reads);
}

Result<std::shared_ptr<void>> readTableAhead(Connection& connection, const Definition& definition, const Table& table)
{
    QList<std::function<void()>> reads{[&] { (void)readStoredDefinitions(connection, table.name.schema); },
                                       [&] { (void)findTrigger(connection, table, {}); }};
    if (needsRows(definition, table).value_or(false))
        reads << [&] { (void)sampleRows(connection, table); };
    if (const QString column = definition.mapping ? QString() : findWordColumn({table}); !column.isEmpty())
        reads << [&, column] { (void)readWords(connection, table, column, false); };
    return connection.readAhead(reads);
}

class SqlBackend : public Backend {
public:
    std::unique_ptr<Store> makeStore(const Ledger& ledger, const Opener& opener) const override
    {
        return makeSqlStore(
            ledger, opener,
            std::make_unique<Connection>(ledger.definition.address, Access::Read, SessionUse::Borrowed));
    }

    Result<QList<Candidate>> candidates(const Address& address, const std::stop_token& stop) const override
    {
        Connection connection(address, Access::Read, SessionUse::Borrowed);
        connection.setStop(stop);
        return rankTables(connection);
    }

    Result<std::unique_ptr<Store>> open(Definition definition, const OpenOptions& options,
                                        const Opener& opener) const override
    {
        if (definition.address.dataTable != definition.table.name)
            definition.address.dataTable.clear();
        auto connection = std::make_unique<Connection>(definition.address, Access::Read, SessionUse::Borrowed);
        connection->setStop(options.stop);
        const ConnectionInfo info = TRY(connection->info());
        Ledger ledger{.encrypted = info.encrypted,
                      .writerLocksAll = definition.address.isFile(),
                      .readersOverlap = info.readersOverlap};
        const auto catalogueRead = TRY(readCatalogueAhead(*connection, definition));
        ledger.table = TRY(findTable(*connection, definition.table));
        const auto tableRead = TRY(readTableAhead(*connection, definition, ledger.table));
        if (definition.address.engine == Engine::N8nApi && definition.address.dataTable != ledger.table.name.name) {
            definition.table = ledger.table.name;
            definition.address.dataTable = ledger.table.name.name;
            return open(definition, options, opener);
        }
        definition.allowRepairs &= !definition.address.isCopied();
        TRY(adoptStoredDefinition(*connection, ledger.table, definition));
        if (definition.name.isEmpty())
            definition.name = ledger.table.dataTable;
        ledger.definition = definition;
        TRY(readMapping(*connection, ledger, options));
        ledger.definition.table = ledger.table.name;
        TRY(checkMapping(definition, ledger.mapping, ledger.table));
        TRY(settleDuplicates(*connection, ledger));
        TRY(checkMapping(definition, ledger.mapping, ledger.table));
        TRY(settleZone(*connection, ledger));
        if (std::optional<N8nLink>& n8n = ledger.definition.integrations.n8n; !n8n && !ledger.table.dataTable.isEmpty())
            n8n = N8nLink{.address = definition.address, .table = executionsBeside(ledger.table)};
        else if (!n8n && definition.address.engine == Engine::N8nApi)
            n8n = N8nLink{.address = definition.address};
        settleN8n(ledger);
        return makeSqlStore(ledger, opener, std::move(connection));
    }

    Result<FoundTables> workflowData(const Definition& beside, const std::stop_token& stop) const override
    {
        if (beside.address.isCopied())
            return FoundTables{.holdsN8n = beside.address.engine == Engine::N8nApi};
        Connection connection(beside.address, Access::Read, SessionUse::Borrowed);
        connection.setStop(stop);
        QList<Table> tables = TRY(connection.catalogue().tables(connection, {}));
        TRY(markN8nTables(connection, tables));
        FoundTables found{.holdsN8n = findN8nInstances(tables).size() == 1};
        for (const Table& table : std::as_const(tables)) {
            if (!proposeEntryTable({table}, {}))
                continue;
            const auto look = [&]() -> Result<> {
                const Sample sample = TRY(sampleOf(connection, table));
                const bool stored = TRY(readStoredDefinitions(connection, table.name.schema)).contains(table.name.name);
                if (const std::optional<EntryTableShape> shape =
                        proposeEntryTable(sample, TRY(connection.recentClock())))
                    found.tables << FoundTable{table.name, *shape, stored};
                return {};
            };
            if (const Result<> looked = look(); !looked)
                TRY(found.noteProblem(table.name, looked.error()));
        }
        return found;
    }
};

} // namespace

const Backend& sqlBackend()
{
    static const SqlBackend backend;
    return backend;
}

} // namespace ledgerdesk

#include "core/base/text.h"
#include "core/config/ledger_file.h"
#include "core/discover/explorer.h"
#include "core/discover/find_table.h"
#include "core/discover/propose.h"
#include "core/discover/propose_states.h"
#include "core/n8n/n8n_tables.h"
#include "core/store/delivery_log.h"
#include "core/store/sampling.h"
#include "core/store/sql_store.h"
#include "core/store/stored_definitions.h"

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
    if (definition.name.isEmpty())
        definition.name = stored.name;
    return {};
}

Result<> propose(Connection& connection, Ledger& ledger, const OpenOptions& options)
{
    const Sample sample = TRY(sampleOf(connection, ledger.table));
    Words words{.complete = true};
    if (const QString column = findWordColumn(sample); !column.isEmpty())
        words = TRY(readWords(connection, ledger.table, column, options.allWords));
    ledger.proposedFrom = words.seen + options.moreWords;
    ledger.sawAllWords = words.complete;
    Mapping& mapping = ledger.mapping = proposeMapping(sample, *ledger.proposedFrom, TRY(connection.now()));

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
        ledger.logSince = trigger.transform([](const InstalledTrigger& installed) { return installed.since; });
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

class SqlExplorer : public Explorer {
public:
    Result<QList<Candidate>> candidates(const Address& address, const std::stop_token& stop) const override
    {
        Connection connection(address, Access::Read);
        connection.setStop(stop);
        return rankTables(connection);
    }

    Result<std::unique_ptr<Store>> open(Definition definition, const OpenOptions& options) const override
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

    Result<FoundMemory> memory(const Definition& beside, const std::stop_token& stop) const override
    {
        Connection connection(beside.address, Access::Read);
        connection.setStop(stop);
        QList<Table> tables = TRY(connection.catalogue().tables(connection, {}));
        TRY(markN8nTables(connection, tables));
        FoundMemory found{.holdsN8n = findN8nInstances(tables).size() == 1};
        for (const Table& table : std::as_const(tables)) {
            if (!proposeStateTable({table}, {}))
                continue;
            const auto look = [&]() -> Result<> {
                const Sample sample = TRY(sampleOf(connection, table));
                const bool stored = TRY(readStoredDefinitions(connection, table.name.schema)).contains(table.name.name);
                if (const std::optional<StateTableShape> shape = proposeStateTable(sample, TRY(connection.now())))
                    found.tables << FoundTable{table.name, *shape, stored};
                return {};
            };
            if (const Result<> looked = look(); !looked)
                TRY(found.noteTrouble(table.name, looked.error()));
        }
        return found;
    }
};

} // namespace

const Explorer& sqlExplorer()
{
    static const SqlExplorer explorer;
    return explorer;
}

} // namespace ledgerdesk

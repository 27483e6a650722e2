#include "core/backends/sql/sql_store.h"

#include "core/backends/sql/audit_table.h"
#include "core/backends/sql/changes.h"
#include "core/backends/sql/counts.h"
#include "core/backends/sql/current_runs.h"
#include "core/backends/sql/delivery_log.h"
#include "core/backends/sql/durations.h"
#include "core/backends/sql/pages.h"
#include "core/backends/sql/related_rows.h"
#include "core/backends/sql/run_reader.h"
#include "core/backends/sql/scratch/sql_scratch.h"
#include "core/backends/sql/survey.h"
#include "core/base/text.h"
#include "core/store/read_in_parts.h"

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

class SqlStore : public Store, TableSurveyor, RelatedTables, ScratchTables, DuplicateTrigger {
public:
    SqlStore(const Ledger& ledger, const Opener& opener, std::unique_ptr<Connection> reader)
        : Store(ledger, opener), m_ownedReader(std::move(reader)), m_reader(*m_ownedReader),
          m_writer(m_ledger.definition.address, Access::Write, SessionUse::Borrowed),
          m_sql(m_ledger, m_reader.dialect(), *m_holders), m_audit(m_reader, m_ledger.table, m_ledger.others)
    {
        m_reader.setStop(opener.stop);
    }

    TableSurveyor* table() override { return this; }
    RelatedTables* relatedTables() override { return this; }
    ScratchTables* scratchTables() override { return this; }
    DuplicateTrigger* trigger() override { return this; }

    // A new stop begins new work, which keeps nothing of the last repair.
    void setStop(std::stop_token stop) override
    {
        m_writer.close();
        m_previewRights.reset();
        m_reader.setStop(stop);
        Store::setStop(std::move(stop));
    }

    Result<Instant> now() override { return m_reader.now(); }

    Result<Instant> recentClock() override { return m_reader.recentClock(); }

    Result<Runs> page(const PageQuery& query) override
    {
        if (query.after || query.notBefore || query.whereabouts || query.take || query.filter != Filter())
            return readRunPage(m_reader, m_sql, query, TRY(recentClock()));
        return newest(query.limit, [&](std::optional<Instant> since) -> Result<Runs> {
            PageQuery bounded = query;
            bounded.notBefore = since;
            return readRunPage(m_reader, m_sql, bounded, TRY(recentClock()));
        });
    }

    Result<> each(const Filter& filter, IdSpan ids, const std::function<Result<>(const Run&)>& take) override
    {
        return eachRunIn(*this, m_reader, m_sql, {filter, ids, m_batch}, TRY(recentClock()), take);
    }

    Result<bool> hasRun(const Filter& filter) override
    {
        const QString where = m_sql.matches(filter, TRY(recentClock()));
        return !TRY(m_reader.query("SELECT 1 FROM " + m_sql.table() + " WHERE " + where + " LIMIT 1")).isEmpty();
    }

    Result<Runs> recent(qint64 limit) override
    {
        const QString range = m_ledger.table.rangeColumn();
        const QList<Term> order = range.isEmpty() ? m_sql.order() : m_sql.columns({range});
        const RunReader reader(m_sql, {Detail::Brief}, TRY(recentClock()), order);
        return newest(limit, [&](std::optional<Instant> since) {
            return reader.all(m_reader, reader.first(allOf({since ? m_sql.seenSince(*since) : QString()}), limit));
        });
    }

    Result<QList<CurrentRun>> currentRuns(const QList<RunRef>& runs, const CurrentRunsQuery& query) override
    {
        const WriteRights rights = query.purpose == Purpose::Look ? WriteRights() : TRY(recentRights());
        const Instant time = TRY(recentClock());
        constexpr qsizetype atOnce = 10'000;
        QList<CurrentRun> found;
        for (qsizetype first = 0; first < runs.size(); first += atOnce)
            found << TRY(readCurrentRuns(m_reader, m_sql, runs.mid(first, atOnce), query, rights, time));
        return found;
    }

    Result<std::optional<IdLayout>> idLayout(qint64 tailRows) override
    {
        return readIdLayout(m_reader, m_sql, tailRows);
    }
    Result<Slice> count(const CountQuery& query) override
    {
        const CountQuery own = TRY(countable(query));
        return countSlice(m_reader, m_sql, own, TRY(recentClock()));
    }

    Result<Slice> recount(const KnownClaims& claims, Duration grain) override
    {
        return recountRows(m_reader, m_sql, claims, grain, TRY(recentClock()));
    }

    Result<DurationsByWorkflow> durations(const DurationQuery& query) override
    {
        const DurationQuery own = TRY(countable(query));
        return readDurations(m_reader, m_sql, own, TRY(recentClock()));
    }

    Result<QList<Durations>> durationsOverTime(const DurationQuery& query, const QList<Instant>& starts) override
    {
        const DurationQuery own = TRY(countable(query));
        return readDurationsOverTime(m_reader, m_sql, own, starts, TRY(recentClock()));
    }

    Result<Slice> countLoggedDuplicates(const CountQuery& query) override
    {
        const CountQuery own = TRY(countable(query));
        return countLogged(m_reader, m_sql, own, TRY(recentClock()));
    }

    Result<QStringList> helpfulIndexes() override
    {
        const Table& table = m_ledger.table;
        const Mapping& mapping = m_ledger.mapping;
        QStringList columns;
        if (!table.isUnique(mapping.key))
            columns << mapping.key.last();
        if (table.rangeColumn().isEmpty() && !indexableTime().isEmpty()) // Ids bound a page as well as an index would.
            columns << indexableTime();
        QStringList statements;
        for (const QString& column : table.isView || m_ledger.definition.address.isCopied() ? QStringList() : columns) {
            if (!TRY(m_reader.catalogue().isIndexed(m_reader, table, column)))
                statements << m_sql.dialect().createIndex(table.name,
                                                          table.name.name.left(30) + '_' + column.left(25) + "_idx",
                                                          m_sql.column(column)) +
                                  ';';
        }
        return statements;
    }

    Result<QMultiHash<QString, RowSnapshot>> lookUp(const Related& related, const QStringList& values) override
    {
        return readRelated(m_reader, related, values);
    }

    Result<QList<RowSnapshot>> newestRows(const QString& table, qint64 limit) override
    {
        return readNewestRows(m_reader, table, limit);
    }

    Result<> withScratch(const std::function<Result<>(Scratch&)>& work) override
    {
        return withSqlScratch(m_reader, m_sql, work);
    }

    Result<QList<Frequent>> frequent(const FrequentQuery& query) override
    {
        const auto countKeys = query.topic == Topic::Duplicates ? mostDuplicated : mostRepeated;
        const auto count = query.topic == Topic::Errors ? countErrors : countKeys;
        FrequentQuery own = query;
        own.filter = TRY(withRowsFound(*this, query.filter, query.ids));
        return count(m_reader, m_sql, own, TRY(recentClock()));
    }

    Result<QList<Row>> recentKeys(qint64 limit) override { return readRecentKeys(m_reader, m_sql, limit); }
    Result<QList<Row>> oddKeys(const OddKeyQuery& query) override { return readOddKeys(m_reader, m_sql, query); }

    Result<TableFacts> facts() override
    {
        const QStringList& key = m_ledger.mapping.key;
        TableFacts found = TRY(m_reader.catalogue().facts(m_reader, m_ledger.table, key.last()));
        if (m_ledger.definition.address.isCopied()) // No SQL could be run there.
            return TableFacts();
        found.makeKeyUnique = m_sql.dialect().createUniqueIndex(m_ledger.table.name,
                                                                m_ledger.table.name.name.left(50) + "_unique_key", key);
        return found;
    }

    Result<Preflight> preflight(Purpose purpose, const QList<Example>& examples) override
    {
        const WriteRights rights = TRY(recentRights());
        m_previewRights.reset();
        TRY(checkRights(m_ledger, purpose, rights));
        Preflight preflight{exampleStatements(m_sql, examples, TRY(recentClock())), rights.hasTriggers,
                            rights.mayInsert};
        if (const TableName audit = m_audit.name(); !TRY(m_reader.catalogue().exists(m_reader, audit)))
            preflight.cautions
                << tr("As the first repair here, it also creates the audit table %1.").arg(printable(audit.text()));
        return preflight;
    }

    Result<> change(const Batch& batch) override
    {
        TRY(prepareToWrite(batch.header, batch.purpose));
        m_holders->forget();
        if (m_holders->areLinked() && isJudged(batch.header.action)) // So that n8n is not asked while rows are held.
            TRY(currentRuns(batch.targets, {}));
        return changeRows(m_writer, m_sql, batch, m_rights);
    }

    Result<> record(AuditEntries entries) override
    {
        TRY(prepareToWrite(entries.first().repair, Purpose::Look));
        return m_writer.transaction([&]() -> Result<> {
            const Instant time = TRY(m_writer.now());
            for (AuditEntry& entry : entries) {
                entry.at = time;
                entry.repair.account = m_rights.account;
            }
            return AuditTable(m_writer, m_ledger.table).append(entries);
        });
    }

    Result<AuditEntries> audit(const AuditQuery& query) override { return m_audit.read(query); }

    Result<TriggerWork> triggerWork(Action action, Instant cutoff) override
    {
        return triggerStatements(m_reader, m_ledger, action, cutoff);
    }

    Result<> changeTrigger(const RepairHeader& header, Instant cutoff) override
    {
        const TriggerWork work = TRY(triggerWork(header.action, cutoff));
        if (work.byHandOnly)
            return fail(Kind::Refused,
                        tr("On this server ledgerdesk only shows this SQL. Have an administrator run it."));
        TRY(prepareToWrite(header, Purpose::Update));
        return m_writer.transaction([&]() -> Result<> {
            TRY(m_writer.execAll(work.statements));
            AuditEntry entry{.repair = header, .number = 1, .after = RowSnapshot{{"sql", Cell::ofText(work.script())}}};
            entry.repair.account = m_rights.account;
            entry.at = TRY(m_writer.now());
            return AuditTable(m_writer, m_ledger.table).append({entry});
        });
    }

private:
    /// With no ids the newest rows take a scan, and most of its cost is sorting. So the last week is tried first.
    Result<Runs> newest(qint64 limit, const std::function<Result<Runs>(std::optional<Instant>)>& read)
    {
        constexpr qint64 mostTried = 1000;
        if (m_ledger.table.rangeColumn().isEmpty() && m_ledger.mapping.firstSeen() && limit <= mostTried &&
            !m_isQuiet) {
            Runs runs = TRY(read(TRY(recentClock()) - lastWeek));
            m_isQuiet = runs.size() < limit;
            if (!m_isQuiet)
                return runs;
        }
        return read(std::nullopt);
    }

    Result<CountQuery> countable(CountQuery query)
    {
        query.scope = TRY(withRowsFound(*this, query.scope, query.ids));
        return query;
    }

    Result<DurationQuery> countable(DurationQuery query)
    {
        query.filter = TRY(withRowsFound(*this, query.filter, query.ids.size() == 1 ? query.ids.first() : IdSpan()));
        return query;
    }

    /// The first-seen column, unless its time is computed from text, which no index serves.
    QString indexableTime() const
    {
        const TimeColumn* time = m_ledger.mapping.firstSeen();
        return time && m_sql.moment(*time).sql == m_sql.column(time->column).sql ? time->column : QString();
    }

    /// Read once for each preview, which ends with preflight().
    Result<WriteRights> recentRights()
    {
        if (!m_previewRights)
            m_previewRights = TRY(m_reader.catalogue().writeRights(m_reader, m_ledger.table));
        return *m_previewRights;
    }

    /// Once for each repair.
    Result<> prepareToWrite(const RepairHeader& header, Purpose purpose)
    {
        if (m_preparedFor == header.id)
            return checkRights(m_ledger, purpose, m_rights);
        const Catalogue& catalogue = m_reader.catalogue();
        const auto read = TRY(m_reader.readAhead({[&] { (void)catalogue.tables(m_reader, m_ledger.table.name.text()); },
                                                  [&] { (void)catalogue.writeRights(m_reader, m_ledger.table); },
                                                  [&] { (void)catalogue.exists(m_reader, m_audit.name()); }}));
        // A column added since opening would be missing from the audit's copy, and lost with a deleted row.
        const QList<Table> tables = TRY(catalogue.tables(m_reader, m_ledger.table.name.text()));
        const auto table = std::ranges::find(tables, m_ledger.table.name, &Table::name);
        if (table == tables.end() || table->columns != m_ledger.table.columns ||
            table->uniqueKeys != m_ledger.table.uniqueKeys)
            return fail(Kind::Refused, tr("The columns or keys of %1 have changed since it was opened. Open it again.")
                                           .arg(m_ledger.table.name.text()));
        m_rights = TRY(catalogue.writeRights(m_reader, m_ledger.table));
        TRY(checkRights(m_ledger, purpose, m_rights));
        if (!TRY(catalogue.exists(m_reader, m_audit.name())))
            TRY(AuditTable(m_writer, m_ledger.table).ensure());
        m_preparedFor = header.id;
        return {};
    }

    std::unique_ptr<Connection> m_ownedReader;
    Connection& m_reader;
    Connection m_writer;
    LedgerSql m_sql;
    AuditTable m_audit; ///< For reading.
    qint64 m_batch = 100;
    bool m_isQuiet = false; ///< Its last week did not fill a page.

    QString m_preparedFor;
    WriteRights m_rights;
    std::optional<WriteRights> m_previewRights;
};

} // namespace

std::unique_ptr<Store> makeSqlStore(const Ledger& ledger, const Opener& opener, std::unique_ptr<Connection> reader)
{
    return std::make_unique<SqlStore>(ledger, opener, std::move(reader));
}

} // namespace ledgerdesk

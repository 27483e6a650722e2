#include "core/backends/sql/scratch/sql_scratch.h"

#include "core/backends/sql/run_reader.h"
#include "core/backends/sql/scratch/corrections.h"
#include "core/backends/sql/scratch/statement_shape.h"
#include "core/backends/sql/statements.h"
#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/model/row_snapshot.h"
#include "core/model/stored_time.h"

#include <QScopeGuard>

#include <condition_variable>
#include <thread>

namespace ledgerdesk {

namespace {

constexpr auto patience = 3s;
constexpr qsizetype mostRows = 50;

class SqlScratch : public Scratch {
public:
    SqlScratch(Connection& connection, const LedgerSql& real, const ScratchCopy& copy, Instant now)
        : m_connection(connection), m_dialect(connection.dialect()), m_real(real), m_copy(copy), m_now(now),
          m_ledger(onCopy({.table = real.ledger().table, .mapping = {.key = real.ledger().mapping.key}})),
          m_sql(m_ledger, m_dialect, real.holders())
    {
    }

    Instant now() const override { return m_now; }
    Zone zone() const override { return Zone::named(m_copy.zone).value_or(Zone()); }

    Cell stored(const TimeColumn& time, Instant instant, const Zone& naiveZone, const Cell& example) const override
    {
        const ColumnType type = m_sql.column(time.column).type;
        if (type != ColumnType::ZonedTime && type != ColumnType::NaiveTime)
            return writeTime(instant, time.format, naiveZone, example.text);
        Cell cell = m_dialect.timeValue(type, clockOf(time.format, naiveZone).toWall(instant));
        m_dialect.settle(type, cell);
        return cell;
    }

    Result<QList<PreparedStep>> prepare(const WorkerStep& step) override
    {
        const QList<Statement> statements = TRY(statementsOf(step));
        const QStringList called = calledIn(statements);
        if (const QStringList unsafe =
                called.isEmpty() ? called : TRY(m_connection.catalogue().unsafeFunctions(m_connection, called));
            !unsafe.isEmpty())
            return fail(tr("A statement calls %1(), which could reach beyond the scratch copy.")
                            .arg(printable(unsafe.first())));
        if (step.part || !step.name.isEmpty())
            return QList{shapeOf(step, statements, m_ledger.table)};
        return listOf(statements, [&](const Statement& statement) {
            return shapeOf({step.sql.sliced(statement.first().start, statement.last().end - statement.first().start)},
                           {statement}, m_ledger.table);
        });
    }

    Result<Trial> run(const PreparedStep& step, const QList<Row>& rows, const Values& values) override
    {
        const auto literal = [&](const Token& token) {
            const Parameter& parameter = *std::ranges::find(step.parameters, token.text, &Parameter::name);
            const Column* column = m_ledger.table.find(parameter.column);
            return m_dialect.literal(column ? column->type : ColumnType::Text, values(parameter));
        };
        return tryOn(rows, [&](Trial& trial) -> Result<> {
            for (const Statement& statement : TRY(statementsOf(step.step)))
                trial.answer = TRY(send(spelled(statement, m_dialect, literal), returnsRows(statement)));
            return {};
        });
    }

    Result<Trial> change(const Ledger& ledger, const Row& row, const Change& change) override
    {
        const Ledger own = onCopy(ledger);
        // A moment early, since the clock may stand still for as long as the transaction lasts.
        const QString statement =
            statementOf({own, m_dialect, m_real.holders()}, change, {own.cells(row, own.identity())}, m_now - 2s);
        return tryOn({row}, [&](Trial&) { return m_connection.execAll({statement}); });
    }

    QString guarded(const PreparedStep& step, const QList<Condition>& conditions, const QString& token) const override
    {
        return guardedSql(step, conditions, token, m_dialect);
    }

    QString losingInsert(const PreparedStep& step, const QStringList& key) const override
    {
        const Table& table = m_real.ledger().table;
        const QString index = m_dialect.createUniqueIndex(table.name, table.name.name.left(50) + "_unique_key", key);
        return (table.isUnique(key) ? QString() : index.section(';', 0, 0) + ";\n") + losingInsertSql(step, m_dialect);
    }

    QString retake(const QStringList& key, const QList<Condition>& conditions,
                   const QList<Assignment>& assignments) const override
    {
        return retakeSql(m_real.ledger().table.name, key, conditions, assignments, m_dialect);
    }

private:
    Ledger onCopy(Ledger ledger) const
    {
        ledger.table.name.schema = m_copy.schema;
        return ledger;
    }

    Result<QList<Statement>> statementsOf(const WorkerStep& step) const
    {
        return dataStatementsOf(step, m_ledger.table, m_dialect.spelling());
    }

    /// Interrupts a statement that does not end.
    Result<QList<Row>> send(const QString& statement, bool answers)
    {
        const std::stop_token outer = m_connection.stop();
        std::stop_source limit;
        const std::jthread timer([&](const std::stop_token& ended) {
            std::mutex mutex;
            std::unique_lock lock(mutex);
            std::condition_variable_any().wait_for(lock, ended, patience, [] { return false; });
            if (!ended.stop_requested())
                limit.request_stop();
        });
        const std::stop_callback passOn(outer, [&] { limit.request_stop(); });
        m_connection.setStop(limit.get_token());
        const auto restore = qScopeGuard([&] { m_connection.setStop(outer); });

        QList<Row> answer;
        const auto take = [&](const Row& row) {
            return (answer << row).size() > mostRows
                       ? fail(tr("A statement answers with more rows than a claim could."))
                       : Result<>();
        };
        const Result<> sent =
            answers
                ? m_connection.each(statement, true, take)
                : m_connection.exec(statement).transform([&](qint64 changed) { answer.resize(changed > 0 ? 1 : 0); });
        if (limit.stop_requested() && !outer.stop_requested())
            return fail(tr("A statement was stopped, since it had not ended after %1.").arg(formatAge(patience)));
        TRY(sent);
        return answer;
    }

    Result<Trial> tryOn(const QList<Row>& rows, const std::function<Result<>(Trial&)>& work)
    {
        Trial trial;
        const auto attempt = [&]() -> Result<> {
            TRY(m_connection.exec("DELETE FROM " + m_sql.table()));
            for (const Row& row : rows)
                TRY(m_connection.exec(statementOf(m_sql, RestoreRow{.row = snapshotOf(m_ledger, row)}, {}, m_now)));
            TRY(work(trial));
            const RunReader reader(m_sql, {Detail::Bounded, mostRows}, m_now);
            trial.rows =
                listOf(TRY(reader.all(m_connection, m_sql.table() + " LIMIT " + QString::number(mostRows))), &Run::row);
            return {};
        };
        const Result<> tried = attempt();
        if (tried)
            return trial;
        if (!m_copy.afterError.isEmpty() && !tried.error().endsAllWork())
            TRY(m_connection.exec(m_copy.afterError));
        if (tried.error().kind != Error::Kind::Rejected)
            return fail(tried.error());
        return Trial{.rows = rows, .wasRejected = true, .rejection = tried.error().message};
    }

    Connection& m_connection;
    const Dialect& m_dialect;
    const LedgerSql& m_real;
    const ScratchCopy& m_copy;
    Instant m_now;
    Ledger m_ledger;
    LedgerSql m_sql;
};

} // namespace

Result<> withSqlScratch(Connection& real, const LedgerSql& sql, const std::function<Result<>(Scratch&)>& work)
{
    const Table& table = sql.ledger().table;
    if (table.isView)
        return fail(
            tr("%1 is a view, and a copy of it would lack the keys that make a claim lose.").arg(table.name.text()));
    const ScratchCopy copy = TRY(real.catalogue().scratchCopy(real, table));
    Address address = real.address();
    if (copy.isInMemory)
        address = {.database = inMemory};
    Connection connection(address, copy.isInMemory ? Access::Write : Access::Read);
    connection.setStop(real.stop());

    Result<> outcome;
    const auto rehearse = [&]() -> Result<> {
        if (const Result<> made = connection.execAll(copy.script.required); !made)
            return fail(made.error().kind, tr("No scratch copy can be made. That takes a server that is no standby, "
                                              "and a role that may create temporary tables. %1")
                                               .arg(made.error().message));
        for (const QString& statement : copy.script.optional)
            (void)connection.exec(statement);
        SqlScratch scratch(connection, sql, copy, TRY(connection.now()));
        return work(scratch);
    };
    // Inside a transaction a lost connection is not made again, as one would be that sees the real table.
    const Result<> ended = connection.transaction([&]() -> Result<> {
        outcome = rehearse();
        return cancelled(); // Which rolls it back.
    });
    return ended.error() == cancelled().error() ? outcome : ended;
}

} // namespace ledgerdesk

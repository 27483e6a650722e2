#include "core/service/init.h"

#include "core/backends/sql/sampling.h"
#include "core/backends/sql/stored_definitions.h"
#include "core/base/whole_file.h"
#include "core/mapping/ledger_file.h"
#include "core/mapping/propose_entry_table.h"

#include <QDir>
#include <QFileInfo>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

QString usualName(Recommended table)
{
    return std::array{"run_ledger", "workflow_state", "workflow_locks", "id_mappings"}.at(static_cast<size_t>(table));
}

/// The others go in the ledger's schema.
QString nameIn(const Setup& setup, Recommended table)
{
    const QString schema = setup.ledgerName.contains('.') ? setup.ledgerName.section('.', 0, 0) + '.' : QString();
    return table == Recommended::Ledger ? setup.ledgerName : schema + usualName(table);
}

QString withNames(const QString& text, const Setup& setup)
{
    static const QRegularExpression usual("\\b(" + textsOf(valuesOf<Recommended>(), usualName).join('|') + ")\\b");
    QString named;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : usual.globalMatch(text)) {
        named +=
            text.sliced(done, match.capturedStart() - done) +
            nameIn(setup,
                   static_cast<Recommended>(textsOf(valuesOf<Recommended>(), usualName).indexOf(match.captured())));
        done = match.capturedEnd();
    }
    return named + text.sliced(done);
}

/// Tables are marked as ours by their stored definition, which also carries their format.
Result<QString> storedDefinitionOf(Recommended kind, const Table& table, Instant now)
{
    Definition definition =
        kind == Recommended::Ledger
            ? TRY(parseLedgerFile(resourceText(":/workers/ledger.toml"), "ledger.toml"))
            : Definition{.mapping = proposeEntryTable({table}, now)->mapping, .answers = {ReleaseBy::Delete}};
    for (TimeColumn& time : definition.mapping->times)
        time.format = table.find(time.column)->type == ColumnType::NaiveTime ? TimeFormat::NaiveUtc : TimeFormat::Zoned;
    return ledgerFileText(definition);
}

Result<QStringList> createMissing(Connection& connection, const Setup& setup)
{
    QList<WorkerSql> missing;
    QStringList upgrades;
    for (const WorkerSql& part : TRY(workerSqlFor(setup))) {
        if (!part.createsTable())
            continue;
        const Result<Table> existing = findTableNamed(connection, nameIn(setup, part.table));
        if (!existing && existing.error().kind != Kind::ChooseTable)
            return fail(existing.error());
        if (!existing)
            missing << part;
        else if (!TRY(readStoredDefinitions(connection, existing->name.schema)).contains(existing->name.name))
            return fail(
                tr("%1 exists already, and init did not make it. Nothing was changed.").arg(existing->name.text()));
        else if (part.table == Recommended::Ledger && !existing->find("payload"))
            upgrades << "ALTER TABLE " + connection.dialect().table(existing->name) + " ADD " +
                            QRegularExpression(R"(payload \w+)").match(part.sql).captured();
    }
    TRY(connection.execAll(upgrades)); // The claim that is printed needs it.
    QStringList created;
    for (const WorkerSql& part : std::as_const(missing)) {
        TRY(connection.execAll(part.sql.split(";\n", Qt::SkipEmptyParts)));
        const Table table = TRY(findTableNamed(connection, nameIn(setup, part.table)));
        TRY(connection.catalogue().unpublish(connection, table.name));
        TRY(writeStoredDefinition(connection, table, TRY(storedDefinitionOf(part.table, table, localNow()))));
        created << table.name.text();
    }
    return created;
}

} // namespace

QString WorkerSql::withComments() const
{
    return "-- " + (name + ": " + about).split('\n').join("\n-- ") + '\n' + sql;
}

Result<QList<WorkerSql>> workerSqlFor(const Setup& setup)
{
    // So that it needs no quoting in any worker's SQL, or inside a workflow's JSON.
    static const QRegularExpression plain(R"(\A([a-z_][a-z0-9_]{0,62}\.)?[a-z_][a-z0-9_]{0,62}\z)");
    if (!plain.match(setup.ledgerName).hasMatch() || setup.ledgerName.section('.', -1).startsWith(ownPrefix))
        return fail(
            Kind::Usage,
            tr("A new ledger's name takes lower-case letters, digits and underscores, and does not begin with %1.")
                .arg(ownPrefix));
    if (setup.address.isCopied())
        return fail(Error::Kind::Usage, tr("A ledger can be created only in a SQL database."));
    const QString text = resourceText(":/workers/" + nameOf(setup.address.engine) + ".sql");
    if (text.isEmpty())
        return fail(Kind::Usage, tr("The recommended tables are for SQLite, PostgreSQL and MySQL."));
    static const QRegularExpression section(R"(^-- (\w+)/([\w-]+): (.*\n(?:-- .*\n)*)((?:.+\n)+))",
                                            QRegularExpression::MultilineOption);
    QList<WorkerSql> parts;
    for (const QRegularExpressionMatch& match : section.globalMatch(text)) {
        if (const Recommended table = *fromName<Recommended>(match.captured(1)); setup.tables.contains(table))
            parts << WorkerSql{table, match.captured(2), match.captured(3).replace("\n-- ", "\n").trimmed(),
                               withNames(match.captured(4).trimmed(), setup)};
    }
    return parts;
}

Result<Initialised> initialise(const Setup& setup)
{
    TRY(workerSqlFor(setup));
    const bool isNewFile = setup.address.isFile() && !QFileInfo::exists(setup.address.database);
    if (isNewFile)
        TRY(WholeFile::save(setup.address.database, {}, Readers::Usual));
    Connection connection(setup.address, Access::Write);
    if (isNewFile)
        TRY(connection.catalogue().prepareNew(connection));
    Initialised done{{.address = setup.address, .table = {{}, setup.ledgerName}}};
    TRY(connection.transaction([&]() -> Result<> {
        done.created = TRY(createMissing(connection, setup));
        return {};
    }));
    return done;
}

QStringList n8nWorkflowNames()
{
    return textsOf(QDir(":/n8n").entryInfoList(), [](const QFileInfo& file) { return file.completeBaseName(); });
}

QString n8nWorkflow(const QString& name, const Setup& setup)
{
    return withNames(resourceText(":/n8n/" + name + ".json"), setup);
}

Result<> checkN8nWorkflowsFit(const Setup& setup)
{
    if (!setup.address.suitsN8nWorkflows())
        return fail(Kind::Usage, tr("The n8n workflows are for a ledger on PostgreSQL."));
    return {};
}

Result<QStringList> saveN8nWorkflows(const Setup& setup, const QString& folder)
{
    TRY(checkN8nWorkflowsFit(setup));
    if (!QDir().mkpath(folder))
        return fail(tr("Cannot create %1.").arg(folder));
    const auto pathOf = [&](const QString& name) { return QDir(folder).filePath(name + ".json"); };
    QStringList paths = textsOf(n8nWorkflowNames(), pathOf);
    if (const auto taken = std::ranges::find_if(paths, [](const QString& path) { return QFileInfo::exists(path); });
        taken != paths.end())
        return fail(tr("%1 exists already, and is left as it is.").arg(*taken));
    for (const QString& name : n8nWorkflowNames())
        TRY(WholeFile::save(pathOf(name), n8nWorkflow(name, setup).toUtf8(), Readers::Usual));
    return paths;
}

} // namespace ledgerdesk

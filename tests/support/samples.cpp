#include "tests/support/samples.h"

#include "tests/support/program.h"

#include <QStandardPaths>

#include <filesystem>

namespace ledgerdesk {

namespace {

QStringList mariadbLogin(const Address& address)
{
    return {"--no-defaults",          "--host=" + address.host,          "--port=" + address.port,
            "--user=" + address.user, "--default-character-set=utf8mb4", address.database};
}

} // namespace

QString samplePath(const QString& name)
{
    return LEDGERDESK_SOURCE "/tests/stored/" + name;
}

QString dumpOf(const Database& db)
{
    if (db.engine() == Engine::Sqlite)
        return outputOf("sqlite3", {db.address.database, ".dump --preserve-rowids"});
    if (db.engine() == Engine::Postgres)
        return outputOf(postgresProgram("pg_dump"), {db.address.text()});
    return outputOf("mariadb-dump", mariadbLogin(db.address) << "--hex-blob" << "--skip-comments");
}

namespace {

/// MySQL wants brackets around a default that is an expression, which MariaDB's dumps leave out.
QString asOracleWritesIt(const QString& dump)
{
    return writeScratchFile("oracle.sql",
                            readFile(dump).replace("DEFAULT utc_timestamp(6)", "DEFAULT (utc_timestamp(6))").toUtf8());
}

} // namespace

void restoreDump(const Database& db, const QString& path)
{
    if (db.engine() == Engine::Sqlite)
        outputOf("sqlite3", {"-bail", db.address.database, ".read '" + path + '\''});
    else if (db.engine() == Engine::Postgres)
        outputOf(postgresProgram("psql"), {"--set=ON_ERROR_STOP=1", "--file=" + path, db.address.text()});
    else
        outputOf("mariadb", mariadbLogin(db.address)
                                << "--abort-source-on-error"
                                << "--execute=source " + (isOraclesMysql() ? asOracleWritesIt(path) : path));
}

void restoreConfiguration(const QString& folder)
{
    const std::filesystem::path own =
        (QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/ledgerdesk").toStdString();
    std::filesystem::remove_all(own);
    if (!folder.isEmpty())
        std::filesystem::copy(folder.toStdString(), own, std::filesystem::copy_options::recursive);
}

} // namespace ledgerdesk

#include "tests/bench/ledgers.h"

namespace ledgerdesk {

void buildLedger(const Database& db, Variant variant, qint64 rows)
{
    const auto joined = [&](const QStringList& parts) {
        return db.engine() == Engine::Mysql ? "concat(" + parts.join(", ") + ')' : parts.join(" || ");
    };
    const auto padded = [&](const QString& number, int width) {
        return db.pick("printf('%0#d', @)", "lpad((@)::text, #, '0')", "lpad(@, #, '0')")
            .replace('#', QString::number(width))
            .replace('@', number);
    };
    const auto time = [&](const QString& later) {
        return db
            .pick("datetime(unixepoch() - ago + (@) / 1000, 'unixepoch')",
                  "now() - ago * interval '1 s' + (@) * interval '1 ms'",
                  "now(3) - INTERVAL ago SECOND + INTERVAL (@) * 1000 MICROSECOND")
            .replace('@', later);
    };
    const bool uuid = variant == Variant::Uuid;
    const QString word = db.pick("TEXT", "text", "varchar(64)");
    const QString moment = db.pick("TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP", "timestamptz NOT NULL DEFAULT now()",
                                   "timestamp(3) NOT NULL DEFAULT current_timestamp(3)");
    const QString id = uuid ? db.pick("TEXT NOT NULL PRIMARY KEY", "uuid NOT NULL", "char(36) PRIMARY KEY")
                            : db.pick("INTEGER PRIMARY KEY", "bigint NOT NULL", "bigint PRIMARY KEY");
    const QString filler =
        db.pick("hex(randomblob(50000))", "(SELECT string_agg(md5(n::text || i), '') FROM generate_series(1, 3125) n)",
                "repeat(md5(i), 3125)");
    const QString result = variant == Variant::Payloads
                               ? joined({R"('{"body": "')", filler, R"('"}')"})
                               : joined({R"('{"charge_id": "ch_')", "h", R"('", "amount": ')", "(h % 50000)", "'}'"});
    QStringList values{
        uuid ? db.pick("lower(hex(randomblob(16)))", "gen_random_uuid()", "md5(i)") : "i",
        joined({"'ORD-'", padded("i * 48271 % 2147483647", 10)}),
        joined({"'workflow-'", variant == Variant::Workflows
                                   ? "CASE WHEN h % 5000 = 3 THEN '03' ELSE " + padded("h % 5000", 4) + " END"
                                   : padded("h % 144 * (h % 144) * 12 DIV 20736", 2)}),
        "state",
        "i + 1000",
        "CASE WHEN i * 90 DIV ROWS = 80 AND h % 101 < 40 THEN 1 + h % 7 WHEN h % 101 < 3 THEN 1 + h % 2 ELSE 0 END",
        "CASE WHEN state = 'done' THEN (" + result + db.pick(")", ")::jsonb", ")") + " END",
        "CASE WHEN state = 'failed' THEN " + joined({"'HTTP '", "(500 + h % 4)", "' from the payment API'"}) + " END",
        time("0"),
        time("CASE WHEN state = 'pending' THEN 0 ELSE 50 + h % 4000 END")};
    const QString numbers =
        db.pick("SELECT value AS i FROM generate_series(1, ROWS)", "SELECT i FROM generate_series(1::bigint, ROWS) i",
                "SELECT seq AS i FROM seq_1_to_ROWS");
    const bool isOutage = variant == Variant::Outage;
    const qint64 oneIn = variant == Variant::Pending ? std::max<qint64>(rows / 1'000'000, 2) : 2003;
    const QString isPending = isOutage ? "(i - 1) * 20 DIV ROWS = 10" : "h % " + QString::number(oneIn) + " = 0";
    if (isOutage)
        values << joined(
            {R"('{"email": "c')", "i", R"('@example.com", "currency": "eur", "amount": ')", "(h % 900)", "'}'"});

    QString script =
        db.pick("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000;",
                "SET maintenance_work_mem = '1GB';", "") +
        QString("CREATE TABLE run_ledger (id %1, idempotency_key %2 NOT NULL, workflow_name %2 NOT NULL, status %2 NOT "
                "NULL, execution_id %2, "
                "duplicate_count integer NOT NULL DEFAULT 0, result %3, error text, created_at %4, updated_at %4%5);")
            .arg(id, word, db.pick("TEXT", "jsonb", "json"), moment, isOutage ? ", payload text" : "") +
        "INSERT INTO run_ledger SELECT " + values.join(", ") +
        " FROM (SELECT i, h, (ROWS - i) * 7776000 DIV ROWS AS ago, CASE WHEN " + isPending +
        " THEN 'pending' WHEN h % 97 = 0 THEN 'failed' ELSE 'done' END AS state FROM (SELECT i, (i * i % "
        "2147483647 * 48271 + i) % 2147483647 AS h FROM (" +
        numbers + ") numbered) hashed) runs;" + db.pick("", "ALTER TABLE run_ledger ADD PRIMARY KEY (id);", "") +
        "CREATE UNIQUE INDEX by_key ON run_ledger (idempotency_key);";
    if (variant == Variant::Indexed)
        script += "CREATE INDEX by_time ON run_ledger (created_at); CREATE INDEX by_state ON run_ledger (status, "
                  "created_at);";
    script +=
        db.pick("PRAGMA journal_mode = WAL;", "VACUUM ANALYZE run_ledger; CHECKPOINT;", "ANALYZE TABLE run_ledger;");
    db.connection->close();
    runInClient(db.address,
                script.replace("ROWS", QString::number(rows)).replace(" DIV ", db.pick(" / ", " / ", " DIV ")));
}

QString runInClient(const Address& address, const QString& sql, const QString& outputFile)
{
    QProcess client;
    if (!outputFile.isEmpty())
        client.setStandardOutputFile(outputFile);
    if (address.engine == Engine::Sqlite)
        client.start("sqlite3", {"-bail", "-tabs", address.database});
    else if (address.engine == Engine::Postgres)
        client.start(postgresProgram("psql"),
                     {"-qAtX", "-F\t", "-vON_ERROR_STOP=1", address.text() + "?options=-ctimezone%3DUTC"});
    else
        client.start("mariadb", {"--no-defaults", "-NBq", "--init-command=SET time_zone = '+00:00'",
                                 "-u" + address.user, "-h" + address.host, "-P" + address.port, address.database});
    client.write(sql.toUtf8() + '\n');
    client.closeWriteChannel();
    if (!client.waitForFinished(-1) || client.exitCode() != 0)
        throw std::runtime_error(client.readAllStandardError().toStdString());
    return QString::fromUtf8(client.readAllStandardOutput());
}

} // namespace ledgerdesk

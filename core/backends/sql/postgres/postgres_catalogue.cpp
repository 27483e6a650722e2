#include "core/backends/sql/postgres/postgres.h"
#include "core/base/text.h"

#include <QHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonValue>
#include <QRegularExpression>

namespace ledgerdesk {

namespace {

/// The roles as which Supabase serves its public API.
constexpr QStringView publicRoles = u"('anon', 'authenticated')";

ColumnType typeOf(const QString& name, bool isEnum)
{
    using enum ColumnType;
    static const QHash<QString, ColumnType> types{
        {"text", Text},    {"varchar", Text},          {"bpchar", Text},        {"citext", Text},     {"name", Text},
        {"int2", Integer}, {"int4", Integer},          {"int8", Integer},       {"numeric", Decimal}, {"float4", Float},
        {"float8", Float}, {"bool", Boolean},          {"json", Json},          {"jsonb", Json},      {"bytea", Bytes},
        {"uuid", Uuid},    {"timestamptz", ZonedTime}, {"timestamp", NaiveTime}};
    return isEnum ? Enum : types.value(name, Other);
}

QStringList listIn(const Cell& json)
{
    return textsOf(QJsonDocument::fromJson(json.text.toUtf8()).array(),
                   [](const QJsonValue& item) { return item.toString(); });
}

QString oidOf(const TableName& name)
{
    return postgresDialect().text(postgresDialect().table(name)) + "::regclass";
}

/// The names of some of a relation's columns, in the order of `numbers`, as a JSON array.
QString columnNames(const QString& relation, const QString& numbers)
{
    return QString("(SELECT json_agg(a.attname ORDER BY listed.place) FROM unnest(%2) WITH ORDINALITY listed(number, "
                   "place) "
                   "JOIN pg_attribute a ON a.attrelid = %1 AND a.attnum = listed.number)::text")
        .arg(relation, numbers);
}

class PostgresCatalogue : public Catalogue {
public:
    Result<QList<Table>> tables(SqlSession& connection, const QString& name) const override
    {
        // Extensions that keep rows elsewhere do so in child tables, by other access methods or on other servers.
        const QString hasPlaces = "c.relkind = 'r' AND NOT c.relhassubclass AND c.relam = 2 AND c.relpages > 0 AND "
                                  "has_table_privilege(c.oid, 'SELECT') AND to_regclass('pg_dist_partition') IS NULL";
        const QString relations = "WITH r AS (SELECT c.oid, n.nspname, c.relname, c.relkind, " + hasPlaces +
                                  " AS placed FROM pg_class c JOIN "
                                  "pg_namespace n ON n.oid = c.relnamespace "
                                  "WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname <> 'information_schema' "
                                  "AND n.nspname !~ '^pg_' AND " +
                                  (name.isEmpty() ? "NOT c.relispartition AND has_schema_privilege(n.oid, 'USAGE') AND "
                                                    "has_table_privilege(c.oid, 'SELECT')"
                                                  : "lower(c.relname::text COLLATE \"default\") IN (" +
                                                        possibleNames(connection, name) + ')') +
                                  ") ";
        const QString columns =
            relations + "SELECT r.oid::text, r.nspname::text, r.relname::text, (r.relkind NOT IN ('r', "
                        "'p'))::text, row_security_active(r.oid)::text, "
                        "a.attname::text, t.typname::text, (NOT a.attnotnull)::text, pg_get_expr(d.adbin, "
                        "d.adrelid), (a.attgenerated <> '')::text, "
                        "CASE WHEN t.typtype = 'e' THEN (SELECT json_agg(enumlabel ORDER BY enumsortorder)::text "
                        "FROM pg_enum WHERE enumtypid = t.oid) END, "
                        "CASE WHEN t.typname IN ('int2', 'int4', 'int8') THEN EXISTS (SELECT FROM pg_depend p "
                        "JOIN pg_sequence s ON s.seqrelid = p.objid "
                        "WHERE p.classid = 'pg_class'::regclass AND p.refclassid = p.classid AND p.refobjid = "
                        "r.oid AND p.refobjsubid = a.attnum AND s.seqincrement = 1)::text END, r.placed::text "
                        "FROM r JOIN pg_attribute a ON a.attrelid = r.oid AND a.attnum > 0 AND NOT a.attisdropped "
                        "JOIN pg_type declared ON declared.oid = a.atttypid JOIN pg_type t ON t.oid = "
                        "coalesce(nullif(declared.typbasetype, 0), declared.oid) "
                        "LEFT JOIN pg_attrdef d ON d.adrelid = r.oid AND d.adnum = a.attnum ORDER BY r.nspname, "
                        "r.relname, a.attnum";
        // A parent by plain inheritance does not enforce its keys on its children's rows.
        const QString constraints =
            relations + "SELECT r.oid::text, " + columnNames("r.oid", "(i.indkey::int2[])[0:i.indnkeyatts - 1]") +
            ", NULL, NOT i.indisprimary AS later "
            "FROM r JOIN pg_index i ON i.indrelid = r.oid WHERE i.indisunique AND i.indisvalid AND i.indpred IS "
            "NULL AND i.indexprs IS NULL "
            "AND (r.relkind = 'p' OR NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = r.oid)) "
            "UNION ALL SELECT r.oid::text, NULL, pg_get_constraintdef(k.oid), true FROM r JOIN pg_constraint k ON "
            "k.conrelid = r.oid "
            "WHERE k.contype = 'c' ORDER BY 4, 2, 3";
        const QList<QList<Row>> answers = TRY(connection.queryAll({columns, constraints}));

        QList<Table> found;
        QHash<QString, qsizetype> byOid;
        for (const Row& row : answers[0]) {
            if (!byOid.contains(row[0].text)) {
                byOid[row[0].text] = found.size();
                found << Table{.name = {row[1].text, row[2].text},
                               .isView = row[3].isTrue(),
                               .hidesRows = row[4].isTrue(),
                               .hasPlaces = row[12].isTrue()};
            }
            found.last().columns << Column{.name = row[5].text,
                                           .type = typeOf(row[6].text, !row[10].isNull()),
                                           .nullable = row[7].isTrue(),
                                           .defaultSql = row[8].text,
                                           .labels = listIn(row[10]),
                                           .generated = row[9].isTrue(),
                                           .burnsIds = row[11].isTrue(),
                                           .numbered = row[11].isTrue() || row[8].text.startsWith("nextval(")};
        }
        for (const Row& row : answers[1]) {
            if (!byOid.contains(row[0].text))
                continue;
            Table& table = found[byOid[row[0].text]];
            if (row[1].isNull())
                table.checks << row[2].text;
            else
                table.uniqueKeys << listIn(row[1]);
        }
        return found;
    }

    Result<bool> exists(SqlSession& connection, const TableName& name) const override
    {
        const Dialect& sql = connection.dialect();
        return anyRow(connection,
                      "SELECT 1 FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.relname = " +
                          sql.text(name.name) + " AND n.nspname = " + sql.text(name.schema));
    }

    Result<WriteRights> writeRights(SqlSession& connection, const Table& table) const override
    {
        const QString oid = oidOf(table.name);
        const QString own = "(SELECT " + oid + " UNION SELECT relid FROM pg_partition_tree(" + oid + "))";
        const auto keys = [&](const QString& other, const QString& ledger, const QString& which) {
            return "SELECT n.nspname::text, c.relname::text, " + columnNames("c.oid", "k." + other + "key") + ", " +
                   columnNames("k." + ledger + "relid", "k." + ledger + "key") +
                   ", (k.confdeltype IN ('c', 'n', 'd'))::text, row_security_active(c.oid)::text, '" + other +
                   "' FROM pg_constraint k JOIN pg_class c ON c.oid = k." + other +
                   "relid JOIN pg_namespace n ON n.oid = c.relnamespace "
                   "WHERE k.contype = 'f' AND k." +
                   ledger + "relid IN " + own + which;
        };

        const QString privileges =
            QString("SELECT pg_is_in_recovery()::text, current_setting('default_transaction_read_only'), "
                    "has_any_column_privilege(%1, 'UPDATE')::text, has_table_privilege(%1, 'DELETE')::text, "
                    "has_table_privilege(%1, 'INSERT')::text, current_user::text, "
                    "EXISTS (SELECT FROM pg_trigger WHERE tgrelid = %1 AND NOT tgisinternal AND tgname !~ "
                    "'^ledgerdesk_')::text, "
                    "EXISTS (SELECT FROM pg_class WHERE relispartition AND oid = %1)::text, "
                    "EXISTS (SELECT FROM pg_inherits JOIN pg_class c ON c.oid = inhparent WHERE c.relkind = 'r' AND "
                    "c.oid = %1)::text")
                .arg(oid);
        const QList<QList<Row>> answers = TRY(connection.queryAll(
            {privileges, keys("con", "conf", {}) + " UNION ALL " + keys("conf", "con", " AND NOT k.convalidated")}));

        const Row& row = answers[0].first();
        WriteRights rights{.mayUpdate = row[2].isTrue(),
                           .mayDelete = row[3].isTrue(),
                           .mayInsert = row[4].isTrue(),
                           .hasTriggers = row[6].isTrue(),
                           .account = row[5].text};
        if (row[0].isTrue())
            rights.obstacle = tr("This server is a read-only standby. Connect to the primary to make repairs.");
        else if (row[7].isTrue())
            rights.obstacle =
                tr("%1 is a partition, and a key's other rows may be in another. Open the whole table to make repairs.")
                    .arg(table.name.text());
        else if (row[8].isTrue())
            rights.obstacle = tr("Other tables inherit from %1, so its rows cannot be restored exactly. Open the table "
                                 "that holds them.")
                                  .arg(table.name.text());
        else if (row[1].text == "on")
            rights.obstacle =
                tr("The role %1 is set to read only (default_transaction_read_only).").arg(rights.account);
        else if (!rights.mayUpdate) // Locking a row takes that privilege.
            rights.obstacle = tr("The role %1 has no UPDATE privilege on %2, which every repair needs.")
                                  .arg(rights.account, table.name.text());

        for (const Row& key : answers[1])
            (key[6].text == "con" ? rights.dependents : rights.parents) << ForeignKey{
                {key[0].text, key[1].text}, listIn(key[2]), listIn(key[3]), key[4].isTrue(), key[5].isTrue()};
        static const QRegularExpression unchecked(R"(\ACHECK (.*\))( NO INHERIT)? NOT VALID\z)",
                                                  QRegularExpression::DotMatchesEverythingOption);
        for (const QString& check : table.checks.filter(unchecked))
            rights.checks << unchecked.match(check).captured(1);
        return rights;
    }

    Result<bool> isIndexed(SqlSession& connection, const Table& table, const QString& column) const override
    {
        return anyRow(connection,
                      "SELECT 1 FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0] "
                      "WHERE indrelid = " +
                          oidOf(table.name) + " AND attname = " + connection.dialect().text(column));
    }

    Result<TableFacts> facts(SqlSession& connection, const Table& table, const QString& key) const override
    {
        const Dialect& sql = connection.dialect();
        const Row row =
            TRY(connection.query(
                    QString("SELECT coalesce((SELECT sum(pg_total_relation_size(relid)) FROM pg_partition_tree(%1)), "
                            "pg_total_relation_size(%1))::text, "
                            "CASE WHEN t.typname IN ('varchar', 'bpchar') THEN greatest(a.atttypmod - 4, 0) END::text, "
                            "CASE WHEN t.typname = 'citext' THEN 'citext' WHEN NOT c.collisdeterministic THEN "
                            "c.collname::text END, "
                            "EXISTS (SELECT FROM pg_index i WHERE i.indrelid = %1 AND i.indisvalid AND "
                            "(i.indisexclusion OR (i.indisunique AND "
                            "(i.indpred IS NOT NULL OR i.indexprs IS NOT NULL))) AND "
                            "strpos(pg_get_indexdef(i.indexrelid), %2) > 0)::text "
                            "FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid LEFT JOIN pg_collation c ON "
                            "c.oid = a.attcollation "
                            "WHERE a.attrelid = %1 AND a.attname = %2")
                        .arg(oidOf(table.name), sql.text(key))))
                .value(0, Row(4));
        const QString alter = "ALTER TABLE " + sql.table(table.name) + " ALTER COLUMN " + sql.quote(key) + " TYPE text";
        return TableFacts{row[0].integer(),        row[1].integer(), row[2].text, row[3].isTrue(), alter,
                          alter + " COLLATE \"C\""};
    }

    Result<QString> serverZone(SqlSession& connection) const override
    {
        return TRY(connection.query("SELECT current_setting('timezone')")).first().first().text;
    }

    Result<Script> createPrivate(SqlSession& connection, const Table& ledger, const OwnTable& own) const override
    {
        const Dialect& sql = connection.dialect();
        const QString table = sql.table(own.name);
        const auto roles = [&](const QString& query) -> Result<QString> {
            return textsOf(TRY(connection.query(query)), [&](const Row& row) { return sql.quote(row[0].text); })
                .join(", ");
        };
        const QString byDefault = TRY(
            roles("SELECT DISTINCT r.rolname::text FROM pg_default_acl d, aclexplode(d.defaclacl) a "
                  "JOIN pg_roles r ON r.oid = a.grantee WHERE d.defaclobjtype = 'r' AND r.rolname <> current_user"));
        // A role that row-level security confines must not find other people's rows in the audit.
        const QString repairers = TRY(
            roles("SELECT DISTINCT r.rolname::text FROM pg_class c, aclexplode(coalesce(c.relacl, acldefault('r', "
                  "c.relowner))) a "
                  "JOIN pg_roles r ON r.oid = a.grantee WHERE c.oid = " +
                  oidOf(ledger.name) +
                  " AND a.privilege_type IN ('UPDATE', 'DELETE') "
                  "AND r.rolname NOT IN " +
                  publicRoles.toString() +
                  " AND (NOT c.relrowsecurity OR r.rolbypassrls OR r.oid = c.relowner OR r.rolname = current_user)"));

        Script script{
            {"CREATE TABLE " + table + " (" + columnList(own, {"text", "text", "bigint"}) + ')',
             "CREATE INDEX ON " + table + " USING hash (" + own.indexed + ')',
             "REVOKE ALL ON " + table + " FROM PUBLIC" + (byDefault.isEmpty() ? QString() : ", " + byDefault),
             // In case someone later grants everything in the schema.
             "ALTER TABLE " + table + " ENABLE ROW LEVEL SECURITY",
             "CREATE POLICY not_public ON " + table + " USING (current_user NOT IN " + publicRoles.toString() + ')'}};
        if (own.forEveryRole || !repairers.isEmpty())
            script.required << "GRANT " + own.privileges + " ON " + table + " TO " +
                                   (own.forEveryRole ? "PUBLIC" : repairers);
        return script;
    }

    Result<> unpublish(SqlSession& connection, const TableName& table) const override
    {
        const Dialect& sql = connection.dialect();
        QStringList roles("PUBLIC");
        for (const Row& row :
             TRY(connection.query("SELECT rolname::text FROM pg_roles WHERE rolname IN " + publicRoles.toString())))
            roles << sql.quote(row[0].text);
        TRY(connection.exec("REVOKE ALL ON " + sql.table(table) + " FROM " + roles.join(", ")));
        return {};
    }

    // It runs with its owner's rights and swallows every error, so that it can never fail a worker's claim.
    DeliveryTrigger deliveryTrigger(const Table& ledger, const QStringList& key, const TableName& log,
                                    const QStringList& logKey) const override
    {
        const Dialect& sql = postgresDialect();
        const QString function = sql.table(log) + "()";
        const QStringList values = textsOf(key, [&](const QString& column) {
            return sql.asText({"NEW." + sql.quote(column), ledger.find(column)->type});
        });
        const QString body = QString("\nBEGIN\n  INSERT INTO %1 (%2, logged_at)\n  VALUES (%3, floor(extract(epoch "
                                     "FROM clock_timestamp()) * 1000));\n"
                                     "  RETURN NEW;\nEXCEPTION WHEN OTHERS THEN\n  RETURN NEW;\nEND\n")
                                 .arg(sql.table(log), logKey.join(", "), values.join(", "));
        return {{"CREATE FUNCTION " + function +
                     " RETURNS trigger LANGUAGE plpgsql\nSECURITY DEFINER SET search_path = pg_catalog, pg_temp "
                     "SET lock_timeout = '100ms' AS " +
                     sql.text(body),
                 "REVOKE ALL ON FUNCTION " + function + " FROM PUBLIC",
                 "CREATE TRIGGER " + sql.quote(log.name) + " BEFORE INSERT ON " + sql.table(ledger.name) +
                     "\nFOR EACH ROW EXECUTE FUNCTION " + function},
                {"DROP TRIGGER IF EXISTS " + sql.quote(log.name) + " ON " + sql.table(ledger.name),
                 "DROP FUNCTION IF EXISTS " + function}};
    }

    // A read-only transaction may write to temporary tables, and to nothing else.
    Result<ScratchCopy> scratchCopy(SqlSession& connection, const Table& table) const override
    {
        const Dialect& sql = connection.dialect();
        const QString own = sql.table({"pg_temp", table.name.name});
        QStringList steps{"ROLLBACK",
                          "BEGIN READ WRITE",
                          "SET LOCAL lock_timeout = '2s'",
                          "SET LOCAL statement_timeout = '10s'",
                          "SET LOCAL idle_in_transaction_session_timeout = '30s'",
                          "SET LOCAL extra_float_digits = 3",
                          "SET LOCAL intervalstyle = postgres",
                          "SET LOCAL jit = off",
                          QString("CREATE TEMP TABLE %1 (LIKE %2 INCLUDING ALL EXCLUDING STATISTICS)")
                              .arg(own, sql.table(table.name)),
                          "CREATE TEMP SEQUENCE ledgerdesk_numbers"};
        // A copied default still names the real sequence.
        static const QRegularExpression next(R"(nextval\('(?:[^']|'')*'::regclass\))");
        for (const Column& column : table.columns) {
            if (column.defaultSql.contains(next))
                steps << QString("ALTER TABLE %1 ALTER %2 SET DEFAULT %3")
                             .arg(own, sql.quote(column.name),
                                  QString(column.defaultSql).replace(next, "nextval('pg_temp.ledgerdesk_numbers')"));
        }
        steps << "SELECT set_config('search_path', concat_ws(', ', 'pg_temp', " +
                     sql.text(sql.quote(table.name.schema)) + ", nullif(current_setting('search_path'), '')), true)"
              << "SET TRANSACTION READ ONLY" << "SAVEPOINT ledgerdesk_empty";
        const QString zone = TRY(serverZone(connection));
        return ScratchCopy{.script = {{steps.join("; ")}},
                           .schema = "pg_temp",
                           .afterError = "ROLLBACK TO ledgerdesk_empty",
                           .zone = zone};
    }

    Result<QStringList> unsafeFunctions(SqlSession& connection, const QStringList& names) const override
    {
        const QString found =
            "SELECT DISTINCT lower(proname) FROM pg_proc WHERE lower(proname) IN (" +
            textsOf(names, [&](const QString& name) { return connection.dialect().text(name); }).join(", ") +
            ") AND (provolatile = 'v' OR (provolatile = 's' AND pronamespace <> 'pg_catalog'::regnamespace) OR proname "
            "~ '_to_xml') AND prorettype <> 'trigger'::regtype "
            "AND proname !~ "
            "'^(clock_timestamp|timeofday|random|gen_random_(uuid|bytes)|uuid_generate_v[14]|uuidv[47])$'";
        return textsOf(TRY(connection.query(found)), [](const Row& row) { return row.first().text; });
    }

    Result<bool> hasTrigger(SqlSession& connection, const Table& ledger, const QString& name) const override
    {
        return anyRow(connection, "SELECT 1 FROM pg_trigger WHERE tgenabled <> 'D' AND tgrelid = " +
                                      oidOf(ledger.name) + " AND tgname = " + connection.dialect().text(name));
    }
};

} // namespace

const Catalogue& postgresCatalogue()
{
    static const PostgresCatalogue catalogue;
    return catalogue;
}

} // namespace ledgerdesk

#include "core/backends/sql/copies/copy.h"

#include "core/backends/sql/sqlite/sqlite.h"
#include "core/base/lists.h"
#include "core/base/text.h"

#include <atomic>
#include <sqlite3.h>

namespace ledgerdesk {

namespace {

QString declarationOf(const Column& column)
{
    static const QMap<ColumnType, QString> types{
        {ColumnType::Integer, "INTEGER"}, {ColumnType::Float, "NUMERIC"}, {ColumnType::Boolean, "BOOLEAN"}};
    return sqliteDialect().quote(column.name) + ' ' + types.value(column.type, "TEXT");
}

} // namespace

Copy::Copy() : m_database(nullptr, sqlite3_close_v2), m_insert(nullptr, sqlite3_finalize)
{
    static std::atomic<qint64> made = 0;
    m_uri = QString("file:/ledgerdesk-copy-%1?vfs=memdb").arg(++made);
    sqlite3_open_v2(qPrintable(m_uri), std::out_ptr(m_database),
                    SQLITE_OPEN_URI | SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
    (void)run("BEGIN"); // If that failed, so does all that follows.
}

Result<> Copy::checked(int status) const
{
    if (status == SQLITE_OK || status == SQLITE_DONE)
        return {};
    return fail(tr("The rows cannot be held in memory: %1.").arg(printable(sqlite3_errmsg(m_database.get()))));
}

Result<> Copy::run(const QString& sql)
{
    return checked(sqlite3_exec(m_database.get(), qUtf8Printable(sql), nullptr, nullptr, nullptr));
}

Result<> Copy::addTable(const QString& name, const QList<Column>& columns)
{
    const QString table = sqliteDialect().quote(name);
    TRY(run("CREATE TABLE " + table + " (" + textsOf(columns, declarationOf).join(", ") + ')'));
    const QString insert = "INSERT INTO " + table + " VALUES (" + QStringList(columns.size(), "?").join(", ") + ')';
    return checked(sqlite3_prepare_v2(m_database.get(), qUtf8Printable(insert), -1, std::out_ptr(m_insert), nullptr));
}

Result<> Copy::addRow(const Row& row)
{
    sqlite3_reset(m_insert.get());
    sqlite3_clear_bindings(m_insert.get());
    const QByteArrayList values = listOf(row, [](const Cell& cell) { return cell.text.toUtf8(); });
    for (int index = 0; index < row.size(); ++index) {
        if (!row[index].isNull())
            sqlite3_bind_text(m_insert.get(), index + 1, values[index].constData(),
                              static_cast<int>(values[index].size()), SQLITE_STATIC);
    }
    return checked(sqlite3_step(m_insert.get()));
}

Result<> Copy::finish()
{
    m_insert.reset();
    return run("COMMIT");
}

} // namespace ledgerdesk

#pragma once

#include "core/base/result.h"
#include "core/base/time.h"
#include "core/model/cell.h"
#include "core/model/table.h"

#include <functional>
#include <memory>

struct sqlite3;
struct sqlite3_stmt;

namespace ledgerdesk {

/// A SQLite database in memory, into which rows from elsewhere are read once. Any connection can then open it by its
/// URI, and it lasts until this object and those have gone.
class Copy {
public:
    Copy();

    const QString& uri() const { return m_uri; }

    /// Of each column, only the name and the type are used.
    Result<> addTable(const QString& name, const QList<Column>& columns);
    /// To the table that was added last.
    Result<> addRow(const Row& row);
    Result<> finish();

    std::optional<Instant> stoppedClock;
    std::function<bool()> isOutdated;

private:
    Result<> checked(int status) const;
    Result<> run(const QString& sql);

    QString m_uri;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_database;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_insert;
};

} // namespace ledgerdesk

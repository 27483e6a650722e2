#pragma once

#include "core/model/cell.h"
#include "core/model/table.h"
#include "core/model/vocabulary.h"

namespace ledgerdesk {

/// A table and some of its rows: all that a mapping is proposed from. With no rows, names and types decide alone.
struct Sample {
    Table table;
    QList<Row> rows;

    /// The column's values that are not NULL.
    QStringList values(const Column& column) const
    {
        const qsizetype index = table.indexOf(column.name);
        QStringList found;
        for (const Row& row : rows) {
            if (!row[index].isNull())
                found << row[index].text;
        }
        return found;
    }

    bool isMostlyNull(const Column& column) const { return values(column).size() * 2 < rows.size(); }

    /// The first column whose name suggests the sense and which passes the test, or null.
    template <class Test>
    const Column* find(Sense sense, Test test) const
    {
        const auto found = std::ranges::find_if(
            table.columns, [&](const Column& column) { return suggests(column.name, sense) && test(column); });
        return found == table.columns.end() ? nullptr : &*found;
    }
};

} // namespace ledgerdesk

#pragma once

#include "core/model/ledger.h"
#include "core/model/page_query.h"

namespace ledgerdesk {

// What the window remembers of each ledger.

struct ColumnPlace {
    QString name; ///< One of RunOrder::By, or a column of the table after a colon.
    int width = 0;
    bool hidden = false;
};

struct Layout {
    QList<ColumnPlace> columns; ///< From left to right.
    QByteArrayList splitters;
};

struct SavedView {
    QString name;
    Filter filter;
    std::optional<Duration> span; ///< "The last so long", in place of the filter's range.
    RunOrder order;

    bool operator==(const SavedView&) const = default;
};

Layout layoutOf(const Ledger& ledger);
void saveLayout(const Ledger& ledger, const Layout& layout);

/// By name.
QList<SavedView> viewsOf(const Ledger& ledger);
Result<> saveViews(const Ledger& ledger, const QList<SavedView>& views);

} // namespace ledgerdesk

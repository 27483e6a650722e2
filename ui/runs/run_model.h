#pragma once

#include "core/ledger/ledger.h"
#include "ui/kit/list_model.h"
#include "ui/kit/list_view.h"

namespace ledgerdesk {

class RunModel : public ListModel<Run, Row> {
public:
    enum Section {
        StateSection,
        KeySection,
        WorkflowSection,
        FirstSeenSection,
        AgeSection,
        HolderSection,
        DuplicatesSection,
        ErrorSection
    };

    explicit RunModel(QObject* parent = nullptr);

    /// What the runs are read against. Set it before the runs.
    void setContext(const Ledger& ledger, const Zone& zone);
    void setNow(Instant now);

    /// A view of this model, without the columns that the ledger has nothing for.
    ListView* newView(const char* name);
    void hideEmptyColumns(ListView* view) const;

protected:
    Row keyOf(const Run& run) const override;
    QVariant cell(const Run& run, int column, int role) const override;

private:
    QString text(const Run& run, int column) const;

    Ledger m_ledger;
    Zone m_zone;
    Instant m_now;
};

} // namespace ledgerdesk

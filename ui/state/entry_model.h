#pragma once

#include "core/model/entry.h"
#include "ui/kit/list_model.h"

namespace ledgerdesk {

class EntryModel : public ListModel<Entry, QString> {
public:
    enum Section { KindSection, WorkflowSection, KeySection, AgeSection, SizeSection, RemarkSection };

    explicit EntryModel(QObject* parent);

    void setNow(Instant now) { m_now = now; }
    static EntryOrder::By orderAt(int section) { return static_cast<EntryOrder::By>(section); }
    static QString identityOf(const Entry& entry);

protected:
    QString keyOf(const Entry& entry) const override { return identityOf(entry); }
    QVariant cell(const Entry& entry, int column, int role) const override;

private:
    Instant m_now;
};

} // namespace ledgerdesk

#pragma once

#include "core/model/history.h"
#include "ui/kit/list_model.h"

namespace ledgerdesk {

class HistoryModel : public ListModel<HistoryEntry, std::pair<QString, qint64>> {
public:
    enum Section { WhenSection, ActionSection, KeySection, SinceThenSection, WhoSection, ReasonSection };

    explicit HistoryModel(QObject* parent = nullptr);
    void setZone(const Zone& zone);

protected:
    std::pair<QString, qint64> keyOf(const HistoryEntry& item) const override
    {
        return {item.entry.repair.id, item.entry.number};
    }
    QVariant cell(const HistoryEntry& item, int column, int role) const override;

private:
    Zone m_zone;
};

} // namespace ledgerdesk

#pragma once

#include "ui/kit/banner.h"
#include "ui/kit/list_view.h"
#include "ui/page/page.h"
#include "ui/state/entry_model.h"
#include "ui/state/entry_pane.h"

#include <QShowEvent>

class QComboBox;
class QLineEdit;

namespace ledgerdesk {

/// What the workflows remember beside the ledger: cursors, caches, buffers, locks, mappings and n8n's own memory.
class StatePage : public Page {
    Q_OBJECT

public:
    StatePage(Session& session, QWidget* parent);

    bool focusSearch() override;

protected:
    void showEvent(QShowEvent* event) override;

private:
    std::optional<QString> workflow() const;
    void load();
    void showList(const Result<EntryList>& list);
    void showSelection();

    Session& m_session;
    JobQueue m_jobs;
    EntryModel* m_model;
    QLineEdit* m_search;
    QComboBox* m_workflow;
    QComboBox* m_kind;
    Banner* m_notice;
    ListView* m_table;
    EntryPane* m_pane;
};

} // namespace ledgerdesk

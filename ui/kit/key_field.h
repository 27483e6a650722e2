#pragma once

#include "core/service/scheduler.h"

#include <QLineEdit>

namespace ledgerdesk {

/// A search field into which a list of keys, one a line, can be pasted as well.
class KeyField : public QLineEdit {
    Q_OBJECT
public:
    /// A pasted list is read against the keys of whichever table `table` gives.
    KeyField(const QString& placeholder, const char* name, Scheduler& scheduler, std::function<Ledger()> table);

    /// Stands for the list while the field is empty.
    void showList(const QStringList& keys);

signals:
    /// Text that is no list.
    void typed();
    void listPasted(const QStringList& keys);
    void failed(const QString& message);
    void escaped();
    /// By the arrow key, for what is below.
    void left();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Whether the text was a list, and so has been dealt with.
    bool takeList(QString text);

    QString m_placeholder;
    QStringList m_list;
    std::function<Ledger()> m_table;
    JobQueue m_jobs;
};

} // namespace ledgerdesk

#include "ui/all_ledgers_page.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "ui/kit/caption.h"
#include "ui/kit/glyph.h"
#include "ui/kit/kit.h"
#include "ui/kit/list_model.h"
#include "ui/kit/list_view.h"
#include "ui/kit/theme.h"

#include <QHeaderView>
#include <QPushButton>

namespace ledgerdesk {

namespace {

enum Section { NameSection, StuckSection, LongestSection, MoneySection, IncidentSection, RemarkSection };

Glyph glyphOf(Trouble trouble)
{
    using enum Glyph;
    return std::array{Stuck, Stuck, Failed, Other, Pending, Queued, Done}.at(static_cast<size_t>(trouble));
}

QString remarkOn(const WatchedLedger& entry)
{
    if (!entry.status)
        return tr("Reading…");
    if (!*entry.status)
        return tr("Cannot be read. %1").arg(entry.status->error().message.simplified());
    const LedgerStatus& status = **entry.status;
    QStringList parts;
    if (!status.whyUnsure.isEmpty())
        parts << counted(status.doubts, tr("Unsure: %1 question is open"), tr("Unsure: %1 questions are open"));
    if (status.owed.runs > 0)
        parts << tr("Released, not yet done: %1").arg(status.owed.text());
    if (status.total.stuck > 0 && !status.workflows.first().name.isEmpty())
        parts << elided(describeStuck(status.workflows).join(", "), 150);
    return troubleOf(entry.status) == Trouble::None ? tr("Nothing is stuck") : parts.join(" · ");
}

QString textOf(const WatchedLedger& entry, int section)
{
    if (section == NameSection || section == RemarkSection)
        return printable(section == NameSection ? entry.ledger.name : remarkOn(entry));
    if (!entry.status || !*entry.status)
        return {};
    const LedgerStatus& status = **entry.status;
    switch (section) {
    case StuckSection: return formatCount(status.total.stuck) + (status.whyUnsure.isEmpty() ? "" : "?");
    case LongestSection: return status.longestStuck ? formatAge(*status.longestStuck) : QString();
    case MoneySection: return status.stuckMoney.briefText().replace(" + ", QChar(QChar::LineSeparator));
    default: return status.openIncidents > 0 ? formatCount(status.openIncidents) : QString();
    }
}

QString verdictOn(const QList<WatchedLedger>& entries)
{
    QMap<Trouble, qint64> ledgers;
    for (const WatchedLedger& entry : entries)
        ++ledgers[troubleOf(entry.status)];
    const QMap<Trouble, QString> words{
        {Trouble::Stuck, tr("%1 with stuck claims")},    {Trouble::Overdue, tr("%1 with released keys overdue")},
        {Trouble::Unreadable, tr("%1 unreadable")},      {Trouble::Unsure, tr("%1 unsure")},
        {Trouble::Owed, tr("%1 with an open incident")}, {Trouble::NotReadYet, tr("%1 being read")},
        {Trouble::None, tr("%1 with nothing stuck")}};
    return textsOf(ledgers.keys(), [&](Trouble trouble) { return words[trouble].arg(formatCount(ledgers[trouble])); })
        .join(" · ");
}

} // namespace

class StatusModel : public ListModel<WatchedLedger, QString> {
public:
    explicit StatusModel(QObject* parent)
        : ListModel({tr("Ledger"), tr("Stuck"), tr("Longest"), tr("At stake"), tr("Open incidents"), tr("Details")},
                    {StuckSection, LongestSection, MoneySection, IncidentSection}, parent)
    {
    }

protected:
    QString keyOf(const WatchedLedger& entry) const override { return entry.ledger.path; }

    QVariant cell(const WatchedLedger& entry, int column, int role) const override
    {
        const Trouble trouble = troubleOf(entry.status);
        if (role == Qt::DisplayRole)
            return textOf(entry, column);
        if (role == Qt::DecorationRole && column == NameSection)
            return iconOf(glyphOf(trouble));
        if (role == Qt::ToolTipRole && entry.status)
            return asToolTip(remarkOn(entry) + '\n' + tr("Tried %1 ago").arg(formatAge(localNow() - entry.readAt)));
        if (role != Qt::ForegroundRole)
            return {};
        if (column == StuckSection)
            return trouble == Trouble::Stuck ? theme().stuck : theme().muted;
        if (column == RemarkSection)
            return trouble == Trouble::Unreadable ? theme().failed : theme().muted;
        return {};
    }
};

AllLedgersPage::AllLedgersPage(LedgerMonitor& monitor, QWidget* parent)
    : QWidget(parent), m_monitor(monitor), m_verdict(newCaption("verdict")), m_model(new StatusModel(this)),
      m_table(new ListView(m_model, {200, 70, 96, 170, 122}, "allLedgers"))
{
    m_table->setEmptyText(tr("No ledger is saved yet."));
    m_table->setAccessibleName(tr("All ledgers"));
    m_table->setWordWrap(true);
    m_table->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->viewport()->setCursor(Qt::PointingHandCursor);
    QPushButton* again = newButton(tr("Read again"), "readAgain");
    again->setShortcut(Qt::Key_F5);
    setContent(this,
               column({row({newLabel(tr("All ledgers"), Look::Title), Grow{m_verdict}, again}, 12), Grow{m_table}}, 10),
               {16, 10, 16, 16});
    setFocusProxy(m_table);

    connect(again, &QPushButton::clicked, &monitor, &LedgerMonitor::refresh);
    connect(&monitor, &LedgerMonitor::changed, this, &AllLedgersPage::showStatuses);
    for (const auto signal : {&ListView::clicked, &ListView::activated})
        connect(m_table, signal, this,
                [this](const QModelIndex& index) { emit picked(m_model->items()[index.row()].ledger.path); });
    showStatuses();
}

void AllLedgersPage::showStatuses()
{
    const int row = m_table->currentIndex().row();
    const QString selected = m_table->selectedRows().isEmpty() ? QString() : m_model->items().value(row).ledger.path;
    const QList<WatchedLedger> entries = m_monitor.entries();
    m_model->setItems(entries);
    m_verdict->setText(verdictOn(entries));
    if (const qsizetype now =
            listOf(entries, [](const WatchedLedger& entry) { return entry.ledger.path; }).indexOf(selected);
        now >= 0)
        m_table->selectRow(static_cast<int>(now)); // The order may have changed.
}

} // namespace ledgerdesk

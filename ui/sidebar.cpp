#include "ui/sidebar.h"

#include "core/base/text.h"
#include "core/service/demo.h"
#include "ui/kit/kit.h"
#include "ui/kit/theme.h"

#include <QFile>
#include <QListWidget>
#include <QListWidgetItem>
#include <QMenu>
#include <QPainter>
#include <QStyle>
#include <QStyleOptionViewItem>
#include <QStyledItemDelegate>

namespace ledgerdesk {

namespace {

enum Role { EnvironmentRole = Qt::UserRole, BadgeRole, OpenRole };

constexpr QLatin1StringView allLedgers("all");

/// What tells one entry from another.
QString idOf(const Definition& definition)
{
    if (!definition.file.isEmpty())
        return definition.file;
    return definition.address == builtInDemo().address ? QString("demo")
                                                       : definition.address.text() + '\n' + definition.table.text();
}

class EntryDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return {0, option.fontMetrics.height() + 16};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Theme& colours = theme();
        const bool open = index.data(OpenRole).toBool();
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(option.state.testFlag(QStyle::State_HasFocus) && !open ? QPen(colours.accent)
                                                                               : QPen(Qt::NoPen));
        const QBrush closed = option.state.testFlag(QStyle::State_MouseOver) ? QBrush(colours.border) : QBrush();
        painter->setBrush(open ? QBrush(colours.card) : closed);
        painter->drawRoundedRect(option.rect.adjusted(1, 1, -1, -1), 6, 6);
        painter->setPen(Qt::NoPen);
        painter->setBrush(colours.of(static_cast<Environment>(index.data(EnvironmentRole).toInt())));
        if (index.data(EnvironmentRole).isValid())
            painter->drawEllipse(QPointF(option.rect.left() + 14, option.rect.center().y() + 1), 4, 4);

        QFont font = option.font;
        font.setWeight(QFont::DemiBold);
        const QString badge = index.data(BadgeRole).toString();
        const QRect area = option.rect.adjusted(index.data(EnvironmentRole).isValid() ? 26 : 10, 0, -10, 0);
        painter->setFont(font);
        painter->setPen(badge == "?" ? colours.muted : colours.stuck);
        painter->drawText(area, Qt::AlignVCenter | Qt::AlignRight, badge);
        const int room = area.width() - painter->fontMetrics().horizontalAdvance(badge) - 6;
        painter->setFont(open ? font : option.font);
        painter->setPen(colours.text);
        painter->drawText(area, Qt::AlignVCenter,
                          painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideRight, room));
        painter->restore();
    }
};

Result<qint64> sureCount(const LedgerStatus& status)
{
    return status.whyUnsure.isEmpty() ? Result<qint64>(status.total.stuck) : fail(status.whyUnsure);
}

QString nameOfUnsaved(const Definition& definition)
{
    if (!definition.name.isEmpty())
        return definition.name;
    if (!definition.table.name.isEmpty())
        return definition.table.name;
    return definition.address.database.section('/', -1);
}

} // namespace

Sidebar::Sidebar(LedgerMonitor& monitor) : m_list(new QListWidget), m_monitor(monitor)
{
    setObjectName("sidebar");
    setFixedWidth(184);
    m_list->setObjectName("ledgers");
    m_list->setAccessibleName(tr("Ledgers"));
    m_list->setItemDelegate(new EntryDelegate(m_list));
    m_list->setContextMenuPolicy(Qt::CustomContextMenu);
    m_list->viewport()->setAttribute(Qt::WA_Hover);
    QPushButton* other = newButton(tr("Open a ledger…"), "open");
    QLabel* heading = newLabel(tr("Ledgers"), Look::Muted);
    heading->setIndent(8);
    setContent(this, column({heading, Grow{m_list}, other}), {8, 16, 8, 10});
    connect(other, &QPushButton::clicked, this, &Sidebar::otherRequested);
    for (const auto signal : {&QListWidget::clicked, &QListWidget::activated})
        connect(m_list, signal, this, [this](const QModelIndex& index) { pick(index.row()); }, Qt::QueuedConnection);
    connect(m_list, &QListWidget::customContextMenuRequested, this, &Sidebar::offerMenu);
    connect(&monitor, &LedgerMonitor::changed, this, [this] {
        for (const auto& [ledger, status, readAt] : m_monitor.entries()) {
            if (status)
                m_stuck.insert(ledger.path, status->and_then(sureCount));
        }
        showCounts();
    });
}

void Sidebar::showAll()
{
    m_open = allLedgers;
    rebuild();
}

void Sidebar::showOpen(const Definition& definition)
{
    m_open = idOf(definition);
    m_unsaved.removeIf([&](const Definition& other) {
        // It may have been opened with no table, or with no schema.
        const bool isSameTable =
            QStringList{{}, definition.table.name, definition.table.text()}.contains(other.table.text());
        return idOf(other) == m_open || (other.file.isEmpty() && other.address == definition.address && isSameTable);
    });
    if (!isSavedLedger(definition.file) && m_open != idOf(builtInDemo()) && definition.address != Address())
        m_unsaved << definition;
    rebuild();
}

void Sidebar::setStuck(const Definition& definition, const Result<qint64>& stuck)
{
    m_stuck.insert(idOf(definition), stuck);
    showCounts();
}

void Sidebar::rebuild()
{
    const QList<SavedLedger> saved = savedLedgers();
    m_entries = saved;
    if (saved.size() > 1 || m_open == allLedgers)
        m_entries.prepend({allLedgers, tr("All ledgers")});
    for (const Definition& definition : m_unsaved + QList{builtInDemo()}) {
        const QString name = nameOfUnsaved(definition);
        m_entries << SavedLedger{idOf(definition), name, definition};
    }
    m_list->clear();
    for (const SavedLedger& entry : std::as_const(m_entries)) {
        auto* item = new QListWidgetItem(printable(entry.name), m_list);
        if (entry.path != allLedgers)
            item->setData(EnvironmentRole, static_cast<int>(entry.definition.value_or(Definition()).environment));
        item->setData(OpenRole, entry.path == m_open);
    }
    m_monitor.watch(saved, m_open == allLedgers ? QString() : m_open);
}

void Sidebar::showCounts()
{
    for (int row = 0; row < m_entries.size(); ++row) {
        const SavedLedger& entry = m_entries[row];
        const Result<qint64> stuck = entry.definition ? m_stuck.value(entry.path, 0) : fail(entry.definition.error());
        QString about = stuck ? QString() : stuck.error().message;
        if (stuck && m_stuck.contains(entry.path))
            about = tr("%1 stuck when last counted").arg(formatCount(*stuck));
        const QString badge = stuck ? formatCount(*stuck) : "?";
        m_list->item(row)->setData(BadgeRole, stuck == 0 ? QString() : badge);
        m_list->item(row)->setToolTip(
            asToolTip((entry.definition.value_or(Definition()).address.text() + '\n' + about).trimmed()));
    }
}

void Sidebar::pick(int row)
{
    if (row >= m_entries.size() || m_entries[row].path == m_open)
        return;
    const SavedLedger entry = m_entries[row];
    if (entry.path == allLedgers)
        emit allPicked();
    else
        emit picked(isSavedLedger(entry.path) ? resolveLedger(entry.path) : entry.definition);
}

void Sidebar::offerMenu(const QPoint& point)
{
    const SavedLedger entry = m_entries.value(m_list->indexAt(point).row());
    if (!isSavedLedger(entry.path))
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Move its ledger file to the trash"), this,
                    [this, entry] {
                        if (QFile file(entry.path); !file.moveToTrash())
                            emit failed(tr("Cannot move %1 to the trash: %2.").arg(entry.path, file.errorString()));
                        rebuild();
                    })
        ->setEnabled(entry.path != m_open);
    menu->popup(m_list->viewport()->mapToGlobal(point));
}

} // namespace ledgerdesk

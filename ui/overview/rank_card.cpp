#include "ui/overview/rank_card.h"

#include "core/base/text.h"
#include "ui/kit/caption.h"
#include "ui/kit/kit.h"
#include "ui/kit/list_model.h"
#include "ui/kit/list_view.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyleOptionViewItem>

namespace ledgerdesk {

class RankModel : public ListModel<Rank, QString> {
public:
    enum Role { ShareRole = Qt::UserRole };

    RankModel(const QStringList& headings, QObject* parent)
        : ListModel(headings, std::views::iota(1, static_cast<int>(headings.size())) | std::ranges::to<QList>(), parent)
    {
    }

    void setRanks(QList<Rank> ranks)
    {
        m_largest = 1;
        for (const Rank& rank : std::as_const(ranks))
            m_largest = std::max(m_largest, rank.figures.first().value);
        const auto before = [this](const Rank& a, const Rank& b) {
            return m_sortColumn == 0 ? a.name.compare(b.name, Qt::CaseInsensitive) < 0
                                     : a.figures[m_sortColumn - 1].value < b.figures[m_sortColumn - 1].value;
        };
        if (m_sortColumn >= 0)
            std::ranges::stable_sort(ranks, [&](const Rank& a, const Rank& b) {
                return m_order == Qt::AscendingOrder ? before(a, b) : before(b, a);
            });
        setItems(ranks);
    }

    void sort(int column, Qt::SortOrder order) override
    {
        m_sortColumn = column;
        m_order = order;
        const QList<Rank> ranks = items();
        setItems({});
        setRanks(ranks);
    }

protected:
    QString keyOf(const Rank& rank) const override { return rank.name; }

    QVariant cell(const Rank& rank, int column, int role) const override
    {
        if (column > 0) {
            const Rank::Figure& figure = rank.figures[column - 1];
            if (role == Qt::ForegroundRole && (figure.alarming || figure.value <= 0))
                return figure.alarming ? theme().stuck : theme().muted;
            return role == Qt::DisplayRole ? figure.text : QVariant();
        }
        switch (role) {
        case Qt::DisplayRole: return printable(elided(rank.name, 300));
        case Qt::ToolTipRole: return asToolTip(rank.name);
        case Qt::DecorationRole: return rank.glyph ? iconOf(*rank.glyph) : QVariant();
        case ShareRole: return rank.figures.first().value / m_largest;
        default: return {};
        }
    }

private:
    int m_sortColumn = -1;
    Qt::SortOrder m_order = Qt::DescendingOrder;
    double m_largest = 1;
};

namespace {

class BarDelegate : public ShapingDelegate {
public:
    using ShapingDelegate::ShapingDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QRectF bar = option.rect.adjusted(2, 3, 0, -4);
        bar.setWidth(bar.width() * index.data(RankModel::ShareRole).toDouble());
        painter->fillRect(bar, theme().hover);
        ShapingDelegate::paint(painter, option, index);
    }
};

} // namespace

Rank::Figure countFigure(qint64 count)
{
    return {formatCount(count), static_cast<double>(count)};
}

RankCard::RankCard(const QString& title, const QStringList& headings, const char* name)
    : m_model(new RankModel(headings, this)), m_table(new ListView(m_model, {}, name)), m_caption(newCaption())
{
    setLook(this, Look::Card);

    m_table->setAccessibleName(title);
    m_table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_table->setItemDelegateForColumn(0, new BarDelegate(this));
    m_table->viewport()->setCursor(Qt::PointingHandCursor);
    QHeaderView* header = m_table->horizontalHeader();
    header->setStretchLastSection(false);
    header->setSectionResizeMode(0, QHeaderView::Stretch);
    for (int section = 1; section < headings.size(); ++section)
        header->resizeSection(
            section, std::max(fontMetrics().horizontalAdvance(headings[section]) + 34, section == 1 ? 88 : 80));
    header->setVisible(headings.size() > 2);
    if (headings.size() == 2)
        header->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    QBoxLayout* heading = row({newLabel(title, Look::Heading), Grow{m_caption}});
    heading->setContentsMargins(6, 0, 6, 0);
    setContent(this, column({heading, Grow{m_table}}, 4), {6, 9, 6, 6});

    for (const auto signal : {&ListView::clicked, &ListView::activated})
        connect(m_table, signal, this,
                [this](const QModelIndex& index) { emit picked(m_model->items()[index.row()].runs); });
}

void RankCard::enableSorting()
{
    m_table->sortByColumn(1, Qt::DescendingOrder);
    m_table->setSortingEnabled(true);
}

void RankCard::setRanks(const QList<Rank>& ranks, const QString& ifEmpty, const QString& caption)
{
    m_model->setRanks(ranks);
    m_table->setEmptyText(ifEmpty);
    m_caption->setText(caption);
}

} // namespace ledgerdesk

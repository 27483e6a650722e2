#include "ui/kit/list_view.h"

#include "core/base/text.h"
#include "ui/kit/kit.h"
#include "ui/kit/theme.h"

#include <QAbstractItemModel>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QItemSelectionRange>
#include <QKeyEvent>
#include <QKeySequence>
#include <QMenu>
#include <QPaintEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyleOptionHeader>
#include <QStyleOptionViewItem>
#include <QStyledItemDelegate>

namespace ledgerdesk {

namespace {

/// Long keys often differ only after the part that fits, and would all look alike.
QString withoutSharedStart(const QString& text, const QModelIndex& index)
{
    qsizetype shared = 0;
    for (const int step : {-1, 1}) {
        const QString other = index.siblingAtRow(index.row() + step).data().toString();
        if (other != text)
            shared = std::max<qsizetype>(shared, std::ranges::mismatch(text, other).in1 - text.begin());
    }
    while (shared > 0 && text[shared - 1].isLetterOrNumber())
        --shared;
    constexpr qsizetype worthCutting = 10;
    return shared < worthCutting || text.front().isDigit() ? text : QChar(0x2026) + text.sliced(shared);
}

/// Qt's own header asks about every selected cell to paint each section.
class PlainHeader : public QHeaderView {
public:
    PlainHeader() : QHeaderView(Qt::Horizontal) { setSectionsClickable(true); }

protected:
    void initStyleOptionForIndex(QStyleOptionHeader* option, int section) const override
    {
        const QVariant alignment = model()->headerData(section, Qt::Horizontal, Qt::TextAlignmentRole);
        option->section = section;
        option->text = model()->headerData(section, Qt::Horizontal).toString();
        if (isSortIndicatorShown() && sortIndicatorSection() == section)
            option->text += sortIndicatorOrder() == Qt::AscendingOrder ? " ↑" : " ↓";
        option->textAlignment =
            Qt::AlignVCenter | (alignment.isValid() ? Qt::Alignment(alignment.toInt()) : Qt::AlignLeft);
    }
};

} // namespace

void ShapingDelegate::initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const
{
    QStyledItemDelegate::initStyleOption(option, index);
    option->font = shapedFor(option->text, option->font);
    constexpr int padding = 16;
    if (option->rect.isValid() && !option->text.contains(' ') && option->text.size() > 16 &&
        option->fontMetrics.horizontalAdvance(option->text) > option->rect.width() - padding)
        option->text = withoutSharedStart(option->text, index);
}

ListView::ListView(QAbstractItemModel* model, const QList<int>& columnWidths, const char* name)
{
    setObjectName(name);
    setHorizontalHeader(new PlainHeader);
    QTableView::setModel(model);
    setSelectionBehavior(SelectRows);
    setVerticalScrollMode(ScrollPerItem);
    setHorizontalScrollMode(ScrollPerPixel);
    QFont plain = font();
    plain.setStyleStrategy(QFont::PreferNoShaping); // Kerning is a third of the painting.
    setItemDelegate(new ShapingDelegate(this));
    setFont(plain);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 12);
    horizontalHeader()->setStretchLastSection(true);
    for (int section = 0; section < columnWidths.size(); ++section)
        setColumnWidth(section, columnWidths[section]);
    connect(model, &QAbstractItemModel::rowsInserted, this,
            [this](const QModelIndex&, int first, int last) { keepPlace(first, last - first + 1); });
    connect(model, &QAbstractItemModel::rowsRemoved, this,
            [this](const QModelIndex&, int first, int last) { keepPlace(first, first - last - 1); });
}

// At the very top with nothing selected, new rows are what the reader is there for.
void ListView::keepPlace(int first, int shift)
{
    QScrollBar* bar = verticalScrollBar();
    const int top = bar->value();
    if (first > top || (top == 0 && !selectionModel()->hasSelection()))
        return;
    const QSignalBlocker quiet(bar); // Scrolling asks for more rows, which must not happen in the middle of a change.
    bar->setMaximum(std::max(bar->maximum(), top + shift));
    bar->setValue(std::max(top + shift, first));
    verticalHeader()->setOffsetToSectionPosition(bar->value());
    viewport()->update();
}

int ListView::widthOfTimes()
{
    const Instant wide = std::chrono::sys_days(std::chrono::year(2044) / 4 / 24) + 10h + 44min + 44s;
    return QFontMetrics(QApplication::font()).horizontalAdvance(Zone().format(wide)) + 22;
}

void ListView::setEmptyText(const QString& text)
{
    m_emptyText = text;
    viewport()->update();
}

void ListView::sortOnClick(int section)
{
    QHeaderView* header = horizontalHeader();
    header->setSortIndicatorShown(true);
    header->setSortIndicator(section, Qt::AscendingOrder);
    // Or it would select its column too.
    disconnect(header, SIGNAL(sectionPressed(int)), this, nullptr);
    disconnect(header, SIGNAL(sectionEntered(int)), this, nullptr);
}

QList<int> ListView::selectedRows() const
{
    QList<int> rows;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            rows << row;
    }
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    return rows;
}

void ListView::selectAll()
{
    QTableView::selectAll();
    emit allSelected();
}

void ListView::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (model()->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(theme().muted);
    painter.drawText(viewport()->rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap, m_emptyText);
}

void ListView::keyPressEvent(QKeyEvent* event)
{
    event->matches(QKeySequence::Copy) ? copySelection() : QTableView::keyPressEvent(event);
}

void ListView::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("&Copy"), this, &ListView::copySelection)->setEnabled(selectionModel()->hasSelection());
    menu->addSeparator();
    menu->addActions(actions());
    menu->popup(event->globalPos());
}

void ListView::copySelection() const
{
    QList<QStringList> table(1);
    const QList<int> rows = selectedRows();
    table.resize(rows.size() + 1);
    for (int visual = 0; visual < model()->columnCount(); ++visual) {
        const int section = horizontalHeader()->logicalIndex(visual);
        if (isColumnHidden(section))
            continue;
        table.first() << model()->headerData(section, Qt::Horizontal).toString();
        for (qsizetype index = 0; index < rows.size(); ++index)
            table[index + 1] << model()->index(rows[index], section).data().toString();
    }
    if (!rows.isEmpty())
        copyTable(table);
}

} // namespace ledgerdesk

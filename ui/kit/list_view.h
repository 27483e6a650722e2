#pragma once

#include <QAbstractItemModel>
#include <QContextMenuEvent>
#include <QKeyEvent>
#include <QPaintEvent>
#include <QStyleOptionViewItem>
#include <QStyledItemDelegate>
#include <QTableView>

namespace ledgerdesk {

/// Shapes the texts that need it, in a view whose font does not. Of a key that is too long, it shows the part that
/// differs.
class ShapingDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override;
};

/// A table of whole rows that says why it is empty, and keeps its place while rows come and go above it.
class ListView : public QTableView {
    Q_OBJECT
public:
    ListView(QAbstractItemModel* model, const QList<int>& columnWidths, const char* name);

    /// Of a column of dates with their times, which depends on the locale.
    static int widthOfTimes();

    void setEmptyText(const QString& text);
    const QString& emptyText() const { return m_emptyText; }
    /// Lets a click on a heading move the sort indicator, which starts at that section. The sorting is its owner's job.
    void sortOnClick(int section);
    /// In order.
    QList<int> selectedRows() const;
    void selectAll() override;

signals:
    void allSelected();

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    /// Offers to copy, and then the view's own actions.
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void copySelection() const;
    void keepPlace(int first, int shift);

    QString m_emptyText;
};

} // namespace ledgerdesk

#pragma once

#include <QAbstractTableModel>
#include <QSet>

namespace ledgerdesk {

/// A table over a list of plain values, which takes a new list by difference, so that selections survive.
template <class Item, class Key>
class ListModel : public QAbstractTableModel {
public:
    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_items.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_headings.size());
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override
    {
        if (orientation != Qt::Horizontal || section < 0 || section >= m_headings.size())
            return {};
        if (role == Qt::DisplayRole)
            return m_headings[section];
        if (role == Qt::TextAlignmentRole)
            return alignment(section);
        return QVariant();
    }

    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override
    {
        if (!index.isValid())
            return {};
        return role == Qt::TextAlignmentRole ? alignment(index.column())
                                             : cell(m_items[index.row()], index.column(), role);
    }

    const QList<Item>& items() const { return m_items; }

    /// Items that are in both lists must be in the same order in both.
    void setItems(const QList<Item>& items)
    {
        QList<Key> keys;
        for (const Item& item : items)
            keys << keyOf(item);
        const QSet<Key> wanted(keys.begin(), keys.end());
        for (int last = rowCount() - 1; last >= 0; --last) {
            int first = last + 1;
            while (first > 0 && !wanted.contains(m_keys[first - 1]))
                --first;
            if (first <= last) {
                remove(first, last);
                last = first;
            }
        }
        for (int first = 0; first < items.size(); ++first) {
            int end = first;
            while (end < items.size() && (first >= rowCount() || keys[end] != m_keys[first]))
                ++end;
            if (end == first)
                continue;
            beginInsertRows({}, first, end - 1);
            const bool endsBoth = first == rowCount() && end == items.size(); // Then no item need be copied.
            m_items = endsBoth ? items : items.first(end) + m_items.sliced(first);
            m_keys = endsBoth ? keys : keys.first(end) + m_keys.sliced(first);
            endInsertRows();
            first = end;
        }
        if (rowCount() > items.size()) // Only if the order did change after all.
            remove(static_cast<int>(items.size()), rowCount() - 1);
        m_items = items;
        refresh();
    }

    /// For when what the cells say has changed, though the items have not.
    void refresh()
    {
        if (rowCount() > 0)
            emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }

protected:
    ListModel(QStringList headings, QList<int> rightAligned, QObject* parent)
        : QAbstractTableModel(parent), m_headings(std::move(headings)), m_rightAligned(std::move(rightAligned))
    {
    }

    void addColumn(const QString& heading)
    {
        beginInsertColumns({}, columnCount(), columnCount());
        m_headings << heading;
        endInsertColumns();
    }

    virtual Key keyOf(const Item& item) const = 0;
    virtual QVariant cell(const Item& item, int column, int role) const = 0;

private:
    void remove(int first, int last)
    {
        beginRemoveRows({}, first, last);
        if (last - first + 1 == rowCount())
            m_items = {};
        else
            m_items.remove(first, last - first + 1);
        m_keys.remove(first, last - first + 1);
        endRemoveRows();
    }

    QVariant alignment(int column) const
    {
        return static_cast<int>(Qt::AlignVCenter | (m_rightAligned.contains(column) ? Qt::AlignRight : Qt::AlignLeft));
    }

    QStringList m_headings;
    QList<int> m_rightAligned;
    QList<Item> m_items;
    QList<Key> m_keys;
};

} // namespace ledgerdesk

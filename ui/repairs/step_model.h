#pragma once

#include "core/model/plan.h"
#include "ui/kit/glyph.h"

#include <QAbstractItemModel>

namespace ledgerdesk {

/// A plan's runs in groups: by verdict before it is applied, and by outcome after.
class StepModel : public QAbstractItemModel {
public:
    using QAbstractItemModel::QAbstractItemModel;
    ~StepModel() override;

    void show(const Plan& plan, const std::optional<RepairResult>& report = {});

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    // A tree view lays out every row that it is given, so a large group is handed over as it is scrolled.
    bool canFetchMore(const QModelIndex& parent) const override;
    void fetchMore(const QModelIndex& parent) override;

    /// Null for a group.
    const Step* stepAt(const QModelIndex& index) const;
    /// Every run and what is said of it, as a table for the clipboard.
    QString asText() const;

private:
    struct Group {
        QString title;
        QString why;
        Glyph glyph = Glyph::Done;
        QList<qsizetype> steps;
        int shown = 0;
    };
    const Group* groupAt(const QModelIndex& index) const;

    Plan m_plan;
    QList<Group> m_groups;
    bool m_applied = false;
    bool m_changing = false; ///< A listener may ask for more in the middle of a change.
};

} // namespace ledgerdesk

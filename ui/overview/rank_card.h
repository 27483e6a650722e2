#pragma once

#include "ui/kit/glyph.h"
#include "ui/kit/theme.h"

#include <QFrame>

class QLabel;

namespace ledgerdesk {

class ListView;
class RankModel;

/// A line of a ranking, which stands for some runs.
struct Rank {
    struct Figure {
        QString text;
        double value = 0; ///< To sort by.
        bool alarming = false;
    };

    QString name;
    QList<Figure> figures;
    Filter runs;
    std::optional<Glyph> glyph;
};

Rank::Figure countFigure(qint64 count);

/// A titled list of names with figures, of which the first is also drawn as a bar. Picking a line asks for its runs.
class RankCard : public QFrame {
    Q_OBJECT

public:
    RankCard(const QString& title, const QStringList& headings, const char* name);

    /// Lets a click on a heading sort by it.
    void enableSorting();
    void setRanks(const QList<Rank>& ranks, const QString& ifEmpty, const QString& caption = {});

signals:
    void picked(const ledgerdesk::Filter& runs);

private:
    RankModel* m_model;
    ListView* m_table;
    QLabel* m_caption;
};

} // namespace ledgerdesk

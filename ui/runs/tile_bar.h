#pragma once

#include "core/service/session.h"

#include <QWidget>

namespace ledgerdesk {

class Tile;

/// The headline figures. Each state's tile filters by that state.
class TileBar : public QWidget {
    Q_OBJECT
public:
    explicit TileBar(Session& session);

signals:
    void duplicatesClicked();

private:
    Tile* addFilterTile(const QString& title, const QString& name, std::optional<State> state);
    void showFilter();
    void showView();

    Session& m_session;
    Tile* m_stuck;
    QMap<State, Tile*> m_states;
    Tile* m_duplicates;
};

} // namespace ledgerdesk

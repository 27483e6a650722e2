#pragma once

#include "core/service/session.h"

#include <QComboBox>

namespace ledgerdesk {

/// The time range: all time, the last so long (which moves on by itself), or any two times.
class RangeBox : public QComboBox {
    Q_OBJECT
public:
    explicit RangeBox(Session& session);

private:
    void pick(int index);

    void askForRange();
    void showFilter();

    Session& m_session;
};

} // namespace ledgerdesk

#pragma once

#include "core/session/session.h"

#include <QComboBox>

namespace ledgerdesk {

/// The time range: all time, the last so long (which moves on by itself), or any two times.
class RangeBox : public QComboBox {
    Q_OBJECT
public:
    explicit RangeBox(Session& session);

private:
    void pick(int index);
    void setRange(std::optional<Instant> since, std::optional<Instant> until);
    void askForRange();
    void showFilter();

    Session& m_session;
    std::optional<Duration> m_span;
    bool m_setting = false;
    std::optional<Instant> m_since; ///< As the span last set it.
};

} // namespace ledgerdesk

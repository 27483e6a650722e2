#pragma once

#include "core/base/time.h"

#include <QElapsedTimer>

namespace ledgerdesk {

/// Spaces out work that is repeated, so that it takes no more than its share of the database's time.
class Pace {
public:
    Pace(double share, Duration shortestRest) : m_share(share), m_shortestRest(shortestRest) {}

    void begin() { m_timer.start(); }
    void end()
    {
        m_rest =
            std::max(m_shortestRest, Duration(static_cast<qint64>(static_cast<double>(m_timer.restart()) / m_share)));
    }
    bool isDue(int slowdown) const { return !m_timer.isValid() || Duration(m_timer.elapsed()) >= m_rest * slowdown; }

private:
    double m_share;
    Duration m_shortestRest;
    Duration m_rest{};
    QElapsedTimer m_timer;
};

} // namespace ledgerdesk

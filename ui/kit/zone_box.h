#pragma once

#include "core/base/zone.h"

#include <QComboBox>

namespace ledgerdesk {

/// Picks a time zone from the list, or by typing part of its name.
class ZoneBox : public QComboBox {
    Q_OBJECT
public:
    ZoneBox(const QString& accessibleName, const char* name);

    void setZone(const std::optional<Zone>& zone);
    const std::optional<Zone>& zone() const { return m_zone; }

signals:
    void picked();

protected:
    void focusInEvent(QFocusEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void take();

    std::optional<Zone> m_zone;
};

} // namespace ledgerdesk

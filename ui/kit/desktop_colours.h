#pragma once

#include <QObject>

#include <optional>

class QDBusVariant;

namespace ledgerdesk {

/// Whether the desktop is dark: as its settings portal says, or else by its palette.
class DesktopColours : public QObject {
    Q_OBJECT

public:
    DesktopColours();

    bool areDark() const { return m_prefersDark.value_or(m_paletteIsDark); }

signals:
    void changed();

private slots:
    void onSetting(const QString& group, const QString& name, const QDBusVariant& value);

private:
    bool m_paletteIsDark;
    std::optional<bool> m_prefersDark;
};

} // namespace ledgerdesk

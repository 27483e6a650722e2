#pragma once

#include <QHash>
#include <QSet>
#include <QStringList>

namespace ledgerdesk {

/// Which keys some texts name. A text names a key whole, or else by its last part, which several keys may share.
class NamedKeys {
public:
    explicit NamedKeys(const QStringList& texts);

    /// Notes a key that exists. Meet them all before asking.
    void meet(const QString& key, const QString& bareKey);

    /// Whether some text could mean this key.
    bool mayName(const QString& key, const QString& bareKey) const
    {
        return m_texts.contains(key) || m_texts.contains(bareKey);
    }
    /// Whether some text can mean no other.
    bool namesAlone(const QString& key, const QString& bareKey) const;

private:
    QSet<QString> m_texts;
    QSet<QString> m_wholeKeys;            ///< The texts that are some key, whole.
    QHash<QString, QString> m_firstOwner; ///< For a last part, the first key that has it.
    QSet<QString> m_shared;
};

} // namespace ledgerdesk

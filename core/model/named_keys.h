#pragma once

#include "core/base/lists.h"
#include "core/model/cell.h"

#include <QSet>

namespace ledgerdesk {

/// Which keys some texts name. A text names a key whole, or else by its last part. Several keys may share that, and
/// even the whole, if their parts hold the separator.
class NamedKeys {
public:
    explicit NamedKeys(const QStringList& texts) : m_texts(setOf(texts)) {}

    /// Notes a key that exists. Meet them all before asking.
    void meet(const Row& key);
    /// Whether some text could mean this key.
    bool mayName(const QString& key, const QString& bareKey) const
    {
        return m_texts.contains(key) || m_texts.contains(bareKey);
    }
    /// Whether some text can mean no other.
    bool namesAlone(const Row& key) const;

private:
    QSet<QString> m_texts;
    QHash<QString, QSet<Row>> m_byWhole;
    QHash<QString, QSet<Row>> m_byLastPart;
};

} // namespace ledgerdesk

#include "core/model/named_keys.h"

#include "core/base/lists.h"

namespace ledgerdesk {

NamedKeys::NamedKeys(const QStringList& texts) : m_texts(setOf(texts)) {}

void NamedKeys::meet(const QString& key, const QString& bareKey)
{
    if (key == bareKey)
        return;
    if (m_texts.contains(key))
        m_wholeKeys << key;
    if (!m_texts.contains(bareKey))
        return;
    if (m_firstOwner.value(bareKey, key) != key)
        m_shared << bareKey;
    m_firstOwner.insert(bareKey, key);
}

bool NamedKeys::namesAlone(const QString& key, const QString& bareKey) const
{
    return m_texts.contains(key) ||
           (m_texts.contains(bareKey) && !m_shared.contains(bareKey) && !m_wholeKeys.contains(bareKey));
}

} // namespace ledgerdesk

#include "core/model/named_keys.h"

#include "core/model/run.h"

namespace ledgerdesk {

void NamedKeys::meet(const Row& key)
{
    if (key.size() == 1)
        return;
    if (const QString whole = joinKey(key); m_texts.contains(whole))
        m_byWhole[whole] << key;
    if (m_texts.contains(key.last().text))
        m_byLastPart[key.last().text] << key;
}

bool NamedKeys::namesAlone(const Row& key) const
{
    const QString whole = joinKey(key);
    const QString& last = key.last().text;
    return (m_texts.contains(whole) && m_byWhole.value(whole).size() <= 1) ||
           (m_texts.contains(last) && m_byLastPart.value(last).size() <= 1 && !m_byWhole.contains(last));
}

} // namespace ledgerdesk

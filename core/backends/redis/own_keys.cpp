#include "core/backends/redis/own_keys.h"

#include "core/base/glob.h"
#include "core/base/lists.h"
#include "core/model/vocabulary.h"

namespace ledgerdesk {

namespace {

bool isLockKey(const QByteArray& key)
{
    const QByteArray lower = key.toLower();
    return (lower.contains("lock") || lower.contains("mutex") || lower.contains("lease")) &&
           !key.startsWith("cache:") && suggests(QString::fromUtf8(key), Sense::LockKey);
}

} // namespace

std::function<bool(const QByteArray&)> ownKeysOf(const Definition& definition)
{
    return [ledgers = listOf(definition.exceptKeys, globExpression),
            namesLocks = suggests(definition.table.name, Sense::LockKey),
            holds = definition.holds](const QByteArray& key) {
        const bool isHelper = key.endsWith(":lock");
        if (key.startsWith("ledgerdesk:"))
            return false;
        if (holds == Holds::Runs)
            return namesLocks || !isHelper;
        const auto has = [name = QString::fromUtf8(key)](const QRegularExpression& ledger) {
            return ledger.match(name).hasMatch();
        };
        return (isHelper || std::ranges::none_of(ledgers, has)) &&
               (isHelper || isLockKey(key)) == (holds == Holds::Locks);
    };
}

} // namespace ledgerdesk

#include "core/model/definition.h"

#include "core/base/names.h"
#include "core/base/text.h"

namespace ledgerdesk {

Answers Answers::over(const Answers& others) const
{
    return {releaseBy.or_else([&] { return others.releaseBy; }), storedZone.or_else([&] { return others.storedZone; }),
            stuckAfter.or_else([&] { return others.stuckAfter; })};
}

void Definition::checkGivenAgainst(const Answers& recorded, const QString& source)
{
    const auto note = [&](const QString& option, const QString& own, const QString& other) {
        if (own != other)
            contradiction = tr("%1 %2 contradicts %3, which says %4. Leave the option out, or correct the mapping.")
                                .arg(option, own, source, other);
    };
    if (given.releaseBy && recorded.releaseBy)
        note("--release-by", nameOf(*given.releaseBy), nameOf(*recorded.releaseBy));
    if (given.storedZone && recorded.storedZone)
        note("--stored-zone", given.storedZone->name(), recorded.storedZone->name());
}

void Definition::shareTunnel()
{
    if (!integrations.n8n)
        return;
    Address& n8n = integrations.n8n->address;
    if (n8n.ssh.isEmpty() && !n8n.isFile() && (n8n.engine != Engine::N8nApi || !n8n.tls))
        n8n.ssh = address.ssh;
}

} // namespace ledgerdesk

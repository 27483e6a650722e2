#include "core/service/n8n_link.h"

#include "core/base/text.h"
#include "core/connect/parse_address.h"
#include "core/n8n/open_n8n.h"
#include "core/service/passwords.h"

namespace ledgerdesk {

Result<Definition> withN8n(Definition definition, const TypedLink& typed)
{
    std::optional<N8nLink>& link = definition.integrations.n8n;
    if (!typed.database.isEmpty()) {
        link = link.value_or(N8nLink());
        link->address = TRY(parseAddress(typed.database));
    }
    definition.shareTunnel();
    if (typed.table.isEmpty() && typed.editor.isEmpty())
        return definition;
    if (!link)
        return fail(Error::Kind::Usage, tr("Say where n8n is, too."));
    if (!typed.table.isEmpty())
        link->table = typed.table;
    if (!typed.editor.isEmpty()) {
        TRY(checkLinkTemplate(typed.editor));
        link->editor = typed.editor;
    }
    return definition;
}

Result<> tryN8n(const N8nLink& link, const std::stop_token& stop)
{
    return openN8n(link, stop)->connect();
}

Address* n8nWithoutPassword(Definition& definition)
{
    std::optional<N8nLink>& link = definition.integrations.n8n;
    return link && !link->address.isFile() && link->address.password.isEmpty() ? &link->address : nullptr;
}

void recallN8nPassword(Definition& definition, const std::stop_token& stop)
{
    Address* n8n = n8nWithoutPassword(definition);
    if (n8n && (n8n->engine != Engine::N8nApi || qEnvironmentVariableIsEmpty("N8N_API_KEY")))
        n8n->password = savedPassword(n8n->text(), stop);
}

} // namespace ledgerdesk

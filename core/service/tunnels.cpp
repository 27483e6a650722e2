#include "core/service/tunnels.h"

#include "core/connect/ssh_questions.h"
#include "core/connect/tunnel.h"

namespace ledgerdesk {

Result<> openTunnels(const Definition& definition, const AnswerSsh& answer, const std::stop_token& stop)
{
    if (!definition.address.ssh.isEmpty())
        TRY(logInOverSsh(definition.address.ssh, answer, stop));
    if (const QString via = definition.integrations.n8n.value_or(N8nLink()).address.ssh; !via.isEmpty())
        (void)logInOverSsh(via, answer, stop);
    return {};
}

std::optional<int> runForSsh(int argc, char** argv)
{
    return relaySshQuestion(argc, argv);
}

} // namespace ledgerdesk

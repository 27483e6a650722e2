#pragma once

#include "core/base/result.h"
#include "core/model/definition.h"
#include "core/model/ssh_question.h"

#include <stop_token>

namespace ledgerdesk {

/// Logs in wherever the ledger and its n8n are reached through, while there is someone to answer ssh. A tunnel that is
/// only n8n's may fail, as n8n itself may.
Result<> openTunnels(const Definition& definition, const AnswerSsh& answer, const std::stop_token& stop = {});

/// To be called first in main(). If ssh started this run only to ask a question, it gives the exit status.
std::optional<int> runForSsh(int argc, char** argv);

} // namespace ledgerdesk

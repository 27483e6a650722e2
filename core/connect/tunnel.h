#pragma once

#include "core/base/result.h"
#include "core/model/ssh_question.h"

#include <stop_token>

// Tunnels through the user's own ssh: one login for each host, shared by all threads, until the program ends.

namespace ledgerdesk {

/// Logs in to `via`, unless that is done. Only here can ssh's questions be answered.
Result<> logInOverSsh(const QString& via, const AnswerSsh& answer, const std::stop_token& stop = {});

/// The port of 127.0.0.1 that leads to that server, as `via` reaches it. It logs in again if it must, but asks nothing.
Result<int> tunnelTo(const QString& via, const QString& host, int port, const std::stop_token& stop = {});

/// For a connection through the tunnel that has failed: the error, with whatever ssh says of it.
Error withTunnelTrouble(Error error, const QString& via);

} // namespace ledgerdesk

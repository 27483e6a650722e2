#pragma once

#include <QString>

#include <functional>
#include <optional>

namespace ledgerdesk {

/// What ssh asks while it logs in: whether to trust a host's key, or for a passphrase, a password or a code.
struct SshQuestion {
    QString text;

    bool isYesOrNo() const { return text.contains("(yes/no"); }
};

/// Gives nothing if the operator will not answer.
using AnswerSsh = std::function<std::optional<QString>(const SshQuestion&)>;

} // namespace ledgerdesk

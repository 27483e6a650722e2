#pragma once

#include "core/base/result.h"

#include <QStringList>

namespace ledgerdesk {

/// The last arguments of ssh for [USER@]HOST[:PORT]. It refuses all but plain names, since ssh would take a dash for an
/// option, and hands names to a shell in the user's ProxyCommand.
Result<QStringList> sshArgumentsFor(const QString& destination);

/// A server's host as ssh's -L takes it, under the same rule.
Result<QString> forwardedHost(const QString& host);

} // namespace ledgerdesk

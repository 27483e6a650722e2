#pragma once

#include "core/base/result.h"
#include "core/model/address.h"

namespace ledgerdesk {

/// Reads a URL as providers and .env files give it, or else a path, which is taken relative to `folder`.
/// No error repeats any part of the URL that could be a password.
Result<Address> parseAddress(const QString& text, const QString& folder = {});

/// The same server, as it is reached from [USER@]HOST.
Result<Address> throughSsh(Address address, const QString& via);

} // namespace ledgerdesk

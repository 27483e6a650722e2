#pragma once

#include "core/backends/sql/engine/link.h"

#include <QMap>

#include <memory>

namespace ledgerdesk {

/// libpq's keywords and their values. What is left out, it takes from its environment, service file and password file.
using PostgresSettings = QMap<QString, QString>;

/// Through libpq itself. Qt's driver takes five more round trips to connect, and leaves settings on a pooler's
/// sessions.
std::shared_ptr<Link> newPostgresLink(const Address& address, const PostgresSettings& settings);

/// The settings as libpq fills them in, with any password from its file. It connects to nothing.
PostgresSettings resolved(PostgresSettings settings);

} // namespace ledgerdesk

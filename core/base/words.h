#pragma once

#include <QStringList>

namespace ledgerdesk {

/// The lower-case words of a name in any style: "APIKeyId", "api_key_id" and "api-key id" all give api, key, id.
QStringList wordsOf(QStringView name);

} // namespace ledgerdesk

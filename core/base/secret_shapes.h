#pragma once

#include <QString>

namespace ledgerdesk {

/// Masks what is a secret under any name: providers' keys, JWTs, private keys, chat webhooks and card numbers. `name`
/// is what the text as a whole goes by.
QString maskShapes(QString text, QStringView name);

/// If this is false, maskShapes() changes nothing.
bool mayHaveSecretShape(QStringView text);

/// What stands in for a secret.
QString secretMask();

} // namespace ledgerdesk

#pragma once

#include <QStringList>

namespace ledgerdesk {

enum class Secrets { Masked, Revealed };

/// Whether a column or JSON member of this name holds a password, token, API key, card number or the like.
bool namesSecret(QStringView name);

/// The same for the key of a stored entry, any part of which may name it: "cache:crm:access_token:42".
bool keyNamesSecret(const QString& key);

/// The text with its secrets masked: values under secret names, at any depth of JSON (JSON inside strings too) or in
/// prose, and whatever has the shape of one. Everything else stays as it is, to the character. `name` is its column's.
QString maskSecrets(const QString& text, QStringView name = {});

/// Masks those that are not part of one of the keys.
QString maskEmailAddresses(const QString& text, const QStringList& keys = {});

/// A quick test that spares nearly every value the masking. If it is false, maskSecrets() changes nothing.
bool mayHoldSecret(QStringView text);

} // namespace ledgerdesk

#pragma once

#include <QString>

namespace ledgerdesk {

/// What the name of a column, member or parameter says of its value.
enum class NameKind : quint8 {
    Plain,
    Secret,
    Identifier, ///< Such as an order's number, which stays readable even if it looks like a card's.
    Card,       ///< Whose members of the next kind are secret.
    Number,
    PairName, ///< As in {"name": "Authorization", "value": "..."}, which is how n8n writes headers.
    PairValue,
};

NameKind kindOfName(QStringView name);

/// Whether two words that follow each other in a sentence name a secret only together: "API key".
bool isSecretPhrase(QStringView first, QStringView second);

} // namespace ledgerdesk

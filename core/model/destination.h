#pragma once

#include "core/base/result.h"
#include "core/base/time.h"
#include "core/model/address.h"

#include <array>

namespace ledgerdesk {

enum class Signing { None, Stripe, Standard, HmacSha256 };
constexpr auto names(Signing)
{
    return std::array{"none", "stripe", "standard", "hmac-sha256"};
}

/// The worker that a demo ledger has built in, in place of a URL.
inline constexpr QLatin1StringView demoWorker("demo:worker");

/// A worker's endpoint, and how a payload is sent to it.
struct Destination {
    QString url;
    QString body; ///< The path of the payload in a run.
    Signing signing = Signing::None;
    QString signatureHeader; ///< For a plain HMAC, in place of GitHub's.
    QString keyHeader;
    double rate = 5;         ///< A second, at most.
    Duration patience = 30s; ///< For an answer, and for the trial run to be claimed.
    QString secret;          ///< Never written anywhere but the keychain.

    /// Without its query, which may hold a token.
    QString shownUrl() const;
    /// Whether its URL holds nothing that could be a token.
    bool mayBeWrittenDown() const;
    bool operator==(const Destination&) const = default;
};

/// Refuses what is no URL to post to, and plain HTTP that would leave this computer by any way but a tunnel.
Result<> checkWebAddress(const QString& text, bool hasTunnel);

/// The same for its URL, and anything else that could not be sent. The secret is not looked at.
Result<> checkDestination(const Destination& destination, const Address& ledger);

} // namespace ledgerdesk

#pragma once

#include "core/base/result.h"
#include "core/model/address.h"

#include <optional>

namespace ledgerdesk {

/// Gathers what the options of a URL ask of TLS, under any client library's names. None can weaken another.
class TlsOptions {
public:
    /// `option` is the name without its case, hyphens and underscores.
    static bool isOne(const QString& option);

    Result<> read(const QString& name, const QString& option, const QString& value);

    /// Writes the strongest demand into the address, as its engine spells it.
    Result<> applyTo(Address& address) const;

    /// From the weakest to the strongest.
    enum class Mode { Disable, Allow, Prefer, Require, VerifyCa, VerifyFull };

private:
    std::optional<Mode> m_weakest;
    std::optional<Mode> m_strongest;
};

} // namespace ledgerdesk

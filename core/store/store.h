#pragma once

#include "core/store/changer.h"
#include "core/store/surveyor.h"

namespace ledgerdesk {

/// All that a backend offers of one ledger. A function takes the narrowest of its interfaces that will do.
class Store : public Surveyor, public Changer {
public:
    Store(Ledger ledger, Opener opener)
        : m_ledger(std::move(ledger)), m_opener(std::move(opener)), m_holders(m_opener.makeHolders(m_ledger))
    {
    }

    const Ledger& ledger() const final { return m_ledger; }
    void useThresholds(const Thresholds& thresholds) final { m_ledger.thresholds = thresholds; }
    const Opener& opener() const final { return m_opener; }

    /// Once a stop is requested the running read is interrupted, and later ones fail at once. A batch is never
    /// interrupted: it is short, and ends by itself.
    virtual void setStop(std::stop_token stop) { m_opener.stop = std::move(stop); }

protected:
    Ledger m_ledger;
    Opener m_opener;
    std::unique_ptr<Holders> m_holders;
};

inline std::unique_ptr<Store> openStore(const Ledger& ledger, const Opener& opener)
{
    return opener.makeStore(ledger, opener);
}

} // namespace ledgerdesk

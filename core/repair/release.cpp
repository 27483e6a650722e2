#include "core/base/text.h"
#include "core/repair/operations.h"

namespace ledgerdesk {

namespace {

class Release : public Operation {
public:
    using Operation::Operation;

    Result<Change> change() const override
    {
        const std::optional<Rewrite> rewrite = rewriteFor(method());
        return rewrite ? rewriting(*rewrite) : DeleteRow();
    }

    QStringList whatHappensNext() const override
    {
        if (m_ledger.definition.holds == Holds::Locks)
            return {tr(
                "The next worker to ask will get the lock. If its holder is still at work, the two will run at once.")};
        return {method() == ReleaseBy::Queued
                    ? tr("A worker will pick these runs up again by itself.")
                    : tr("The next delivery of these keys will run; ledgerdesk does not resend them.")};
    }

    bool hasEffect(const Run& after, Instant now) const override
    {
        switch (method()) {
        case ReleaseBy::Failed: return after.state == State::Failed;
        case ReleaseBy::Queued: return after.state == State::Queued;
        case ReleaseBy::Expire: return after.state != State::Done && after.signs.leaseEnd <= now;
        default: return after.state != State::Done;
        }
    }

private:
    ReleaseBy method() const { return m_ledger.definition.answers.releaseBy.value_or(ReleaseBy::Delete); }
};

} // namespace

std::unique_ptr<Operation> makeRelease(const Ledger& ledger)
{
    return std::make_unique<Release>(Action::Release, ledger);
}

} // namespace ledgerdesk

#include "core/base/text.h"
#include "core/repair/operations.h"

namespace ledgerdesk {

namespace {

/// Edits an entry. Its step has the new value.
class Set : public Operation {
public:
    using Operation::Operation;

    Result<Change> change() const override { return UpdateRow(); }

    QStringList whatHappensNext() const override
    {
        return {tr("An execution that has already read the old value may still write over the new one.")};
    }
};

} // namespace

std::unique_ptr<Operation> makeSet(const Ledger& ledger)
{
    return std::make_unique<Set>(Action::Set, ledger);
}

} // namespace ledgerdesk

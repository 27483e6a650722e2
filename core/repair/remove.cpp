#include "core/repair/operations.h"

namespace ledgerdesk {

namespace {

/// Removes entries.
class Remove : public Operation {
public:
    using Operation::Operation;

    Result<Change> change() const override { return DeleteRow(); }
};

} // namespace

std::unique_ptr<Operation> makeRemove(const Ledger& ledger)
{
    return std::make_unique<Remove>(Action::Remove, ledger);
}

} // namespace ledgerdesk

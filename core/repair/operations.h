#pragma once

#include "core/repair/operation.h"

#include <memory>

namespace ledgerdesk {

// Each kind of repair, from a file of its own. The ledger must outlive it.
std::unique_ptr<Operation> makeRelease(const Ledger& ledger);
std::unique_ptr<Operation> makeMarkDone(const Ledger& ledger);
std::unique_ptr<Operation> makeMarkFailed(const Ledger& ledger);
std::unique_ptr<Operation> makeUndo(const Ledger& ledger);
std::unique_ptr<Operation> makeImport(const Ledger& ledger);
std::unique_ptr<Operation> makeSet(const Ledger& ledger);
std::unique_ptr<Operation> makeRemove(const Ledger& ledger);

Result<std::unique_ptr<Operation>> operationFor(Action action, const Ledger& ledger);

} // namespace ledgerdesk

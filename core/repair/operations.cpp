#include "core/repair/operations.h"

#include "core/base/text.h"

namespace ledgerdesk {

Result<std::unique_ptr<Operation>> operationFor(Action action, const Ledger& ledger)
{
    switch (action) {
    case Action::Release: return makeRelease(ledger);
    case Action::MarkDone: return makeMarkDone(ledger);
    case Action::MarkFailed: return makeMarkFailed(ledger);
    case Action::Undo: return makeUndo(ledger);
    case Action::Import: return makeImport(ledger);
    case Action::Set: return makeSet(ledger);
    case Action::Remove: return makeRemove(ledger);
    default: return fail(Error::Kind::Usage, tr("\"%1\" is not a repair of rows.").arg(labelOf(action)));
    }
}

} // namespace ledgerdesk

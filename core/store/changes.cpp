#include "core/store/changes.h"

#include "core/store/images.h"

namespace ledgerdesk {

QList<Assignment> assignmentsOf(const Ledger& ledger, const RepairHeader& header)
{
    return ledger.mapping.rewrites.value(*rewriteFor(header.action, header.releaseBy.value_or(ReleaseBy::Delete)));
}

AuditEntry auditEntryOf(const Ledger& ledger, const RepairHeader& header, const Edit& edit, const Run* before,
                        const Run* after, Instant now)
{
    const auto image = [&](const Run* run) { return run ? std::optional(imageOf(ledger, run->row)) : std::nullopt; };
    const Run& run = before ? *before : *after;
    return {header,        edit.number,  edit.undoesNumber, now,         run.key(),
            run.bareKey(), run.workflow, image(before),     image(after)};
}

} // namespace ledgerdesk

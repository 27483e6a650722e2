#include "core/store/changes.h"

#include "core/base/text.h"
#include "core/store/images.h"

namespace ledgerdesk {

Purpose Batch::purpose() const
{
    if (deletes)
        return Purpose::Delete;
    return header.action == Action::Undo ? Purpose::Restore : Purpose::Rewrite;
}

AuditQuery Batch::historyQuery() const
{
    return {.keys = textsOf(targets, [](const RunRef& run) { return run.keyCells.last().text; }), .withImages = false};
}

QString whyCutShort(const Ledger& ledger, const Run& run)
{
    const auto cut = std::ranges::find_if(run.row, &Cell::isCut);
    if (cut == run.row.end())
        return {};
    return tr("Its column \"%1\" is too long for the audit to keep a copy: the limit is %2 characters (half as many "
              "bytes), or what the server can send. Shorten it first.")
        .arg(ledger.table.columns[cut - run.row.begin()].name, formatCount(longestValue));
}

QList<Assignment> assignmentsOf(const Ledger& ledger, const RepairHeader& header)
{
    return ledger.mapping.rewrites.value(*rewriteFor(header.action, header.releaseBy.value_or(ReleaseBy::Delete)));
}

AuditEntry auditEntryOf(const Ledger& ledger, const RepairHeader& header, const Edit& edit, const Run* before,
                        const Run* after, Instant now)
{
    const auto image = [&](const Run* run) { return run ? std::optional(imageOf(ledger, run->row)) : std::nullopt; };
    const Run& run = before ? *before : *after;
    RepairHeader own = header;
    own.threshold = edit.threshold.value_or(header.threshold);
    return {own,           edit.number,  edit.undoesNumber, now,         run.key(),
            run.bareKey(), run.workflow, image(before),     image(after)};
}

} // namespace ledgerdesk

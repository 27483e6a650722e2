#include "core/model/ledger_status.h"

namespace ledgerdesk {

Trouble troubleOf(const std::optional<Result<LedgerStatus>>& status)
{
    if (!status)
        return Trouble::NotReadYet;
    if (!*status)
        return Trouble::Unreadable;
    const LedgerStatus& read = **status;
    if (read.total.stuck > 0)
        return Trouble::Stuck;
    if (read.overdue > 0)
        return Trouble::Overdue;
    if (!read.whyUnsure.isEmpty())
        return Trouble::Unsure;
    return read.owed.runs > 0 ? Trouble::Owed : Trouble::None;
}

bool isWorse(const std::optional<Result<LedgerStatus>>& one, const std::optional<Result<LedgerStatus>>& other)
{
    const auto rank = [](const std::optional<Result<LedgerStatus>>& status) {
        const LedgerStatus read = status && *status ? **status : LedgerStatus();
        return std::tuple{troubleOf(status), -read.total.stuck, -read.owed.runs};
    };
    return rank(one) < rank(other);
}

} // namespace ledgerdesk

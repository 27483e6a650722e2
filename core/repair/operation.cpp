#include "core/repair/operation.h"

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/rules/rules.h"

#include <ranges>

namespace ledgerdesk {

QList<Decision> Operation::decide(const Plan& plan, const QList<Step>& steps, const LockedRows& rows) const
{
    RuleContext context = contextOf(m_ledger, rows.now);
    context.thresholds = plan.thresholds;
    QList<Decision> decisions;
    for (const auto& [step, current] : std::views::zip(steps, rows.runs))
        decisions << Decision{judgeAgain(m_ledger, step, current, m_versions, context), step.change};
    return decisions;
}

Result<Change> Operation::rewriting(Rewrite rewrite) const
{
    const QList<Assignment> assignments = m_ledger.mapping.rewrites.value(rewrite);
    if (assignments.isEmpty())
        return fail(Error::Kind::Refused,
                    tr("The mapping does not say what to write for \"%1\", and this table offers nothing obvious. "
                       "Set it in the mapping, or under [set.%1] in a ledger file.")
                        .arg(nameOf(rewrite)));
    return UpdateRow{assignments};
}

} // namespace ledgerdesk

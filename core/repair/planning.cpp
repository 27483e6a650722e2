#include "core/repair/planning.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/model/path.h"
#include "core/model/rules/rules.h"

#include <ranges>

namespace ledgerdesk {

namespace {

/// With its values masked, and long ones shortened.
Change masked(const Ledger& ledger, const Step& step, Change change)
{
    const auto shown = [&](const QString& column, const Cell& cell) {
        constexpr qsizetype longest = 2000;
        const QString text = elided(
            ledger.shown(step.run.keyCells.last().text, column, cell.start(longest * 10), Secrets::Masked), longest);
        return text == (cell.kind == Cell::Kind::Bytes ? "\\x" + cell.text : cell.text) ? cell : Cell::ofText(text);
    };
    const auto mask = [&](auto& own) {
        if constexpr (requires { own.assignments; }) {
            for (Assignment& assignment : own.assignments)
                assignment.value = shown(assignment.column, Cell::ofText(assignment.value)).text;
        } else if constexpr (requires { own.row; }) {
            for (const QString& column : own.row.keys()) {
                // What stays as it is must still look so once it is masked, and what changes must not.
                const bool stays = own.replaces.contains(column) && own.replaces[column] == own.row[column];
                own.row[column] = shown(column, own.row[column]);
                if (stays)
                    own.replaces[column] = own.row[column];
            }
        }
    };
    if (!isJudged(step.action)) // What the mapping writes is no secret.
        std::visit(mask, change);
    return change;
}

} // namespace

Result<Plan> beginPlan(Changer& store, const Operation& operation)
{
    const Ledger& ledger = store.ledger();
    TRY(checkAnswers(ledger, operation.action()));
    TRY(operation.change());
    if (ledger.definition.holds == Holds::Runs)
        TRY(checkAmount(ledger));
    const Instant now = TRY(store.recentClock());
    return Plan{.actions = {operation.action()},
                .releaseBy = ledger.definition.answers.releaseBy,
                .thresholds = ledger.thresholds,
                .madeAt = now,
                .notes = operation.whatHappensNext(),
                .holds = ledger.definition.holds};
}

Result<Plan> finishPlan(Changer& store, Operation& operation, Plan plan)
{
    constexpr qsizetype mostExamples = 3;
    const auto shown =
        plan.steps |
        std::views::filter([&](const Step& step) { return step.verdict.permits(plan.steps.size() == 1); }) |
        std::views::take(mostExamples) | std::ranges::to<QList>();
    if (!shown.isEmpty())
        TRY(operation.prepare(store, plan, shown));
    const QList<Example> examples = listOf(shown, [&](const Step& step) {
        return Example{step.run, masked(store.ledger(), step, operation.changeFor(step))};
    });
    const Purpose purpose = purposeOf(shown.isEmpty() ? TRY(operation.change()) : shown.first().change);
    const Preflight preflight = TRY(store.preflight(purpose, examples));
    plan.statement = preflight.statement;
    if (plan.changeCount() > examples.size() && !examples.isEmpty())
        plan.statement += tr("\n-- and likewise for %1 more").arg(formatCount(plan.changeCount() - examples.size()));
    if (purpose == Purpose::Delete && !preflight.mayInsert && plan.undoes.isEmpty())
        plan.notes << tr("This role may not insert, so undoing this will take one that may.");
    if (preflight.hasTriggers)
        plan.notes << tr("The table has triggers. What they do elsewhere is neither audited nor undone.");
    plan.notes << preflight.cautions;
    return plan;
}

Error tooManyForAPlan()
{
    return {Error::Kind::Refused,
            tr("More than %1 match. Narrow the filter, and repair them in parts.").arg(countedRuns(mostRunsInPlan))};
}

Step stepForMissing(Action action, const QString& key)
{
    return {.action = action, .run = {{}, {Cell::ofText(key)}}, .verdict = {Permission::Refused, Reason::KeyNotFound}};
}

} // namespace ledgerdesk

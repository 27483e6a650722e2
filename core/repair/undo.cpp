#include "core/repair/undo.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/model/named_keys.h"
#include "core/model/row_snapshot.h"
#include "core/model/rules/rules.h"
#include "core/model/rules/undo_rules.h"
#include "core/repair/operations.h"
#include "core/repair/planning.h"
#include "core/store/read_in_parts.h"

#include <QSet>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

QString effectOfUndoing(const RepairHeader& repair)
{
    if (repair.action == Action::Import)
        return tr("The imported rows are deleted, so the next delivery of their keys will run.");
    if (!isJudged(repair.action))
        return tr("The entries go back to what they were, and their workflows will go on from there.");
    if (repair.action == Action::MarkDone)
        return tr("These runs go back to pending or failed, even if a worker has since finished one without changing "
                  "its row. Their keys become claimable again wherever your workflow "
                  "retakes such rows.");
    if (repair.action == Action::Release && repair.releaseBy == ReleaseBy::Delete)
        return tr("The deleted rows come back, and block their keys again.");
    return tr("The rows go back to what they were. A key becomes claimable again if its lease has ended, or if your "
              "workflow retakes such rows.");
}

/// Whether a related table, which need have no foreign key, has rows for the entry's old id.
bool isReferredTo(Store& store, const AuditEntry& entry)
{
    const Ledger& ledger = store.ledger();
    const QString id = ledger.identity().first();
    for (const Related& related : ledger.definition.integrations.related) {
        if (related.from == id && store.relatedTables() &&
            store.relatedTables()->lookUp(related, {entry.before->value(id).text}) !=
                QMultiHash<QString, RowSnapshot>())
            return true;
    }
    return false;
}

/// The entries are all of the plan's repair.
Result<QList<Step>> stepsToUndo(Store& store, const Plan& plan, const AuditEntries& entries)
{
    const Ledger& ledger = store.ledger();
    const QList<RunRef> refs = listOf(entries, [&](const AuditEntry& entry) { return refOf(ledger, entry.subject()); });
    const UndoJudge judge(ledger, plan.undoes, TRY(store.audit(historyOf(refs))));
    QList<Step> steps(entries.size());
    TRY(eachCurrentRun(store, refs, entries.first().before ? Purpose::Restore : Purpose::Delete,
                       [&](const QList<qsizetype>& places, const QList<CurrentRun>& currentRuns) -> Result<> {
                           for (const auto& [place, current] : std::views::zip(places, currentRuns)) {
                               const AuditEntry& entry = entries[place];
                               Step& step = steps[place];
                               const bool renumbered = judge.needsNewId(entry, current);
                               step = {.action = Action::Undo,
                                       .run = refs[place],
                                       .id = entry.subject().value(ledger.table.rangeColumn()).integer(),
                                       .workflow = entry.workflow,
                                       .size = entry.size,
                                       .verdict = judge.judge(entry, current),
                                       .change = entry.before ? Change(RestoreRow{renumbered}) : DeleteRow(),
                                       .undoes = entry.number};
                               if (!step.verdict.permits(false) || !renumbered)
                                   continue;
                               if (isReferredTo(store, entry))
                                   step.verdict = {Permission::Refused, Reason::IdReused};
                               else
                                   step.remark = tr("under a new id, since another run has its old one");
                           }
                           return {};
                       }));
    return steps;
}

class Undo : public Operation {
public:
    using Operation::Operation;

    Result<Change> change() const override { return RestoreRow(); }

    Result<> prepare(Reader& store, const Plan& plan, const QList<Step>& steps) override
    {
        m_entries.clear();
        for (const AuditEntry& entry :
             TRY(store.audit({.repair = plan.undoes, .numbers = listOf(steps, &Step::undoes)})))
            m_entries.insert(entry.number, entry);
        return m_entries.size() == steps.size() ? Result<>()
                                                : fail(tr("The audit has lost entries of repair %1.").arg(plan.undoes));
    }

    Change changeFor(const Step& step) const override
    {
        const auto* planned = std::get_if<RestoreRow>(&step.change);
        return takingBack(m_entries[step.undoes], planned && planned->renumbered);
    }

    QList<Decision> decide(const Plan& plan, const QList<Step>& steps, const LockedRows& rows) const override
    {
        const UndoJudge judge(m_ledger, plan.undoes, rows.history);
        QList<Decision> decisions;
        for (const auto& [step, current] : std::views::zip(steps, rows.runs)) {
            const AuditEntry entry = m_entries[step.undoes];
            decisions << Decision{judge.judge(entry, current), takingBack(entry, judge.needsNewId(entry, current))};
        }
        return decisions;
    }

private:
    Change takingBack(const AuditEntry& entry, bool renumbered) const
    {
        if (!entry.before)
            return DeleteRow();
        RestoreRow restore{renumbered, *snapshotToRestore(m_ledger, entry), entry.after.value_or(RowSnapshot()),
                           entry.at};
        if (renumbered)
            restore.row.remove(m_ledger.identity().first());
        return restore;
    }

    QHash<qint64, AuditEntry> m_entries; ///< Of the steps that were last prepared, by number.
};

} // namespace

std::unique_ptr<Operation> makeUndo(const Ledger& ledger)
{
    return std::make_unique<Undo>(Action::Undo, ledger);
}

Result<Plan> planUndo(Store& store, const QString& repair, const QStringList& keys)
{
    const Ledger& ledger = store.ledger();
    Undo undo(Action::Undo, ledger);
    Plan plan = TRY(beginPlan(store, undo));
    plan.undoes = repair;
    const AuditEntry newest = TRY(store.audit({.repair = repair, .withSnapshots = false, .limit = 1})).value(0);
    if (repair.isEmpty() || newest.repair.id.isEmpty())
        return fail(tr("%1 has no repair \"%2\" in its audit.").arg(ledger.title(), repair));
    if (!newest.canBeUndone())
        return fail(Kind::Refused, tr("That cannot be undone. To take back an undo, make the repair again."));

    NamedKeys named(keys);
    QSet<QString> missing = setOf(keys);
    const auto take = [&](AuditEntries entries) -> Result<> {
        entries.removeIf(
            [&](const AuditEntry& entry) { return !keys.isEmpty() && !named.mayName(entry.key, entry.bareKey); });
        for (const AuditEntry& entry : std::as_const(entries)) {
            named.meet(refOf(ledger, entry.subject()).keyCells);
            missing.remove(entry.key);
            missing.remove(entry.bareKey);
            if (const QString effect = effectOfUndoing(entry.repair); !plan.notes.contains(effect))
                plan.notes << effect;
        }
        if (!entries.isEmpty())
            plan.steps << TRY(stepsToUndo(store, plan, entries));
        return {};
    };
    constexpr qsizetype mostLookedUp = 2000; // More keys are quicker picked out here.
    TRY(eachAuditEntry(store, {.repair = repair, .keys = keys.size() <= mostLookedUp ? keys : QStringList()}, take));
    std::ranges::reverse(plan.steps);
    // New ids come last, so that none takes the id of a row that is still to come back.
    std::ranges::stable_partition(plan.steps, [](const Step& step) { return step.remark.isEmpty(); });
    for (Step& step : plan.steps) {
        if (!keys.isEmpty() && !named.namesAlone(step.run.keyCells))
            step.verdict = {Permission::Refused, Reason::AmbiguousKey};
    }
    for (const QString& key : std::as_const(missing))
        plan.steps << stepForMissing(Action::Undo, key);

    return finishPlan(store, undo, std::move(plan));
}

} // namespace ledgerdesk

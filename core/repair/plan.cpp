#include "core/repair/plan.h"

#include "core/base/text.h"
#include "core/discover/open.h"

#include <QCryptographicHash>
#include <QSet>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

QString whatHappensNext(Action action, std::optional<ReleaseBy> method)
{
    if (action == Action::MarkDone)
        return tr("Later deliveries of these keys will be dropped as duplicates. Mark a run done only if its work "
                  "really happened.");
    if (action == Action::MarkFailed)
        return method == ReleaseBy::Failed ? tr("In this ledger a failed key is free: its next delivery will run. "
                                                "ledgerdesk does not resend anything.")
                                           : tr("These keys stay in the ledger as failed. If your workflow retries "
                                                "failed keys, they will run again.");
    if (method == ReleaseBy::Queued)
        return tr("A worker will pick these runs up again by itself.");
    return tr("The next delivery of these keys will run; ledgerdesk does not resend them.");
}

/// A plan is only as good as its mapping, and a sample can miss the one rare word that changes what "pending" means.
Result<> confirmWords(const Ledger& ledger)
{
    if (ledger.sawAllWords)
        return {};
    if (TRY(openLedger(ledger.definition, {.allWords = true})).mapping.states != ledger.mapping.states)
        return fail(Kind::Refused, tr("The table has state words that its newest rows did not show. Wait until it has "
                                      "been counted, and try again."));
    return {};
}

void addNotesOnClues(Plan& plan, const Ledger& ledger)
{
    for (const Related& related : ledger.definition.around.related) {
        const qint64 found = std::ranges::count_if(plan.steps, [&](const Step& step) {
            return std::ranges::any_of(
                step.clues, [&](const Clue& clue) { return clue.title == related.title() && clue.suggestsEffect; });
        });
        if (found > 0)
            plan.notes
                << tr("For %1, %2 has a row: the work may have happened.").arg(plan.counted(found), related.title());
    }
    if (!ledger.executionColumn.isEmpty() && plan.action != Action::MarkDone && plan.holds == Holds::Runs)
        plan.notes << tr("A retry in n8n skips the claim. Retry there or release here, never both.");
}

Step missingStep(const RunRef& run, Reason reason)
{
    return {.run = run, .verdict = {Permission::Refused, reason}};
}

Result<Plan> finishPlan(Store& store, Plan plan, const QList<RunRef>& runs, const Filter& filter = {})
{
    const Ledger& ledger = store.ledger();
    const Versions versions(ledger, plan.action);
    Circumstances circumstances = ledger.circumstances(plan.madeAt);
    circumstances.threshold = plan.threshold;
    const bool deletes = plan.deletes;
    const bool wholeRows = ledger.definition.around.needsWholeRows();
    const QSet<Row> planned = [&] {
        QSet<Row> identities;
        for (const RunRef& run : runs)
            identities << run.identity;
        return identities;
    }();

    QList<Step> steps;
    qint64 usedUp = 0;
    qint64 stillBlocked = 0;
    const qsizetype atOnce = wholeRows ? 1000 : 10'000;
    for (qsizetype first = 0; first < runs.size(); first += atOnce) {
        const QList<Standing> standings =
            TRY(store.standings(runs.mid(first, atOnce), wholeRows ? Detail::Whole : Detail::Brief, deletes));
        const QList<Clues> clues = TRY(gatherClues(store, standings));
        for (qsizetype i = 0; i < standings.size(); ++i) {
            const Standing& standing = standings[i];
            if (standing.matches.isEmpty()) {
                steps << missingStep(runs[first + i], Reason::Gone);
                continue;
            }
            const Run& run = standing.matches.first();
            // Since it was listed, its row number may have passed to another key, or it may have left the filter.
            const bool asListed = run.keyCells == runs[first + i].keyCells && filter.admits(run.state);
            const Verdict verdict = asListed ? judgeStanding(plan.action, standing, circumstances)
                                             : Verdict{Permission::Refused, Reason::Moved};
            steps << Step{runs[first + i],      run.id,  run.workflow,   run.state, run.signs.lastSign,
                          versions.of(run.row), verdict, run.storedState};
            steps.last().clues = clues[i];
            if (!verdict.permits(runs.size() == 1))
                continue;

            usedUp += run.attemptsUsedUp ? 1 : 0;
            stillBlocked += std::ranges::any_of(standing.siblings,
                                                [&](const Run& other) { return !planned.contains(other.identity); })
                                ? 1
                                : 0;
        }
    }
    plan.steps = steps + plan.steps;

    if (plan.holds == Holds::Locks) {
        plan.notes << tr(
            "The next worker to ask will get the lock. If its holder is still at work, the two will run at once.");
    } else {
        plan.notes << whatHappensNext(plan.action, plan.releaseBy);
        if (plan.action != Action::MarkDone)
            plan.notes << tr(
                "The ledger cannot show whether the work already happened. If it did, running it again repeats it.");
    }
    addNotesOnClues(plan, ledger);
    if (usedUp > 0 && plan.action == Action::Release && !deletes)
        plan.notes << tr("For %1, attempts are used up, so this frees nothing.").arg(countedRuns(usedUp));
    if (stillBlocked > 0 && plan.action == Action::Release)
        plan.notes << tr("For %1, other rows have the same key and may still block it.").arg(countedRuns(stillBlocked));
    if (plan.threshold.set && *plan.threshold.set < plan.threshold.automatic() && !plan.threshold.healthy)
        plan.notes << tr("This ledger does not show how long healthy runs take, so nothing checks that the threshold "
                         "is long enough.");
    return withStatement(store, std::move(plan));
}

} // namespace

Result<Plan> beginPlan(Store& store, Action action)
{
    const Ledger& ledger = store.ledger();
    TRY(checkAnswers(ledger, action));
    Plan plan{.action = action,
              .releaseBy = ledger.definition.answers.releaseBy,
              .threshold = ledger.threshold,
              .holds = ledger.definition.holds};
    plan.deletes = RepairHeader{.action = action, .releaseBy = plan.releaseBy}.deletes();
    if (isJudged(action)) {
        TRY(confirmWords(ledger));
        plan.threshold = TRY(measureThreshold(store));
    }
    plan.madeAt = TRY(store.now());
    return plan;
}

Result<Plan> withStatement(Store& store, Plan plan)
{
    constexpr qsizetype mostExamples = 3;
    QList<Example> examples;
    for (const Step& step : std::as_const(plan.steps)) {
        if (examples.size() == mostExamples || !step.verdict.permits(plan.steps.size() == 1))
            continue;
        examples << Example{step.run, step.assignments};
        for (Assignment& assignment : examples.last().assignments)
            assignment.value = elided(store.ledger().shown(step.run.keyCells.last().text, assignment.column,
                                                           Cell::ofText(assignment.value), Secrets::Masked),
                                      2000);
    }
    const Readiness readiness = TRY(store.readiness({.action = plan.action, .releaseBy = plan.releaseBy}, examples));
    plan.statement = readiness.statement;
    if (plan.changeCount() > examples.size() && !examples.isEmpty())
        plan.statement += tr("\n-- and likewise for %1 more").arg(formatCount(plan.changeCount() - examples.size()));
    if (plan.deletes && !readiness.mayInsert)
        plan.notes << tr("This role may not insert, so undoing this will take one that may.");
    if (plan.deletes && !readiness.seesAllKeys)
        plan.notes << tr(
            "The server hides foreign keys in tables that this account cannot see. A delete could cascade into those.");
    if (readiness.hasTriggers)
        plan.notes << tr("The table has triggers. What they do elsewhere is neither audited nor undone.");
    plan.notes << readiness.cautions;
    return plan;
}

Versions::Versions(const Ledger& ledger, Action action) : m_digest(!isJudged(action))
{
    const QStringList judged = ledger.mapping.versionColumns() << ledger.executionColumn;
    for (qsizetype index = 0; index < ledger.table.columns.size(); ++index) {
        const Column& column = ledger.table.columns[index];
        if (!column.drifts && (m_digest || judged.contains(column.name)))
            m_columns << index;
    }
}

Row Versions::of(const Row& row) const
{
    Row cells;
    for (const qsizetype index : m_columns)
        cells << row[index];
    if (!m_digest)
        return cells;
    QCryptographicHash digest(QCryptographicHash::Sha256);
    for (const Cell& cell : std::as_const(cells))
        digest.addData(QByteArray::number(cell.isNull() ? -1 : cell.text.size()) + ':' + cell.text.toUtf8());
    return {Cell::ofText(QString::fromLatin1(digest.result().toBase64()))};
}

QString Step::describe(Instant now) const
{
    if (version.isEmpty() || !remark.isEmpty())
        return remark;
    const QString word = storedState.isEmpty() || storedState == nameOf(state)
                             ? nameOf(state)
                             : tr("%1 (\"%2\")").arg(nameOf(state), storedState);
    return state == State::Pending && lastSign ? tr("%1, silent for %2").arg(word, formatAge(now - *lastSign)) : word;
}

qint64 Plan::changeCount() const
{
    return std::ranges::count_if(steps, [&](const Step& step) { return changes(step); });
}

QString Plan::headline(const Ledger& ledger) const
{
    if (action == Action::Undo)
        return tr("Undo of repair %1 in %2.").arg(undoes, ledger.title());
    if (!isJudged(action))
        return tr("%1, in %2.").arg(labelOf(action), ledger.title());
    const QString what = action == Action::Release ? tr("In %1 a release %2.").arg(ledger.title(), effectOf(*releaseBy))
                                                   : tr("%1, in %2.").arg(labelOf(action), ledger.title());
    return tr("%1 A claim is stuck after %2.").arg(what, threshold.describe());
}

QList<StepGroup> Plan::groups() const
{
    QMap<Reason, StepGroup> byReason;
    for (qsizetype index = 0; index < steps.size(); ++index) {
        const Reason reason = changes(steps[index]) ? Reason::None : steps[index].verdict.reason;
        byReason[reason].reason = reason;
        byReason[reason].steps << index;
    }
    return byReason.values();
}

bool Plan::needsForce() const
{
    return steps.size() == 1 && steps.first().verdict.permission == Permission::ForcedOnly;
}

bool Plan::force(const QString& typedKey)
{
    forced = needsForce() && (typedKey == steps.first().key() || typedKey == steps.first().run.keyCells.last().text);
    return forced;
}

Result<> checkAnswers(const Ledger& ledger, Action action)
{
    if (!ledger.definition.allowRepairs)
        return fail(Kind::Refused, tr("This ledger's file forbids repairs (allow_repairs = false)."));
    if (!isJudged(action))
        return {};
    const std::optional<ReleaseBy> method = ledger.definition.answers.releaseBy;
    if (action != Action::MarkDone && !method)
        return fail(Kind::Unanswered, tr("ledgerdesk must first know what frees a key in this ledger, since the wrong "
                                         "release loses a job or repeats a charge."));
    if (ledger.zoneIsGuessed())
        return fail(Kind::Unanswered, tr("ledgerdesk must first know in which zone this table's times are, since the "
                                         "wrong zone makes a live claim look stuck."));
    const std::optional<Rewrite> rewrite = rewriteFor(action, method.value_or(ReleaseBy::Delete));
    if (rewrite && ledger.mapping.rewrites.value(*rewrite).isEmpty())
        return fail(Kind::Refused,
                    tr("The mapping does not say what to write for \"%1\", and this table offers nothing obvious. "
                       "Set it in the mapping, or under [set.%1] in a ledger file.")
                        .arg(nameOf(*rewrite)));
    return {};
}

Verdict judgeStanding(Action action, const Standing& standing, const Circumstances& circumstances)
{
    if (standing.matches.size() != 1)
        return {Permission::Refused, standing.matches.isEmpty() ? Reason::Gone : Reason::Indistinguishable};
    const Verdict verdict =
        isJudged(action) ? judge(action, standing.matches.first(), standing.siblings, circumstances) : Verdict();
    return verdict.permission != Permission::Refused && standing.hasDependents
               ? Verdict{Permission::Refused, Reason::WouldCascade}
               : verdict;
}

Result<Plan> planRepair(Store& store, Action action, const Filter& filter)
{
    Plan plan = TRY(beginPlan(store, action));
    QList<RunRef> refs;
    QSet<QString> found;
    const Runs runs =
        TRY(store.page({.filter = filter, .limit = mostRunsInPlan + 1, .withDuplicates = false, .afresh = true}));
    if (runs.size() > mostRunsInPlan)
        return fail(
            Kind::Refused,
            tr("More than %1 match. Narrow the filter, and repair them in parts.").arg(countedRuns(mostRunsInPlan)));
    for (const Run& run : runs) {
        refs << refOf(run);
        if (!filter.keys.isEmpty())
            found << run.key() << run.bareKey();
    }
    for (const QString& key : filter.keys) {
        if (!found.contains(key))
            plan.steps << missingStep({{}, {Cell::ofText(key)}}, Reason::KeyNotFound);
        found << key;
    }
    return finishPlan(store, std::move(plan), refs, filter);
}

Result<Plan> planRepair(Store& store, Action action, const QList<RunRef>& selection)
{
    return finishPlan(store, TRY(beginPlan(store, action)), selection);
}

} // namespace ledgerdesk

#include "app/context.h"
#include "core/base/text.h"
#include "core/repair/apply.h"
#include "core/repair/undo.h"

#include <QJsonArray>
#include <QJsonObject>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

Result<Plan> makePlan(const Context& context)
{
    const Arguments& arguments = context.arguments;
    if (arguments.command == Command::Undo)
        return planUndo(context.store, arguments.repair, context.filter.keys);
    const Action action = arguments.command == Command::Release    ? Action::Release
                          : arguments.command == Command::MarkDone ? Action::MarkDone
                                                                   : Action::MarkFailed;
    Plan plan = TRY(planRepair(context.store, action, context.filter));
    if (arguments.force && plan.steps.size() > 1)
        return fail(
            Kind::Refused,
            tr("--force is for one run at a time, and that key matches %1.").arg(countedRuns(plan.steps.size())));
    if (arguments.force)
        plan.force(context.filter.keys.first());
    return plan;
}

QString questions(const Ledger& ledger)
{
    QStringList lines;
    if (!ledger.definition.answers.releaseBy) {
        lines << tr("When the key is already there, what does your workflow do?");
        for (const ReleaseBy method : valuesOf<ReleaseBy>())
            lines << QString("  --release-by %1 %2 (%3)")
                         .arg(nameOf(method).leftJustified(7), workflowHabit(method), effectOf(method));
    }
    if (ledger.zoneIsGuessed())
        lines << tr(
            "In which zone do your workers write times?\n  --stored-zone ZONE   such as UTC or America/Mexico_City");
    return lines.join('\n');
}

void printKeys(const Plan& plan, const QList<qsizetype>& steps)
{
    constexpr qsizetype most = 50;
    for (const qsizetype index : steps.mid(0, most)) {
        const Step& step = plan.steps[index];
        QStringList parts{step.key(), step.workflow, step.describe(plan.madeAt)};
        parts.removeAll(QString());
        print("  " + printable(parts.join("  ")));
    }
    if (steps.size() > most)
        print(tr("  and %1 more; --json lists them all").arg(formatCount(steps.size() - most)));
}

void printPlan(const Ledger& ledger, const Plan& plan)
{
    print(printable(plan.headline(ledger)));
    for (const StepGroup& group : plan.groups()) {
        const QString runs = countedRuns(group.steps.size());
        print('\n' + (group.reason == Reason::None ? tr("Will change, %1:").arg(runs)
                                                   : tr("Refused, %1: %2").arg(runs, explain(group.reason))));
        printKeys(plan, group.steps);
    }
    if (plan.changeCount() > 0)
        print('\n' + plan.notes.join('\n') + "\n\n" + maskSecrets(plan.statement));
}

void printReport(const Plan& plan, const Report& report)
{
    for (const auto& [outcome, steps] : report.groups()) {
        if (outcome.kind == Outcome::Kind::Refused || outcome.why().isEmpty())
            continue;
        print(QString("\n%1: %2").arg(countedRuns(steps.size()), printable(outcome.why())));
        printKeys(plan, steps);
    }
    const qint64 changed = report.count(Outcome::Kind::Changed);
    print('\n' + (changed > 0
                      ? tr("Changed %1. In the audit this is repair %2.").arg(countedRuns(changed), report.repair)
                  : report.count(Outcome::Kind::Unknown) > 0 ? tr("Look for repair %1 in the audit.").arg(report.repair)
                                                             : tr("Nothing was changed.")));
}

void printAsJson(const Plan& plan, const std::optional<Report>& report)
{
    QJsonArray planned;
    QJsonArray refused;
    QJsonArray unknown;
    QJsonArray remarks;
    for (qsizetype index = 0; index < plan.steps.size(); ++index) {
        const Step& step = plan.steps[index];
        const Outcome outcome = report ? report->outcomes[index] : Outcome{Outcome::Kind::Refused, step.verdict.reason};
        const QJsonObject item{{"key", step.key()}, {"why", outcome.why()}};
        if (plan.changes(step))
            planned << step.key();
        if (outcome.kind == Outcome::Kind::Unknown)
            unknown << item;
        else if (outcome.kind == Outcome::Kind::Changed && !outcome.detail.isEmpty())
            remarks << item;
        else if (report ? outcome.kind != Outcome::Kind::Changed : !plan.changes(step))
            refused << item;
    }
    const qint64 changed = report ? report->count(Outcome::Kind::Changed) : 0;
    printJson({{"repair", changed > 0 || !unknown.isEmpty() ? report->repair : QJsonValue()},
               {"applied", report.has_value()},
               {"changed", changed},
               {"planned", planned},
               {"refused", refused},
               {"unknown", unknown},
               {"remarks", remarks},
               {"forced", plan.forced},
               {"notes", QJsonArray::fromStringList(plan.notes)},
               {"sql", maskSecrets(plan.statement)}});
}

} // namespace

Result<Exit> runRepair(const Context& context)
{
    const Arguments& arguments = context.arguments;
    Result<Plan> made = makePlan(context);
    if (!made && made.error().kind == Kind::Unanswered)
        made.error().message += '\n' + questions(context.ledger());
    if (!made && arguments.json)
        printJson({{"repair", QJsonValue()},
                   {"applied", false},
                   {"changed", 0},
                   {"refused", QJsonArray()},
                   {"error", made.error().message}});
    const Plan plan = TRY(std::move(made));
    if (!arguments.json)
        printPlan(context.ledger(), plan);

    std::optional<Report> report;
    if (arguments.yes) {
        report = TRY(applyPlan(context.store, plan, arguments.reason, context.stop, [](qint64 done, qint64 total) {
            showProgress(tr("%1 of %2").arg(formatCount(done), formatCount(total)));
        }));
        showProgress({});
    }
    if (arguments.json)
        printAsJson(plan, report);
    else if (report)
        printReport(plan, *report);
    if (!report && plan.changeCount() > 0)
        tell(tr("\nNothing was changed. Add --yes to apply this plan."));
    if (report && report->stoppedBy) {
        const Exit status = complain(*report->stoppedBy);
        return report->stoppedBy->kind == Kind::Busy || report->stoppedBy->kind == Kind::Denied ? Exit::Refused
                                                                                                : status;
    }
    return (report ? report->count(Outcome::Kind::Changed) : plan.changeCount()) == plan.steps.size() ? Exit::Done
                                                                                                      : Exit::Refused;
}

Result<Exit> runTrigger(const Context& context)
{
    const Arguments& arguments = context.arguments;
    const std::optional<Duration> keep = parseDuration(arguments.keep);
    if (!keep)
        return fail(Kind::Usage, tr("--keep needs a span such as 30d, not \"%1\".").arg(arguments.keep));
    const Store::TriggerWork work = TRY(context.store.triggerWork(arguments.triggerAction, context.now - *keep));
    if (arguments.json)
        printJson({{"sql", work.script()}, {"by_hand_only", work.byHandOnly}});
    else
        print(work.script());
    tell('\n' + triggerAdvice(arguments.triggerAction, work.byHandOnly));
    if (!arguments.yes) {
        tell(work.byHandOnly ? tr("Nothing was changed.") : tr("Nothing was changed. Add --yes to run this."));
        return Exit::Done;
    }
    TRY(changeTrigger(context.store, arguments.triggerAction, context.now - *keep, arguments.reason));
    tell(tr("Done, and recorded in the audit."));
    return Exit::Done;
}

} // namespace ledgerdesk

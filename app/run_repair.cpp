#include "app/context.h"
#include "core/base/text.h"
#include "core/repair/apply.h"
#include "core/repair/undo.h"

#include <QJsonArray>
#include <QJsonObject>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

Result<Plan> forcedIfAsked(const Arguments& arguments, Plan plan)
{
    if (arguments.force && plan.steps.size() > 1)
        return fail(
            Kind::Refused,
            tr("--force is for one run at a time, and that key matches %1.").arg(plan.counted(plan.steps.size())));
    if (arguments.force)
        plan.force(arguments.filter.keys.first());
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

QString describe(const Clue& clue)
{
    return QString(clue.title + ": " + clue.text + ' ' + clue.link).replace('\n', "; ").simplified();
}

void printKeys(const Plan& plan, const QList<qsizetype>& steps)
{
    constexpr qsizetype most = 50;
    for (const qsizetype index : steps.mid(0, most)) {
        const Step& step = plan.steps[index];
        QStringList parts{step.key(), step.workflow, step.describe(plan.madeAt)};
        parts.removeAll(QString());
        print("  " + printable(parts.join("  ")));
        for (const Clue& clue : step.clues)
            print("      " + printable(describe(clue)));
    }
    if (steps.size() > most)
        print(tr("  and %1 more; --json lists them all").arg(formatCount(steps.size() - most)));
}

void printPlan(const Ledger& ledger, const Plan& plan)
{
    print(printable(plan.headline(ledger)));
    for (const StepGroup& group : plan.groups()) {
        const QString runs = plan.counted(group.steps.size());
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
        print(QString("\n%1: %2").arg(plan.counted(steps.size()), printable(outcome.why())));
        printKeys(plan, steps);
    }
    const qint64 changed = report.count(Outcome::Kind::Changed);
    print('\n' + (changed > 0
                      ? tr("Changed %1. In the audit this is repair %2.").arg(plan.counted(changed), report.repair)
                  : report.count(Outcome::Kind::Unknown) > 0 ? tr("Look for repair %1 in the audit.").arg(report.repair)
                                                             : tr("Nothing was changed.")));
}

void printAsJson(const Plan& plan, const std::optional<Report>& report)
{
    QJsonArray planned;
    QJsonArray refused;
    QJsonArray unknown;
    QJsonArray remarks;
    QJsonObject evidence;
    for (qsizetype index = 0; index < plan.steps.size(); ++index) {
        const Step& step = plan.steps[index];
        const Outcome outcome = report ? report->outcomes[index] : Outcome{Outcome::Kind::Refused, step.verdict.reason};
        const QJsonObject item{{"key", step.key()}, {"why", outcome.why()}};
        if (!step.clues.isEmpty())
            evidence[step.key()] =
                QJsonArray::fromStringList(textsOf(step.clues, [](const Clue& clue) { return describe(clue); }));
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
               {"evidence", evidence},
               {"forced", plan.forced},
               {"notes", QJsonArray::fromStringList(plan.notes)},
               {"sql", maskSecrets(plan.statement)}});
}

} // namespace

void printUnplanned(const QString& error)
{
    printJson({{"repair", QJsonValue()},
               {"applied", false},
               {"changed", 0},
               {"refused", QJsonArray()},
               {"error", error.isEmpty() ? QJsonValue() : error}});
}

Result<Exit> runRepair(const Context& context)
{
    const Command command = context.arguments.command;
    const Action action = command == Command::Release    ? Action::Release
                          : command == Command::MarkDone ? Action::MarkDone
                                                         : Action::MarkFailed;
    return carryOut(context.arguments, context.store, planRepair(context.store, action, context.filter));
}

Result<Exit> carryOut(const Arguments& arguments, Store& store, Result<Plan> made)
{
    if (made)
        made = forcedIfAsked(arguments, std::move(*made));
    if (!made && made.error().kind == Kind::Unanswered)
        made.error().message += '\n' + questions(store.ledger());
    if (!made && arguments.json)
        printUnplanned(made.error().message);
    const Plan plan = TRY(std::move(made));
    if (!arguments.json)
        printPlan(store.ledger(), plan);

    std::optional<Report> report;
    if (arguments.yes) {
        report = TRY(applyPlan(store, plan, arguments.reason, store.stop(), [](qint64 done, qint64 total) {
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
    const Instant cutoff = context.now - TRY(spanOf("--keep", arguments.keep));
    const Store::TriggerWork work = TRY(context.store.triggerWork(arguments.triggerAction, cutoff));
    if (arguments.json)
        printJson({{"sql", work.script()}, {"by_hand_only", work.byHandOnly}});
    else
        print(work.script());
    tell('\n' + triggerAdvice(arguments.triggerAction, work.byHandOnly));
    if (!arguments.yes) {
        tell(work.byHandOnly ? tr("Nothing was changed.") : tr("Nothing was changed. Add --yes to run this."));
        return Exit::Done;
    }
    TRY(changeTrigger(context.store, arguments.triggerAction, cutoff, arguments.reason));
    tell(tr("Done, and recorded in the audit."));
    return Exit::Done;
}

} // namespace ledgerdesk

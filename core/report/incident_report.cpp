#include "core/report/incident_report.h"

#include "core/base/text.h"
#include "core/incident/follow_up.h"
#include "core/summary/measure_thresholds.h"

namespace ledgerdesk {

namespace {

Result<Runs> leftStuck(Surveyor& store, const Incident& incident)
{
    TRY(measureThresholdsFor(store, {.stuck = true}));
    Runs runs = TRY(store.page({.filter = {.stuck = true},
                                .limit = mostRunsInPlan,
                                .withDuplicates = false,
                                .withAmounts = store.ledger().definition.integrations.amount.has_value()}));
    runs.removeIf([&](const Run& run) { return run.signs.lastSign > incident.at; });
    return runs;
}

Headlines headlinesOf(const Incident& incident, const Runs& stuck)
{
    Headlines headlines;
    for (const auto& [action, label] :
         {std::pair{Action::MarkDone, tr("Marked done")}, {Action::Release, tr("Released")}}) {
        if (incident.piles.contains(action))
            headlines.figures << Headline{label, formatCount(incident.piles[action].runs),
                                          incident.piles[action].totals.briefText()};
    }
    if (incident.piles.contains(Action::Release))
        headlines.figures << Headline{tr("Done since"), formatCount(incident.since.value(SinceThen::Done))}
                          << Headline{tr("Not yet done"), formatCount(incident.owed.size()),
                                      incident.owedPile().totals.briefText(), !incident.owed.isEmpty()};
    Pile left;
    for (const Run& run : stuck)
        left.add(run.amount);
    headlines.figures << Headline{tr("Still stuck"), formatCount(left.runs), left.totals.briefText(), left.runs > 0};
    return headlines;
}

QString outcomeOf(const Incident& incident)
{
    if (!incident.owed.isEmpty())
        return counted(incident.owed.size(), tr("The incident is open: %1 released key has yet to be done."),
                       tr("The incident is open: %1 released keys have yet to be done."));
    if (incident.since.contains(SinceThen::StillFree))
        return tr("Whether the keys that are free have run cannot be seen in this ledger.");
    if (incident.since.contains(SinceThen::LateWorker))
        return tr("A late worker overwrote some of these runs. Check those for a double effect.");
    return tr("Nothing that this repair released is waiting to run.");
}

} // namespace

Result<Document> composeIncidentReport(Surveyor& store, const ReportRequest& request)
{
    const Ledger& ledger = store.ledger();
    const Incident incident = TRY(readIncident(store, request.repair));
    const auto time = [&](Instant at) { return request.zone.format(at, DateStyle::Words, ClockStyle::Minutes); };
    const auto why = [&](const RepairHeader& repair) {
        const QString reason = repair.shownReason(request.secrets);
        return printable(request.secrets == Secrets::Masked ? maskEmailAddresses(reason) : reason);
    };
    QList<Block> blocks;
    const Runs stuck = TRY(leftStuck(store, incident));
    Conclusion conclusion{outcomeOf(incident),
                          {},
                          !incident.owed.isEmpty() || !stuck.isEmpty() ||
                              incident.since.contains(SinceThen::LateWorker)};
    if (!stuck.isEmpty())
        conclusion.details << counted(stuck.size(), tr("%1 run from before the repair is still stuck."),
                                      tr("%1 runs from before the repair are still stuck."));
    blocks << conclusion << headlinesOf(incident, stuck);

    Grid steps{{{tr("When")}, {tr("What")}, {tr("Who")}, {tr("Why")}}};
    const auto addStep = [&](Instant at, const RepairHeader& repair, const QString& what) {
        steps.rows << QStringList{time(at) + '\n' + repair.id, what,
                                  printable(repair.who) + '\n' + tr("on %1").arg(printable(repair.origin)),
                                  why(repair)};
    };
    addStep(incident.at, incident.repair, textsOf(incident.piles.keys(), [&](Action action) {
                                              return labelOf(action) + ": " + formatCount(incident.piles[action].runs);
                                          }).join('\n'));
    for (const FollowUp& followUp : incident.followUps)
        addStep(followUp.at, followUp.repair,
                (followUp.repair.action == Action::Close ? tr("Closed: %1") : tr("Delivered: %1"))
                    .arg(formatCount(followUp.keys)));
    blocks << Heading{tr("What was done")} << steps;

    Grid verdicts{{{tr("What the evidence said")}, {tr("Runs"), true}}};
    for (const auto& [verdict, runs] : incident.verdicts.asKeyValueRange())
        verdicts.rows << QStringList{printable(verdict), formatCount(runs)};
    if (!verdicts.rows.isEmpty())
        blocks << Heading{tr("On what grounds")} << verdicts;

    Grid since{{{tr("Now")}, {tr("Runs"), true}}};
    for (const auto& [sinceThen, runs] : incident.since.asKeyValueRange())
        since.rows << QStringList{labelOf(sinceThen), formatCount(runs)};
    blocks << Heading{incident.piles.contains(Action::Release) ? tr("What became of the released keys")
                                                               : tr("What became of the runs")}
           << since;

    constexpr qsizetype mostListed = 300;
    Grid owed{{{tr("Key")}, {tr("Workflow")}, {tr("Now")}, {tr("Amount"), true}}};
    for (const OwedKey& key : incident.owed.mid(0, mostListed))
        owed.rows << QStringList{printable(elided(key.key(), 200)), printable(elided(key.workflow, 200)),
                                 labelOf(key.sinceThen), key.amount ? key.amount->text() : QString()};
    if (!owed.rows.isEmpty())
        blocks << Heading{tr("Not yet done")} << owed;
    if (incident.owed.size() > mostListed)
        blocks << Remark{tr("%1 more are left out. An export of the audit has them all.")
                             .arg(formatCount(incident.owed.size() - mostListed))};
    Grid left{{{tr("Key")}, {tr("Workflow")}, {tr("Amount"), true}}};
    for (const Run& run : stuck.mid(0, mostListed))
        left.rows << QStringList{printable(elided(run.key(), 200)), printable(elided(run.workflow, 200)),
                                 run.amount ? run.amount->text() : QString()};
    if (!left.rows.isEmpty())
        blocks << Heading{tr("Still stuck")}
               << Remark{tr("%1 from before the repair, which it left alone or did not cover; newest first.")
                             .arg(countedRuns(stuck.size()))}
               << left;
    return Document{
        tr("Incident in %1").arg(printable(elided(ledger.title(), 120))),
        tr("Repaired %1. As of %2 (%3)").arg(time(incident.at), time(TRY(store.now())), request.zone.name()), blocks};
}

} // namespace ledgerdesk

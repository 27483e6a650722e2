#include "core/repair/dossier.h"

#include "core/base/text.h"

namespace ledgerdesk {

Result<Dossier> readDossier(Store& store, const Run& run)
{
    Dossier dossier{TRY(store.standings({refOf(run)}, {Detail::Whole})).first()};
    // A role that may not read the audit can still look at runs.
    dossier.history = readHistory(store, {.keys = {run.key()}, .limit = 50}).value_or(History());
    dossier.clues = TRY(gatherClues(store, {dossier.standing})).first();
    return dossier;
}

QList<Moment> timelineOf(const Dossier& dossier)
{
    QList<Moment> moments;
    for (const auto& [entry, fate] : dossier.history) {
        const QString since = fate == Fate::None ? QString() : '\n' + tr("Since then: %1").arg(labelOf(fate).toLower());
        moments << Moment{entry.at, tr("%1 by %2: %3")
                                            .arg(describe(entry.repair), printable(entry.repair.who),
                                                 printable(entry.repair.shownReason())) +
                                        since};
    }
    for (const Run& run : dossier.standing.matches) {
        if (const auto last = run.finished ? run.finished : run.signs.lastSign;
            last > std::max(run.firstSeen, run.claimed))
            moments << Moment{*last, tr("Last written, now %1").arg(nameOf(run.state))};
        if (run.claimed && run.claimed != run.firstSeen)
            moments << Moment{*run.claimed, tr("Claimed")};
        if (run.firstSeen)
            moments << Moment{*run.firstSeen, tr("First seen")};
    }
    for (const Run& run : dossier.standing.siblings) {
        if (run.firstSeen)
            moments << Moment{*run.firstSeen, tr("Another row with this key, now %1").arg(nameOf(run.state))};
    }
    std::ranges::stable_sort(moments, std::greater(), &Moment::at);
    return moments;
}

} // namespace ledgerdesk

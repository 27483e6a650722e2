#include "core/model/trigger.h"

#include "core/base/text.h"

namespace ledgerdesk {

QString triggerAdvice(Action action, bool byHandOnly)
{
    if (action == Action::PruneLog)
        return tr("Duplicates of runs older than what is kept will show as not recorded.");
    if (action == Action::RemoveTrigger)
        return tr("This removes the trigger and its log. Duplicates will show as not recorded.");
    const QString advice = tr("The trigger logs every attempt to insert a key. It counts rightly only if your workers "
                              "claim by insert-and-ignore.");
    return !byHandOnly ? advice
                       : advice + tr(" Have an administrator run this, with the workers' own account for "
                                     "WORKERS_ACCOUNT: a trigger whose definer is dropped fails every claim.");
}

} // namespace ledgerdesk

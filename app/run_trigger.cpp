#include "app/context.h"
#include "core/base/text.h"

namespace ledgerdesk {

Result<Exit> runTrigger(const Context& context)
{
    const Arguments& arguments = context.arguments;
    const Instant cutoff = context.now - (arguments.keep ? TRY(spanOf("--keep", *arguments.keep)) : usualLogSpan);
    const TriggerWork work = TRY(context.service.triggerWork(arguments.triggerAction, cutoff));
    if (arguments.json)
        printJson({{"sql", work.script()}, {"by_hand_only", work.byHandOnly}});
    else
        print(work.script());
    tell('\n' + triggerAdvice(arguments.triggerAction, work.byHandOnly));
    if (!arguments.yes) {
        tell(work.byHandOnly ? tr("Nothing was changed.") : tr("Nothing was changed. Add --yes to run this."));
        return Exit::Done;
    }
    TRY(context.service.runTriggerWork(arguments.triggerAction, cutoff, arguments.reason));
    tell(tr("Done, and recorded in the audit."));
    return Exit::Done;
}

} // namespace ledgerdesk

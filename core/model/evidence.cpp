#include "core/model/evidence.h"

#include "core/base/text.h"

namespace ledgerdesk {

QString labelOf(Execution::Status status)
{
    return std::array{tr("queued"),    tr("running"), tr("waiting"),   tr("succeeded"),
                      tr("failed"),    tr("crashed"), tr("cancelled"), tr("ended, outcome not saved"),
                      tr("not in n8n")}
        .at(static_cast<size_t>(status));
}

QString holderLabel(const Run& run)
{
    const Execution execution = run.execution.value_or(Execution());
    switch (run.signs.holder) {
    case Holder::Unasked: return {};
    case Holder::Unreadable: return tr("n8n unreadable");
    case Holder::Foreign: return tr("other workflow's");
    case Holder::Unclear: return tr("unclear");
    case Holder::Alive:
        if (isAlive(execution.status))
            return labelOf(execution.status);
        return std::ranges::any_of(execution.retries, isAlive, &Execution::Relative::status) ? tr("being retried")
                                                                                             : tr("parent at work");
    default: return execution.status == Execution::Status::Unrecorded ? tr("ended") : labelOf(execution.status);
    }
}

} // namespace ledgerdesk

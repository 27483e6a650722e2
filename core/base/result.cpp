#include "core/base/result.h"

#include "core/base/text.h"

namespace ledgerdesk {

std::unexpected<Error> cancelled()
{
    return fail(Error::Kind::Cancelled, tr("Cancelled."));
}

} // namespace ledgerdesk

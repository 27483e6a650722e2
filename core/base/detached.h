#pragma once

#include "core/base/time.h"

#include <functional>
#include <stop_token>

namespace ledgerdesk {

/// For a library call that may never return: runs it on a thread of its own, and says whether it ended in time. If not
/// it is left running, so it must own all that it uses.
bool endsWithin(Duration patience, std::function<void()> work, const std::stop_token& stop = {});

} // namespace ledgerdesk

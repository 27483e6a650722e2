#pragma once

#include <QThreadPool>

namespace ledgerdesk {

/// Frees it on another thread. For a hundred thousand runs that takes long enough to stall the window.
template <class Value>
void discardInBackground(Value value)
{
    QThreadPool::globalInstance()->start([kept = std::move(value)] {});
}

} // namespace ledgerdesk

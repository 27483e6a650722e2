#pragma once

#include <QList>
#include <QSet>

#include <ranges>

namespace ledgerdesk {

/// What `function` makes of each item, or a member of each.
template <class Items, class Function>
auto listOf(const Items& items, Function function)
{
    return items | std::views::transform(function) | std::ranges::to<QList>();
}

template <class Items, class Function = std::identity>
auto setOf(const Items& items, Function function = {})
{
    return items | std::views::transform(function) | std::ranges::to<QSet>();
}

} // namespace ledgerdesk

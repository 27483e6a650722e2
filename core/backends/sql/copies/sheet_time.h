#pragma once

#include "core/base/time.h"
#include "core/model/address.h"

namespace ledgerdesk {

/// A time as a spreadsheet shows it, such as "1/5/2027 2:03:22 PM", "05.01.27 14:03" or "2027/01/05 9:03".
class SheetTime {
public:
    /// Nothing for any other text, and for ISO 8601, which needs no help.
    static std::optional<SheetTime> in(const QString& text);

    bool hasClock() const { return m_clock.has_value(); }
    /// Nothing if that makes no date.
    std::optional<WallTime> read(DateOrder order) const;

private:
    enum class Layout { YearFirst, DayFirst, Either };

    Layout m_layout = Layout::Either;
    std::array<int, 3> m_numbers{};
    std::optional<Duration> m_clock;
};

} // namespace ledgerdesk

#pragma once

#include <QString>

namespace ledgerdesk {

enum class DateStyle { None, Numbers, Words, WithWeekday, DayAndMonth, MonthAndYear, Year };
enum class ClockStyle { None, Minutes, Seconds };

/// The pattern by which the user's locale writes that much of a time. The C locale gets ISO 8601.
QString timePattern(DateStyle date, ClockStyle clock);

} // namespace ledgerdesk

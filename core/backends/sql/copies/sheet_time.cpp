#include "core/backends/sql/copies/sheet_time.h"

#include <QRegularExpression>

namespace ledgerdesk {

std::optional<SheetTime> SheetTime::in(const QString& text)
{
    static const QRegularExpression pattern(
        R"(\A([0-9]{1,2}|[0-9]{4})([./-]) ?([0-9]{1,2})\2 ?([0-9]{1,2}|[0-9]{4})\.?)"
        R"((?:,?\s+([01]?[0-9]|2[0-3])[:.]([0-5][0-9])(?:[:.]([0-5][0-9](?:[.,][0-9]+)?))?\s*(?:([ap])\.?\s?m\.?)?)?\z)",
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::UseUnicodePropertiesOption);
    const bool mayBeOne = text.size() >= 6 && text.size() <= 32 && text.front().isDigit();
    if (!mayBeOne || (text.size() >= 16 && text[4] == '-' && text[13] == ':'))
        return std::nullopt;
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch())
        return std::nullopt;

    SheetTime time;
    time.m_numbers = {match.capturedView(1).toInt(), match.capturedView(3).toInt(), match.capturedView(4).toInt()};
    if (match.capturedLength(1) == 4)
        time.m_layout = Layout::YearFirst;
    else if (match.capturedView(2) == u".")
        time.m_layout = Layout::DayFirst;
    if (!match.hasCaptured(5))
        return time;
    int hour = match.capturedView(5).toInt();
    if (match.hasCaptured(8))
        hour = hour % 12 + (match.captured(8).toLower() == "p" ? 12 : 0);
    time.m_clock = hour * 1h + match.capturedView(6).toInt() * 1min +
                   Duration(qRound64(match.captured(7).replace(',', '.').toDouble() * 1000));
    return time;
}

std::optional<WallTime> SheetTime::read(DateOrder order) const
{
    auto [day, month, year] = m_numbers;
    if (m_layout == Layout::YearFirst)
        std::swap(day, year);
    else if (m_layout == Layout::Either && order == DateOrder::MonthFirst)
        std::swap(day, month);
    const std::chrono::year_month_day date = std::chrono::year(year < 100 ? year + 2000 : year) / month / day;
    if (!date.ok() || day > 31)
        return std::nullopt;
    return std::chrono::local_days(date) + m_clock.value_or(0s);
}

} // namespace ledgerdesk

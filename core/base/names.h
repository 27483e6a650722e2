#pragma once

#include <QStringList>
#include <optional>

// An enum that is stored or typed declares `constexpr auto names(TheEnum)`: its spellings, in order.
namespace ledgerdesk {

template <class Enum>
QString nameOf(Enum value)
{
    return QString::fromLatin1(names(Enum{}).at(static_cast<size_t>(value)));
}

template <class Enum>
QList<Enum> valuesOf()
{
    QList<Enum> values;
    for (size_t i = 0; i < names(Enum{}).size(); ++i)
        values << static_cast<Enum>(i);
    return values;
}

template <class Enum>
QStringList allNames()
{
    QStringList spellings;
    for (const Enum value : valuesOf<Enum>())
        spellings << nameOf(value);
    return spellings;
}

template <class Enum>
std::optional<Enum> fromName(const QString& name)
{
    const qsizetype index = allNames<Enum>().indexOf(name);
    return index < 0 ? std::nullopt : std::optional(static_cast<Enum>(index));
}

} // namespace ledgerdesk

#pragma once

#include <QList>
#include <QString>
#include <array>

namespace ledgerdesk {

/// In characters. Of a longer value only the start is ever read.
inline constexpr qint64 longestValue = 20'000'000;

/// How much of many rows is held at one time.
inline constexpr qint64 charactersAtOnce = 8'000'000;

/// One stored value as the server's own text, so that it can be compared and written back exactly.
struct Cell {
    /// Number is for engines that type each value and not each column. Bytes are held as hex digits. Cut is
    /// the start of a value, and is never written anywhere in its place.
    enum class Kind : quint8 { Null, Text, Number, Bytes, Cut };
    Kind kind = Kind::Null;
    QString text;

    static Cell ofText(QString text) { return {Kind::Text, std::move(text)}; }
    static Cell ofInteger(qint64 number) { return {Kind::Number, QString::number(number)}; }

    bool isNull() const { return kind == Kind::Null; }
    bool isCut() const { return kind == Kind::Cut; }
    /// For showing, where the work on all of a long value would be wasted.
    Cell start(qsizetype length) const { return {kind, text.left(length)}; }
    qint64 integer() const { return text.toLongLong(); }
    bool isTrue() const { return text == u"1" || text == u"true"; }
    bool operator==(const Cell&) const = default;
};

constexpr auto names(Cell::Kind)
{
    return std::array{"null", "text", "number", "bytes", "cut"};
}

inline size_t qHash(const Cell& cell, size_t seed = 0)
{
    return qHashMulti(seed, static_cast<int>(cell.kind), cell.text);
}

using Row = QList<Cell>;

inline qint64 charactersIn(const Row& row)
{
    qint64 characters = 0;
    for (const Cell& cell : row)
        characters += cell.text.size();
    return characters;
}

} // namespace ledgerdesk

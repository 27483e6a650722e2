#pragma once

#include "core/base/zone.h"

#include <array>
#include <memory>
#include <stop_token>

namespace ledgerdesk {

enum class ExportFormat { Csv, Xlsx, JsonLines };
constexpr auto names(ExportFormat)
{
    return std::array{"csv", "xlsx", "jsonl"};
}

/// One value of a row. Its text is what a format with no type for it writes.
struct Value {
    enum class Kind : quint8 { Null, Text, Number, Flag, Time, Json };

    Kind kind = Kind::Null;
    QString text;
    Instant time;

    static Value textOrNull(const QString& text) { return text.isEmpty() ? Value() : Value{Kind::Text, text}; }
    static Value ofFlag(bool set) { return {Kind::Flag, set ? QStringLiteral("true") : QStringLiteral("false")}; }
};

/// Rows on their way to a file, in whichever form its format wants them.
struct EncodedRows {
    QByteArray bytes;
    QList<QList<Value>> values;
    qsizetype size = 0; ///< Roughly, in bytes.
};

/// A table being written. Unless it is committed, no file appears and an existing one is left as it was.
class TableFile {
public:
    virtual ~TableFile() = default;

    /// Whether Value::time is looked at.
    virtual bool hasTimes() const { return false; }
    /// May be called on several threads at once.
    virtual void encode(const QList<Value>& row, EncodedRows& rows) const = 0;
    virtual Result<> append(const EncodedRows& rows) = 0;
    /// Returns how many values were too long for the format, and so were cut.
    virtual Result<qint64> commit(const std::stop_token& stop) = 0;
};

struct TableLayout {
    QString title;
    QStringList headings;
    Zone zone;
};

/// In the format that the name ends in.
Result<std::unique_ptr<TableFile>> createTableFile(const QString& path, const TableLayout& layout);

} // namespace ledgerdesk

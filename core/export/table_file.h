#pragma once

#include "core/model/value.h"

#include <array>
#include <memory>
#include <stop_token>

namespace ledgerdesk {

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

} // namespace ledgerdesk

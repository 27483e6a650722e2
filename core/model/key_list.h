#pragma once

#include "core/base/result.h"

#include <QSet>
#include <QStringList>

#include <functional>

namespace ledgerdesk {

inline constexpr qsizetype mostKeys = 250'000;

/// What a list of keys is read against.
struct KeySource {
    QStringList columns; ///< Of the ledger's key.
    /// Gives at least those of some texts that are keys. Without it, none is.
    std::function<Result<QSet<QString>>(const QStringList&)> known;
};

/// Reads keys from a table that has a column of them (CSV or JSON Lines), or else one a line, as copied from a
/// spreadsheet or a ticket. Padding, bullets and quotes are dropped, unless there is a key that has them. A list with
/// no key is an error: it must not pass for "no filter".
Result<QStringList> parseKeyList(const QString& text, const KeySource& source = {});

/// The text of a file, or of standard input if the path is "-".
Result<QString> readKeyList(const QString& path);

} // namespace ledgerdesk

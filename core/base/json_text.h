#pragma once

#include <QString>

// JSON is handled as text here: a parser would round long numbers and reorder members.
namespace ledgerdesk {

/// The position just past the token (string, number, word, punctuation or white space) that begins at `start`.
qsizetype jsonTokenEnd(QStringView json, qsizetype start);

/// The text of a string token, which may have been cut short.
QString unquotedJson(QStringView token);
QString quotedJson(const QString& text);

/// Whether the text begins as an object or array does.
bool looksLikeJson(QStringView text);

/// Whether it is one JSON value of any kind.
bool isJson(const QString& text);
/// Valid JSON on one line.
QString compactJson(QStringView json);

/// An object or array, indented. Any other text comes back as it is.
QString indentedJson(const QString& text);

} // namespace ledgerdesk

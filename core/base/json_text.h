#pragma once

#include <QString>

// JSON is handled as text here: a parser would round long numbers and reorder members.
namespace ledgerdesk {

/// The position just past the token (string, number, word, punctuation or white space) that begins at `start`.
qsizetype jsonTokenEnd(QStringView json, qsizetype start);

qsizetype skipJsonSpace(QStringView json, qsizetype at);
/// The position just past the value that begins at `at`.
qsizetype jsonValueEnd(QStringView json, qsizetype at);

/// A member of an object or an item of an array, within its text.
struct JsonPart {
    QString name;
    qsizetype begin = 0; ///< Of its name, if it has one.
    qsizetype start = 0; ///< Of its value.
    qsizetype end = 0;

    QString in(const QString& json) const { return json.sliced(start, end - start); }
};

/// None if the text is not an object or an array.
QList<JsonPart> jsonParts(QStringView json);
/// The text of a member's value; empty if there is no such member.
QString jsonMember(const QString& json, const QString& name);
/// The object with that member set or added, and every other character as it was.
QString withJsonMember(QString json, const QString& name, const QString& value);
/// A string's text, or any other value as it is written.
QString plainJson(const QString& value);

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

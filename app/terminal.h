#pragma once

#include "core/base/result.h"
#include "core/model/ssh_question.h"

#include <QJsonObject>
#include <QJsonValue>
#include <QStringList>

#include <functional>
#include <stop_token>
#include <thread>

// Everything that is printed passes through here, so that no stored text can steer the terminal.
namespace ledgerdesk {

/// Data, to standard output.
void print(const QString& text);
/// A message, to standard error.
void tell(const QString& text);
/// A line on standard error that the next one overwrites, if that is a terminal. An empty one clears it.
void showProgress(const QString& text);
/// Fails unless everything printed has been written.
Result<> flushOutput();

/// Prints rows in aligned columns, which widen as more rows come. A heading that starts with ">" is aligned right.
class TextTable {
public:
    explicit TextTable(QStringList headings) : m_headings(std::move(headings)) {}
    void print(QList<QStringList> rows);

private:
    QStringList m_headings;
    QList<qsizetype> m_widths;
};

/// A member that may be too long to hold as JSON all at once.
struct LongArray {
    QString name;
    QList<qsizetype> items;
    std::function<QJsonValue(qsizetype)> jsonOf;
};

/// On one line.
void printJsonLine(const QJsonObject& object);
void printJson(QJsonObject object, const QList<LongArray>& arrays = {});

/// Prints an array an item at a time. Unless it is finished it stays unclosed, so that a broken read cannot pass for a
/// whole one.
class JsonList {
public:
    void add(const QJsonObject& item);
    void finish() const;

private:
    bool m_begun = false;
};

/// Asks without echo. Nothing if standard input is not a terminal.
std::optional<QString> askPassword(const QString& prompt);

/// The same, with an echo where the answer is no secret.
std::optional<QString> askForSsh(const SshQuestion& question);

/// While it lives, Ctrl+C and SIGTERM request a stop instead of ending the program. Make it before any other thread.
class Interruption {
public:
    Interruption();
    std::stop_token token() const { return m_source.get_token(); }

private:
    std::stop_source m_source;
    std::jthread m_listener;
};

} // namespace ledgerdesk

#include "app/terminal.h"

#include "core/base/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTextStream>

#include <csignal>
#include <ranges>
#include <termios.h>
#include <unistd.h>

namespace ledgerdesk {

namespace {

int outputFailure = 0; ///< The first errno.

void noteOutput()
{
    if (std::ferror(stdout) != 0 && outputFailure == 0)
        outputFailure = errno;
}

void write(FILE* stream, const QString& text)
{
    const QByteArray bytes = text.toUtf8();
    std::fwrite(bytes.constData(), 1, bytes.size(), stream);
    noteOutput();
}

QString safeLines(const QString& text)
{
    return textsOf(text.split('\n'), printable).join('\n') + '\n';
}

/// JSON's own escapes stop short of the characters above ASCII that a terminal obeys. printable() spells those as JSON
/// does.
QString jsonText(const QJsonObject& object)
{
    return printable(QString::fromUtf8(QJsonDocument(object).toJson(QJsonDocument::Compact)));
}

/// Indented as a member's are.
void printItems(const LongArray& array)
{
    for (const auto& [place, item] : std::views::enumerate(array.items)) {
        const QString json = QString::fromUtf8(QJsonDocument(QJsonArray{array.jsonOf(item)}).toJson());
        const QString inner = json.section('\n', 1, -3).replace("\n", "\n    ");
        print("    " + inner + (place + 1 < array.items.size() ? "," : ""));
    }
}

} // namespace

void print(const QString& text)
{
    write(stdout, safeLines(text));
}

void tell(const QString& text)
{
    std::fflush(stdout);
    noteOutput();
    write(stderr, safeLines(text));
}

void showProgress(const QString& text)
{
    if (isatty(STDERR_FILENO) != 0)
        write(stderr, "\r\x1b[K" + text);
}

Result<> flushOutput()
{
    std::fflush(stdout);
    noteOutput();
    return outputFailure == 0 ? Result<>()
                              : fail(tr("The output could not be written: %1.").arg(qt_error_string(outputFailure)));
}

void TextTable::print(QList<QStringList> rows)
{
    if (m_widths.isEmpty() && !rows.isEmpty()) {
        m_widths.resize(m_headings.size());
        rows.prepend(
            textsOf(m_headings, [](const QString& heading) { return heading.mid(heading.startsWith('>') ? 1 : 0); }));
    }
    constexpr qsizetype widest = 80;
    for (QStringList& row : rows) {
        row = textsOf(row, printable);
        for (const auto& [width, text] : std::views::zip(m_widths, row))
            width = std::max(width, std::min(text.size(), widest));
    }
    for (const QStringList& row : rows) {
        QString line;
        for (const auto& [heading, width, text] : std::views::zip(m_headings, m_widths, row))
            line += (heading.startsWith('>') ? text.rightJustified(width) : text.leftJustified(width)) + "  ";
        while (line.endsWith(' '))
            line.chop(1);
        write(stdout, line + '\n');
    }
}

void printJson(QJsonObject object, const QList<LongArray>& arrays)
{
    for (const LongArray& array : arrays)
        object[array.name] = QJsonArray();
    QTextStream json(QJsonDocument(object).toJson());
    for (QString line; json.readLineInto(&line);) {
        print(line);
        for (const LongArray& array : arrays) {
            if (line == QString("    \"%1\": [").arg(array.name))
                printItems(array);
        }
    }
}

void printJsonLine(const QJsonObject& object)
{
    write(stdout, jsonText(object) + '\n');
}

void JsonList::add(const QJsonObject& item)
{
    write(stdout, (std::exchange(m_begun, true) ? ",\n" : "[\n") + jsonText(item));
}

void JsonList::finish() const
{
    write(stdout, m_begun ? "\n]\n" : "[]\n");
}

std::optional<QString> askPassword(const QString& prompt)
{
    termios usual{};
    if (tcgetattr(STDIN_FILENO, &usual) != 0)
        return std::nullopt;
    termios quiet = usual;
    quiet.c_lflag &= ~static_cast<tcflag_t>(ECHO);
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &quiet);
    write(stderr, printable(prompt));
    QString password = QTextStream(stdin).readLine();
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual);
    write(stderr, "\n");
    return password;
}

std::optional<QString> askForSsh(const SshQuestion& question)
{
    if (!question.isYesOrNo() || isatty(STDIN_FILENO) == 0)
        return askPassword(question.text + ' ');
    write(stderr, safeLines(question.text).chopped(1) + ' ');
    const QString answer = QTextStream(stdin).readLine();
    return answer.isNull() ? std::nullopt : std::optional(answer);
}

Interruption::Interruption()
{
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGINT);
    sigaddset(&wanted, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
    m_listener = std::jthread([this, wanted](const std::stop_token& finished) {
        const std::stop_callback wake(finished, [self = pthread_self()] { pthread_kill(self, SIGINT); });
        // A second one is from someone who will not wait. That is safe too: an open transaction rolls back.
        for (int received = 0; sigwait(&wanted, &received) == 0 && !finished.stop_requested();) {
            if (!m_source.request_stop())
                _exit(128 + received);
        }
    });
}

} // namespace ledgerdesk

#include "app/context.h"
#include "core/base/text.h"
#include "core/service/demo.h"
#include "core/service/tunnels.h"
#include "ui/main_window.h"

#include <QApplication>
#include <QCoreApplication>
#include <QGuiApplication>
#include <QLoggingCategory>
#include <QMessageLogContext>

#include <unistd.h>

using namespace ledgerdesk;

namespace {

constexpr std::array displayVariables{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"};

char** programArguments = nullptr;

/// Qt aborts if the display that the environment names cannot be reached. Starting again with none named does not.
void restartWithoutDisplay(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message)
{
    if (type != QtFatalMsg)
        return tell(message);
    for (const char* variable : displayVariables)
        qunsetenv(variable);
    execv("/proc/self/exe", programArguments);
}

Exit summarizeInstead(Arguments arguments)
{
    if (arguments.ledger.isEmpty()) {
        if (const Result<> written = freshenBuiltInDemo(); !written)
            return complain(written.error());
        arguments.ledger = builtInDemo().address.database;
    }
    arguments.command = Command::Summary;
    const Exit status = runCommand(arguments);
    tell(tr(
        "\nThere is no display here, so that was the summary. For the window, run this on a desktop or over ssh -X.\n"
        "--help lists the commands, all of which work without one."));
    return status;
}

Exit openWindow(const Arguments& arguments, char** argv)
{
    int argc = 1;
    programArguments = argv;
    qInstallMessageHandler(restartWithoutDisplay);
    const QApplication application(argc, argv);
    qInstallMessageHandler(nullptr);
    QApplication::setDesktopFileName("ledgerdesk");

    const Result<Zone> zone = Zone::named(arguments.zone);
    const Result<Definition> definition = arguments.ledger.isEmpty() ? Definition() : definitionFrom(arguments);
    if (!zone)
        return complain(zone.error());
    if (!definition && definition.error().kind == Error::Kind::Usage)
        return complain(definition.error());
    MainWindow window;
    window.offerWorker(arguments.worker);
    if (arguments.zone != Arguments().zone)
        window.setZone(*zone);
    if (arguments.ledger.isEmpty())
        window.start();
    else
        window.open(definition);
    window.show();
    return QApplication::exec() == 0 ? Exit::Done : Exit::Error;
}

} // namespace

int main(int argc, char** argv) // NOLINT(bugprone-exception-escape): only running out of memory throws
{
    if (const std::optional<int> status = runForSsh(argc, argv))
        return *status;
    QCoreApplication::setApplicationName("ledgerdesk");
    QCoreApplication::setApplicationVersion(LEDGERDESK_VERSION);
    const std::variant<Arguments, Exit> parsed = parseArguments(argc, argv);
    if (const Exit* status = std::get_if<Exit>(&parsed))
        return static_cast<int>(*status);
    const auto& arguments = std::get<Arguments>(parsed);
    if (arguments.command == Command::Window && !std::ranges::all_of(displayVariables, qEnvironmentVariableIsEmpty))
        return static_cast<int>(openWindow(arguments, argv));

    int programNameOnly = 1;
    if (arguments.command == Command::Report) { // Which needs fonts, but no display.
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qunsetenv("QT_QPA_PLATFORMTHEME");
        QLoggingCategory::setFilterRules("default.warning=false"); // Such as that cron gives it no runtime folder.
        const QGuiApplication application(programNameOnly, argv);
        return static_cast<int>(runCommand(arguments));
    }
    const QCoreApplication application(programNameOnly, argv);
    return static_cast<int>(arguments.command == Command::Window ? summarizeInstead(arguments) : runCommand(arguments));
}

#include "tests/support/sandbox.h"

#include "tests/support/expect.h"
#include "tests/support/servers.h"

#include <QLocale>

namespace ledgerdesk {

void enterSandbox()
{
    for (const QString& name : QProcessEnvironment::systemEnvironment().keys()) {
        if (name.startsWith("PG") || name.startsWith("MYSQL") || name.endsWith("DISPLAY") || name.startsWith("LC_") ||
            name.startsWith("KDE_") || name == "XDG_CURRENT_DESKTOP")
            qunsetenv(qPrintable(name));
    }
    for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"}) {
        QDir().mkdir(scratchPath(name), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        qputenv(name, scratchPath(name).toUtf8());
    }
    qputenv("DBUS_SESSION_BUS_ADDRESS",
            qEnvironmentVariable("LEDGERDESK_TEST_BUS", "unix:path=" + scratchPath("no-bus")).toUtf8());
    qputenv("LANG", "C.UTF-8");
    qputenv("TZ", "Asia/Tokyo");
    if (!qEnvironmentVariableIsSet("RC_PARAMS"))
        qputenv("RC_PARAMS", "seed=20270102");
}

int runTests(int argc, char** argv)
{
    testing::InitGoogleMock(&argc, argv);
    const int status = RUN_ALL_TESTS();
    stopSharedServers();
    const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
    std::printf("%d passed, %d failed\n", tests.successful_test_count(), tests.failed_test_count());
    return status;
}

} // namespace ledgerdesk

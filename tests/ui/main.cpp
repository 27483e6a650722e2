#include "core/service/tunnels.h"
#include "tests/support/sandbox.h"

#include <QApplication>
#include <QDir>

#include <gtest/gtest.h>

namespace {

/// So that no window starts on the ledgers and preferences that an earlier test saved.
class FreshSettings : public testing::EmptyTestEventListener {
public:
    void OnTestStart(const testing::TestInfo& /*test*/) override
    {
        QDir(qEnvironmentVariable("XDG_CONFIG_HOME")).removeRecursively();
    }
};

} // namespace

int main(int argc, char** argv)
{
    if (const std::optional<int> status = ledgerdesk::runForSsh(argc, argv))
        return *status;
    ledgerdesk::enterSandbox();
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    testing::UnitTest::GetInstance()->listeners().Append(new FreshSettings);
    return ledgerdesk::runTests(argc, argv);
}

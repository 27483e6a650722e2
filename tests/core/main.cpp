#include "core/service/tunnels.h"
#include "tests/support/sandbox.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    if (const std::optional<int> status = ledgerdesk::runForSsh(argc, argv))
        return *status;
    ledgerdesk::enterSandbox();
    const QCoreApplication application(argc, argv);
    return ledgerdesk::runTests(argc, argv);
}

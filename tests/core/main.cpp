#include "tests/support/sandbox.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    ledgerdesk::enterSandbox();
    const QCoreApplication application(argc, argv);
    return ledgerdesk::runTests(argc, argv);
}

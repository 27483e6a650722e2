#include "tests/support/sandbox.h"

#include <QApplication>

int main(int argc, char** argv)
{
    ledgerdesk::enterSandbox();
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    return ledgerdesk::runTests(argc, argv);
}

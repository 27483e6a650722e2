#include "core/service/saving.h"

#include <QCoreApplication>
#include <QThreadPool>

namespace ledgerdesk {

namespace {

QThreadPool& saver()
{
    static QThreadPool* const pool = [] {
        auto* made = new QThreadPool(qApp);
        made->setMaxThreadCount(1);
        return made;
    }();
    return *pool;
}

} // namespace

void saveInBackground(std::function<void()> save)
{
    saver().start(std::move(save));
}

void waitForSaves()
{
    saver().waitForDone();
}

} // namespace ledgerdesk

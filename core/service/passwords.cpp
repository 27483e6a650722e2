#include "core/service/passwords.h"

#include "core/base/time.h"
#include "core/connect/keychain.h"

#include <QCoreApplication>
#include <QHash>

#include <future>

namespace ledgerdesk {

namespace {

/// By address. Only the main thread touches it.
QHash<QString, QString>& known()
{
    static QHash<QString, QString> passwords;
    return passwords;
}

} // namespace

QString savedPassword(const Address& address, const std::stop_token& stop)
{
    const auto answer = std::make_shared<std::promise<QString>>();
    std::future<QString> answered = answer->get_future();
    QMetaObject::invokeMethod(qApp, [address, answer] {
        if (known().contains(address.text()))
            return answer->set_value(known()[address.text()]);
        recallPassword(address, qApp, [address, answer](const QString& password) {
            if (!password.isEmpty())
                known()[address.text()] = password;
            answer->set_value(password);
        });
    });
    while (answered.wait_for(5ms) != std::future_status::ready) {
        if (stop.stop_requested())
            return {};
        QCoreApplication::processEvents(); // Which is what answers, if this is the main thread.
    }
    return answered.get();
}

void savePassword(const Address& address, QObject* receiver, const std::function<void()>& ifNoKeychain)
{
    if (address.password.isEmpty() || std::exchange(known()[address.text()], address.password) == address.password)
        return;
    rememberPassword(address, receiver, [ifNoKeychain](bool saved) {
        if (!saved)
            ifNoKeychain();
    });
}

} // namespace ledgerdesk

#include "core/connect/keychain.h"

#include <qt6keychain/keychain.h>

namespace ledgerdesk {

namespace {

template <class Job>
Job* newJob(const Address& address)
{
    auto* job = new Job("ledgerdesk"); // It deletes itself when it has finished.
    // The options are part of the name, so that a file which turns TLS off is not handed the password of one that has
    // it on.
    job->setKey(address.text());
    job->setInsecureFallback(false);
    return job;
}

} // namespace

void recallPassword(const Address& address, QObject* receiver, std::function<void(const QString&)> answer)
{
    auto* job = newJob<QKeychain::ReadPasswordJob>(address);
    QObject::connect(job, &QKeychain::Job::finished, receiver, [job, answer = std::move(answer)] {
        answer(job->error() == QKeychain::NoError ? job->textData() : QString());
    });
    job->start();
}

void rememberPassword(const Address& address, QObject* receiver, std::function<void(bool)> answer)
{
    auto* job = newJob<QKeychain::WritePasswordJob>(address);
    job->setTextData(address.password);
    QObject::connect(job, &QKeychain::Job::finished, receiver,
                     [job, answer = std::move(answer)] { answer(job->error() == QKeychain::NoError); });
    job->start();
}

} // namespace ledgerdesk

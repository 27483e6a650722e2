#include "core/backends/sql/spare_links.h"

#include "core/base/pause.h"

#include <QDeadlineTimer>

#include <csignal>
#include <thread>

namespace ledgerdesk {

namespace {

struct Spare {
    LinkUse use;
    OpenLink link;
    QDeadlineTimer end{30s};
};

class SpareLinks {
public:
    void add(Spare spare)
    {
        constexpr qsizetype mostSpares = 12;
        std::unique_lock lock(m_mutex);
        m_spares << std::move(spare);
        const QList<Spare> closing = m_spares.size() > mostSpares ? QList{m_spares.takeFirst()} : QList<Spare>();
        lock.unlock();
    }

    /// The newest first. They are closed by the caller, and so not under the lock.
    QList<Spare> take(const std::function<bool(const Spare&)>& test,
                      qsizetype most = std::numeric_limits<qsizetype>::max())
    {
        const std::scoped_lock lock(m_mutex);
        QList<Spare> taken;
        for (qsizetype place = m_spares.size() - 1; place >= 0 && taken.size() < most; --place) {
            if (test(m_spares[place]))
                taken << m_spares.takeAt(place);
        }
        return taken;
    }

private:
    std::mutex m_mutex;
    QList<Spare> m_spares;
    std::jthread m_closer{[this](const std::stop_token& stop) {
        // It may have started before the program said which thread takes Ctrl+C.
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        while (pauseUntil(std::chrono::steady_clock::now() + 1s, stop))
            take([](const Spare& spare) { return spare.end.hasExpired(); });
    }};
};

std::shared_ptr<SpareLinks> spareLinks(bool begins = false)
{
    static std::mutex mutex;
    static std::weak_ptr<SpareLinks> kept;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<SpareLinks> spares = kept.lock();
    if (!spares && begins)
        kept = spares = std::make_shared<SpareLinks>();
    return spares;
}

} // namespace

std::shared_ptr<void> keepSpareLinks()
{
    return spareLinks(true);
}

bool areSpareLinksKept()
{
    return spareLinks() != nullptr;
}

void offerSpareLink(const LinkUse& use, OpenLink link)
{
    if (const std::shared_ptr<SpareLinks> spares = spareLinks())
        spares->add({use, std::move(link)});
}

std::optional<OpenLink> takeSpareLink(const LinkUse& use)
{
    const std::shared_ptr<SpareLinks> spares = spareLinks();
    const QList<Spare> found =
        spares ? spares->take([&](const Spare& spare) { return spare.use == use; }, 1) : QList<Spare>();
    return found.isEmpty() ? std::nullopt : std::optional(found.first().link);
}

void dropSpareLinks(const Address& address)
{
    if (const std::shared_ptr<SpareLinks> spares = spareLinks())
        spares->take([&](const Spare& spare) { return spare.use.address == address; });
}

} // namespace ledgerdesk

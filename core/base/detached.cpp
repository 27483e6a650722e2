#include "core/base/detached.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace ledgerdesk {

bool endsWithin(Duration patience, std::function<void()> work, const std::stop_token& stop)
{
    struct Shared {
        std::mutex mutex;
        std::condition_variable_any changed;
        bool ended = false;
    };
    const auto shared = std::make_shared<Shared>();
    std::thread thread([shared, work = std::move(work)] {
        work();
        const std::scoped_lock lock(shared->mutex);
        shared->ended = true;
        shared->changed.notify_all();
    });
    std::unique_lock lock(shared->mutex);
    const bool ended = shared->changed.wait_for(lock, stop, patience, [&] { return shared->ended; });
    lock.unlock();
    ended ? thread.join() : thread.detach();
    return ended;
}

} // namespace ledgerdesk

#include "core/store/ranges.h"

#include "core/store/store.h"

#include <atomic>
#include <cmath>
#include <mutex>
#include <thread>

namespace ledgerdesk {

Result<QList<IdSpan>> divideIds(Surveyor& store, const Filter& filter, qint64 rangeRows, qint64 tailRows)
{
    QList<IdSpan> whole{IdSpan()};
    if (!filter.keys.isEmpty() || !store.table())
        return whole;
    const std::optional<IdLayout> layout = TRY(store.table()->idLayout(tailRows));
    if (!layout || !layout->tailStart)
        return whole;
    // Ids may be far apart, so the number of rows is judged from how dense the newest are.
    const auto real = [](qint64 id) { return static_cast<long double>(id); };
    const qint64 top = *layout->tailStart;
    const long double width = real(top) - real(layout->all.low);
    const long double rows = width * real(tailRows) / (real(layout->all.high) - real(top));
    if (rows < real(std::min(rangeRows / 4, fewRows / 2)))
        return whole;
    constexpr long double mostParts = 1000;
    const long double needed = std::ceil(rows / real(rangeRows));
    // An even number, so that neither connection is left to finish alone.
    const long double parts =
        std::min({rows > fewRows ? std::ceil(needed / 2) * 2 : needed, mostParts, std::ceil(width)});

    QList<IdSpan> spans{{top + 1, IdSpan().high}};
    for (qint64 part = 1; real(part) < parts; ++part)
        spans << IdSpan{static_cast<qint64>(real(top) - width * real(part) / parts) + 1, spans.last().low - 1};
    return spans << IdSpan{IdSpan().low, spans.last().low - 1};
}

Result<> onTwoConnections(Surveyor& store, qsizetype count, const std::function<Result<>(Surveyor&, qsizetype)>& work)
{
    std::atomic<qsizetype> next = 0;
    std::once_flag failed;
    Result<> outcome;
    const auto drain = [&](Surveyor& worker) {
        for (qsizetype index = next++; index < count; index = next++) {
            if (Result<> worked = work(worker, index); !worked) {
                next = count;
                std::call_once(failed, [&] { outcome = worked; });
            }
        }
    };
    {
        std::jthread helper;
        if (count > 2 && store.ledger().readersOverlap) {
            helper = std::jthread([&, ledger = store.ledger(), opener = store.opener()] {
                const std::unique_ptr<Store> second = openStore(ledger, opener);
                if (second->recentClock()) // If the server allows no second connection, the first does it all.
                    drain(*second);
            });
        }
        drain(store);
    }
    return outcome;
}

} // namespace ledgerdesk

#pragma once

#include "core/backends/redis/record_rows.h"
#include "core/model/tally.h"
#include "core/store/run_maker.h"
#include "core/store/state_reader.h"

#include <atomic>
#include <memory>
#include <mutex>

namespace ledgerdesk {

/// All of a ledger's keys as one scan found them, each with just enough to count, filter and order it by.
struct KeyIndex {
    struct Item {
        QByteArray key;
        Instant firstSeen = undated;
        qint32 duplicates = 0;
        qint32 workflow = 0;
        qint32 open = -1;        ///< Its place among `open`, if it is pending or failed.
        qint32 millisTaken = -1; ///< If it is done, and shows that.
        State state = State::Other;
    };

    QList<Item> items;
    QStringList workflows;
    Runs open; ///< Without their payloads.
    QStringList stateWords;
};

/// Turns records into runs.
class RunsOfRecords {
public:
    explicit RunsOfRecords(const Ledger& ledger) : m_rows(ledger.table), m_states(ledger), m_maker(ledger) {}

    Run of(const Record& record, Instant now) const;

private:
    RecordRows m_rows;
    StateReader m_states;
    RunMaker m_maker;
};

/// The latest index of a ledger, which all its stores in this process share, so that the window scans once and not once
/// for each thread.
class SharedIndex {
public:
    enum class Age {
        Any,
        New, ///< From a scan that has not ended yet.
    };

    static std::shared_ptr<SharedIndex> of(const Ledger& ledger);

    Result<std::shared_ptr<const KeyIndex>> get(const Ledger& ledger, RedisClient& client, Age age,
                                                const std::function<void(double)>& progress = {});
    bool hasAny() const { return m_scans > 0; }
    /// After a repair, which a scan that is under way may have missed.
    void noteChange() { ++m_changes; }

private:
    std::timed_mutex m_scanning;
    std::mutex m_publishing;
    std::shared_ptr<const KeyIndex> m_index;
    qint64 m_changesSeen = 0;
    std::atomic<qint64> m_scans = 0;
    std::atomic<qint64> m_changes = 0;
    std::atomic<double> m_progress = 0;
};

} // namespace ledgerdesk

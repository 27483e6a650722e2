#pragma once

#include "core/ledger/key_list.h"
#include "core/store/changes.h"
#include "core/store/images.h"
#include "core/store/queries.h"

#include <functional>
#include <memory>
#include <stop_token>

namespace ledgerdesk {

/// Reading and changing one ledger. A store belongs to the thread that first uses it, and connects when it must.
/// Nothing but change() and changeTrigger() can write.
class Store {
public:
    virtual ~Store() = default;

    virtual const Ledger& ledger() const = 0;
    /// From now on, claims are judged by these.
    virtual void useThresholds(const Thresholds& thresholds) = 0;
    /// See Connection::setStop.
    virtual void setStop(std::stop_token stop) = 0;
    virtual std::stop_token stop() const = 0;
    /// The database's clock.
    virtual Result<Instant> now() = 0;

    /// Runs, newest first. Fewer than the limit means that there are no more.
    virtual Result<Runs> page(const PageQuery& query) = 0;
    /// Every matching run among those ids, whole, in constant memory and short reads.
    virtual Result<> each(const Filter& filter, IdSpan ids, const std::function<Result<>(const Run&)>& take) = 0;
    /// The last rows added, cheaply.
    virtual Result<Runs> recent(qint64 limit) = 0;
    virtual Result<QList<Standing>> standings(const QList<RunRef>& runs, const StandingsQuery& query) = 0;

    /// Nothing if the ledger is empty or has no range column.
    virtual Result<std::optional<IdLayout>> idLayout(qint64 tailRows) = 0;
    virtual Result<Slice> count(const CountQuery& query) = 0;
    /// One tally for each of these rows that is still there, in `claims` or `settled`.
    virtual Result<Slice> recount(const KnownClaims& claims, Duration grain) = 0;
    /// To the minute, rounded up to the longest in it. Runs that waited for a repair are left out.
    virtual Result<DurationsByWorkflow> durations(const DurationQuery& query) = 0;
    /// Whether an index finds the runs that were first seen since some time.
    virtual Result<bool> isIndexedByTime() = 0;
    /// Duplicates that are recorded outside the runs' own rows. A tally's `rows` are those that the record covers.
    virtual Result<Slice> countLoggedDuplicates(const CountQuery& query) = 0;

    /// Statements for the indexes that would spare a large ledger a scan for each page or key. They are never run.
    virtual Result<QStringList> helpfulIndexes() = 0;

    /// The rows of another table whose column holds one of the values, by that value.
    virtual Result<QMultiHash<QString, Image>> lookUp(const Related& related, const QStringList& values) = 0;

    /// Commonest first.
    virtual Result<QList<Frequent>> frequent(const FrequentQuery& query) = 0;
    /// Each key as its parts.
    virtual Result<QList<Row>> recentKeys(qint64 limit) = 0;
    virtual Result<QList<Row>> oddKeys(const OddKeyQuery& query) = 0;
    virtual Result<TableFacts> facts() = 0;

    /// Refuses, with the reason, if this repair cannot be made here. Changes nothing.
    virtual Result<Readiness> readiness(const RepairHeader& header, const QList<Example>& examples) = 0;
    /// Holds the batch's rows, changes those that it decides on, and audits them: all of that, or none of it.
    virtual Result<> change(const Batch& batch) = 0;
    virtual Result<AuditEntries> audit(const AuditQuery& query) = 0;

    /// The statements that install or remove the duplicate-counting trigger, or prune its log of what came before
    /// `cutoff`.
    struct TriggerWork {
        QStringList statements;
        bool byHandOnly = false;

        QString script() const { return statements.join(";\n") + ';'; }
    };
    virtual Result<TriggerWork> triggerWork(Action action, Instant cutoff) = 0;
    virtual Result<> changeTrigger(const RepairHeader& header, Instant cutoff) = 0;
};

std::unique_ptr<Store> makeStore(const Ledger& ledger, const std::stop_token& stop = {});

/// Hands on the runs of a Bounded read in order, with the values that were cut read again, a few rows at a time. Those
/// that are longer than `longestValue` stay cut.
Result<> eachUncut(Store& store, const Runs& runs, const std::function<Result<>(const Run&)>& take);

using TakeStandings = std::function<Result<>(const QList<qsizetype>& places, const QList<Standing>&)>;

/// Hands on the standing of each run, with its row as whole as it can be read, a bounded amount at a time. They come in
/// no set order, each with its place among `runs`.
Result<> eachStanding(Store& store, const QList<RunRef>& runs, Purpose purpose, const TakeStandings& take);

/// Every entry that matches, up to the query's limit, a bounded amount at a time.
Result<> eachAuditEntry(Store& store, AuditQuery query, const std::function<Result<>(const AuditEntries&)>& take);

/// Knows the keys in the ledger and in its audit. A key that a release deleted must not pass for a tidier one.
KeySource keySourceOf(Store& store);

} // namespace ledgerdesk

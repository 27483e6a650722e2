#pragma once

#include "core/ledger/audit.h"
#include "core/ledger/filter.h"
#include "core/ledger/ledger.h"
#include "core/ledger/tally.h"

#include <QJsonObject>

#include <functional>
#include <memory>
#include <stop_token>

namespace ledgerdesk {

/// How much of a row is read. Brief has what lists and rules need, with no payload and only the start of an error.
enum class Detail { Brief, Whole };

struct PageQuery {
    Filter filter;
    std::optional<Position> after;
    qint64 limit = 200;
    Detail detail = Detail::Brief;
    bool withDuplicates = true; ///< Also where that takes a second query.
    /// Hints from the summary, which turn a scan into a range read. No run outside them is returned.
    std::optional<QList<IdSpan>> within;
    std::optional<Instant> notBefore;
    bool afresh = false;     ///< From nothing that a store may have kept.
    QStringList alsoColumns; ///< Whose starts a brief read has too.
};

struct CountQuery {
    Filter scope;
    IdSpan ids;
    Duration grain = 1h;
    qint64 mostTallies = 0;               ///< Past this many, they are no longer split by workflow.
    qint64 mostClaims = 0;                ///< Past this many, stuck claims share tallies.
    std::optional<Instant> notSince;      ///< Leaves out runs first seen from then on, and keeps those with no time.
    std::function<void(double)> progress; ///< For a store that can tell how far one count has got.
};

/// Claims to look at again: by id, or by identity where there is no range column.
struct KnownClaims {
    QList<qint64> ids;
    QList<Row> identities;
};

/// Where the ids lie.
struct IdLayout {
    IdSpan all;
    std::optional<qint64> tailStart; ///< The id of the n-th newest row, if there are that many.
};

/// What to count the commonest of.
enum class Topic {
    Errors,       ///< The starts of failed runs' errors.
    Duplicates,   ///< Keys, by their duplicate deliveries.
    RepeatedWork, ///< Keys with several done rows, by those.
};

struct FrequentQuery {
    Topic topic = Topic::Errors;
    Filter filter;
    IdSpan ids;
    qint64 limit = 10;
};

struct Frequent {
    QString text;
    qint64 count = 0;

    bool operator==(const Frequent&) const = default;
};

inline constexpr int errorStartLength = 200;

/// Keys that are missing, padded or contain one of `parts`, and those that the rest asks for.
struct OddKeyQuery {
    enum class Case { Any, Upper, Lower };

    IdSpan ids;
    QStringList parts;
    Case usual = Case::Any; ///< Keys with a letter in the other case are odd.
    qint64 length = 0;      ///< So are keys of this length, unless it is 0.
    qint64 limit = 5000;
};

/// A run as it stands now, among the other rows of its key.
struct Standing {
    Runs matches;        ///< The rows with its identity: none if it is gone, several if they cannot be told apart.
    Runs siblings;       ///< The other rows with its key.
    bool locked = false; ///< Someone else holds one of those rows.
    bool hasDependents = false; ///< Deleting it would reach another table.
};

/// Which run, and nothing more.
struct RunRef {
    Row identity;
    Row keyCells;
};

/// What to do to the rows of a batch.
struct Edit {
    qsizetype target = 0; ///< Its place in the batch.
    qint64 number = 0;
    qint64 undoesNumber = 0;
    // With neither of these, the repair's header says what is done.
    std::optional<Image> restore;  ///< For undo.
    QList<Assignment> assignments; ///< To the row, or of a new one if there is none.
    Instant restoreFrom;           ///< When `restore` was taken.
};

struct Batch {
    RepairHeader header;
    QList<RunRef> targets;
    /// Called while the rows are held, with the database's clock.
    std::function<QList<Edit>(const QList<Standing>&, Instant now)> decide;
    /// Called with each changed row before anything is committed. An error takes the whole batch back.
    std::function<Result<>(const Edit&, const std::optional<Run>& after, Instant now)> verify;
    bool deletes = false; ///< The edited rows.
};

/// What a repair would be like here.
struct Readiness {
    QString statement; ///< What would be sent, for people to read.
    bool hasTriggers = false;
    bool mayInsert = true;
    bool seesAllKeys = true;
    QStringList cautions;
};

/// One row of a repair, to show its statement by.
struct Example {
    RunRef run;
    QList<Assignment> assignments;
};

/// Reading and changing one ledger. A store belongs to the thread that first uses it, and connects when it must.
/// Nothing but change() and changeTrigger() can write.
class Store {
public:
    virtual ~Store() = default;

    virtual const Ledger& ledger() const = 0;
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
    virtual Result<QList<Standing>> standings(const QList<RunRef>& runs, Detail detail,
                                              bool withDependents = false) = 0;

    /// Nothing if the ledger is empty or has no range column.
    virtual Result<std::optional<IdLayout>> idLayout(qint64 tailRows) = 0;
    virtual Result<Slice> count(const CountQuery& query) = 0;
    /// One tally for each of these rows that is still there, in `claims` or `settled`.
    virtual Result<Slice> recount(const KnownClaims& claims, Duration grain) = 0;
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

Image imageOf(const Ledger& ledger, const Row& row);
RunRef refOf(const Ledger& ledger, const Image& image);

/// What a release or a mark writes, unless it deletes.
QList<Assignment> assignmentsOf(const Ledger& ledger, const RepairHeader& header);
/// One of `before` and `after` may be null.
AuditEntry auditEntryOf(const Ledger& ledger, const RepairHeader& header, const Edit& edit, const Run* before,
                        const Run* after, Instant now);
/// As it may be shown or written out. Values are strings, so that no reader of the JSON rounds a number.
QJsonObject shownImage(const Ledger& ledger, const Image& image, Secrets secrets);
/// Every entry that matches, a page at a time.
Result<> eachAuditEntry(Store& store, AuditQuery query, const std::function<Result<>(const AuditEntries&)>& take);

inline RunRef refOf(const Run& run)
{
    return {run.identity, run.keyCells};
}

} // namespace ledgerdesk

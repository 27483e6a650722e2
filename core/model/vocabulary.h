#pragma once

#include <QString>

namespace ledgerdesk {

/// What a name or a stored word can suggest. Discovery knows no tables, only these.
enum class Sense {
    // Tables.
    LedgerTable,
    DuplicateLog,
    DeliveryLog,
    EntryTable,
    LockTable,
    MappingTable,
    ProgressTable,
    WorkerName,
    // Columns of those three.
    EntryKey,
    EntryValue,
    LockName,
    ForeignId,
    IdScope,
    // The keys of state entries.
    CursorName,
    CacheName,
    BufferName,
    IdListName,
    LockKey,
    LockEnd,
    Lifetime,
    Limit,
    ItemsName,
    // Columns that could be the key, best first.
    DedupKey,
    AnyKey,
    EventId,
    // Other columns.
    StateColumn,
    StepColumn,
    Workflow,
    LooseWorkflow,
    Holder,
    LockHolder,
    ExecutionId,
    WorkflowId,
    Attempts,
    MaxAttempts,
    Result,
    ResponseCode,
    Error,
    Value,
    Payload,
    BusinessId,
    DuplicateCounter,
    DeliveryCounter,
    BusyFlag,
    DoneFlag,
    SuccessFlag,
    FailedFlag,
    // Times.
    AnyTime,
    Milliseconds,
    LastSeenTime,
    ArrivalTime,
    CopiedTime, ///< In a log: one that is the same for every delivery of a key.
    LockTime,
    LeaseTime,
    ExpiryTime,
    BareExpiry,
    WorkerTime,
    PlannedTime,
    DueTime,
    HeartbeatTime,
    ClaimTime,
    FailTime,
    EndTime,
    FinishTime,
    UpdateTime,
    FirstTime,
    // State words.
    DoneWord,
    FailedWord,
    ClaimWord,
    WaitingWord,
    QueuedWord,
    DuplicateWord,
    AbandonedWord,
    // Words of a payment provider.
    PaidWord,
    DeclinedWord,
};

/// Whether a name, in any casing or style, suggests that sense.
bool suggests(const QString& name, Sense sense);

} // namespace ledgerdesk

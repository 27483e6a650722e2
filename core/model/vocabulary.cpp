#include "core/model/vocabulary.h"

#include "core/base/words.h"

#include <QRegularExpression>

#include <map>

namespace ledgerdesk {

namespace {

/// Each pattern is matched against a name's lower-case words, joined by spaces, from the start of a word.
const std::map<Sense, const char*>& patterns()
{
    using enum Sense;
    static const std::map<Sense, const char*> all{
        {LedgerTable,
         "ledger|idempoten|dedup|processed|handled|seen|inbox|outbox|webhook|claim|(run|job|task|queue)s?$"},
        {DuplicateLog, "dup(e|licate)?s?\\b|replay"},
        {DeliveryLog, "deliver(y|ies)\\b|receipts?\\b|hits\\b"},

        {EntryTable, "(states?|caches?|kv|key value|cursors?|checkpoints?|watermarks?|memory)( store| entries)?$"},
        {LockTable, "(locks?|mutex(es)?|leases|shedlock)$"},
        {MappingTable, "(maps?|mappings?|xrefs?|crosswalk)$"},
        {ProgressTable, "(steps?|events?|heartbeats?|beats|progress|checkpoints?|outputs?|attempts?)$"},
        {WorkerName, "worker|process|node|runner|agent|host|instance|executor|consumer|pod|session|owner|holder"},
        {EntryKey, "^((state|cache|cursor|entry|kv) )?(key|name)$"},
        {EntryValue, "^((state|cache|cached|cursor|entry|kv) )?(value|data|val)( json)?$"},
        {LockName, "^(lock )?(name|key)$|^resource( name| key| id)?$|^lock id$"},
        {ForeignId, "^(?!workflow|wf|execution|tenant|mapping)\\w+( \\w+)? (id|key|ref|uuid)$"},
        {IdScope, "(system|type|kind|entity|provider|namespace|tenant( id)?)$|^(source|target)$"},
        {CursorName,
         "cursor|last|latest|watermark|checkpoint|offset|since|bookmark|position|(page|sync|delta|continuation) token"},
        {CacheName, "cached?\\b|(access|auth|api|bearer|session) token"},
        {BufferName, "buffer|batch|queue|pending|accumul|outbox"},
        {IdListName, "seen|processed|handled|sent|known|done|dedup|ids$|ids? cache"},
        {LockKey, "((red)?lock(s|ed)?|mutex|leases?)\\b"},
        {LockEnd, "expir|until$|valid (to|thru|through)|^(release|ends?)( at| time)?$"},
        {Lifetime, "ttl|duration|timeout|lease|seconds|secs|minutes|millis|ms$"},
        {Limit, "ttl|time ?(out|limit)|lease|expir|visib|deadline|(max\\w*|lock|claim) (run "
                "?time|duration|seconds|secs|minutes|ms)"},
        {ItemsName, "^(items|data|list|values|entries|records|keys)$"},
        {DedupKey, "idem|dedup|unique key|uniqueness"},
        {AnyKey, "(?<!api |secret |access |private |public |partition |routing |state |cache )key$|fingerprint|nonce"},
        {EventId, "(event|evt|message|msg|request|delivery|webhook|external|transaction|txn?|operation|order|invoice|"
                  "payment|job|task|item|run|"
                  "correlation|source) ?(id|uuid|ref|no|number)$|(hash|digest|token|guid|ref|reference)$"},

        {StateColumn, "(?<!http |response )(status|state|outcome|disposition)$"},
        {StepColumn, "step|stage|phase|point$|checkpoint"},
        {Workflow, "(workflow|wf|flow|pipeline)( name)?$"},
        {LooseWorkflow, "(workflow|wf) id$|(job|task|event|message) (name|type|class|kind)$|"
                        "^(queue|handler|consumer|topic|scope|operation|source|provider|type|kind|name)( name)?$"},
        {Holder, "(execution|exec|worker|owner|holder|instance)( id| name)?$|(locked|claimed|leased|reserved) "
                 "by$|(lock|claim|lease|fenc\\w+) (id|token)$"},
        {LockHolder, "(locked|claimed|leased|reserved) by$|(lock|claim|lease) (id|token|owner|holder)$"},
        {ExecutionId, "(execution|exec)( id)?$"},
        {WorkflowId, "(workflow|wf) id$"},
        {Attempts, "^(?!max)(\\w+ )?(attempts?|retry|retries|tries)( count| number| no| made)?$"},
        {MaxAttempts, "max\\w* (attempts|retries|tries)|(attempt|retry) limit"},
        {Result, "(result|response|output)( body| data| json| payload)?$"},
        {Error, "(error|err|exception|failure)( message| msg| text| reason| details?)?$|fail reason"},
        {ResponseCode, "(response|http|status) code$|(response|http) status$"},
        {Value, "value$"},
        {Payload, "^(?!response|result|output)(\\w+ )?(payload|body|request|input|data|params)( json| hash)?$"},
        {BusinessId, "^(order|invoice|payment|charge|refund|booking|shipment|transaction)( id| no| number| ref)?$"},
        {DuplicateCounter, "dup(e|licate)?s?\\b|replay|redeliver|repeat"},
        {DeliveryCounter,
         "(seen|hit|delivery|receive|received|request) count|times (seen|received)|^(hits|deliveries|occurrences)$"},
        {BusyFlag, "^(is )?(processing|in progress|in flight|running|locked|pending|claimed|busy)$"},
        {DoneFlag, "^(is |has |was )?(processed|done|completed?|finished|handled|sent|delivered)$"},
        {SuccessFlag, "^(is |was )?(success|succeeded|successful|ok)$"},
        {FailedFlag, "^(is |has )?(failed|error|errored)$"},

        {AnyTime, "(at|on|time|timestamp|ts|date|until|since|epoch|utc|unix|expiry|expires|expiration|deadline|"
                  "heartbeat|seen|created|updated|started)( ms| millis| s| sec)?$"},
        {Milliseconds, "(ms|millis|milliseconds)$"},
        {ArrivalTime, "receiv|arriv|deliver|seen|logged|creat|insert|detect|record"},
        {CopiedTime, "first|origin|expir|event (time|creat|date)"},
        {LastSeenTime, "last (seen|received|deliver|hit|request)|dup(licate)?\\b|replay"},
        {LockTime,
         "(leased|locked|claimed|reserved|acquired|lock|claim)( acquired)?( at| on| time| ts| since)?( ms)?$"},
        {LeaseTime, "lease|(lock|claim|reserv|progress|processing|visib|invisib|hold|held)\\w* (\\w+ "
                    ")?(until|expir|timeout|deadline|end)|visible|deadline|timeout"},
        {ExpiryTime, "expir"},
        {BareExpiry, "^expir"},
        {WorkerTime, "(worker|holder|owner) (last )?seen|activity|last active"},
        {PlannedTime,
         "ttl|purge|delet|retain|keep|valid|next|retry (at|after)|schedul|^run (at|after)|available|due\\b|not before"},
        {DueTime, "schedul|^run (at|after)|available|due\\b|not before|next (run|attempt)"},
        {HeartbeatTime, "heart|beat|ping|alive|progress|touch|renew"},
        {ClaimTime, "start|claim|attempt|beg[aiu]n|picked|taken|processing|last run"},
        {FailTime, "fail|error|dead\\b|discard"},
        {EndTime, "finish|end(ed)?\\b|stopped|finaliz|resolved|closed"},
        {FinishTime, "complet|done|processed|succe|sent|handled|delivered|acked|published"},
        {UpdateTime, "updat|modif|chang"},
        {FirstTime, "creat|receiv|insert|first|seen|enqueu|queued|added|logged|recorded"},

        {DoneWord, "^(done|completed?|success(ful)?|succeeded|processed|finished|sent|ok|delivered|handled|committed|"
                   "published|applied|acked|synced)$"},
        {FailedWord, "^((permanent|permanently|fatal|retryable|terminal|processing) "
                     ")?(failed|failure|fail|error|errored|crashed|dead|dead letter|timed out|timeout)( \\w+)?$"},
        {ClaimWord, "^(processing|in ?progress|in ?process|in "
                    "?flight|running|started|claimed|locked|leased|reserved|acquired|active|executing|"
                    "working|sending|handling|busy)$"},
        {PaidWord, "^(paid|captured|settled|booked|cleared)$"},
        {DeclinedWord, "^(failed|declined|denied|rejected|refused|blocked)$"},
        {WaitingWord, "^(pending|new|received|created|waiting|open|initiated|incomplete|unprocessed)$"},
        {QueuedWord, "^(queued|enqueued|scheduled|ready|available|to ?do|retry|retrying|retryable|delayed)$"},
        {DuplicateWord, "(dup|dupe|duplicated?|deduped|deduplicated|replay(ed)?)\\b"},
        {AbandonedWord,
         "^(cancell?ed|skipped|ignored|expired|discarded|archived|refunded|rejected|aborted|void(ed)?)$"},
    };
    return all;
}

} // namespace

bool suggests(const QString& name, Sense sense)
{
    static const std::map<Sense, QRegularExpression> compiled = [] {
        std::map<Sense, QRegularExpression> expressions;
        for (const auto& [meaning, pattern] : patterns())
            expressions.emplace(meaning, QString("\\b(?:%1)").arg(pattern));
        return expressions;
    }();
    return compiled.at(sense).match(wordsOf(name).join(' ')).hasMatch();
}

} // namespace ledgerdesk

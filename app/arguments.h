#pragma once

#include "core/model/figures.h"
#include "core/service/init.h"
#include "core/service/n8n_link.h"

#include <variant>

namespace ledgerdesk {

enum class Command {
    Window,
    Demo,
    Tables,
    Mapping,
    Summary,
    List,
    Release,
    MarkDone,
    MarkFailed,
    Reconcile,
    Apply,
    Deliver,
    Close,
    Audit,
    Undo,
    Export,
    Report,
    Check,
    Watch,
    Metrics,
    Trigger,
    State,
    Init
};

enum class StateAction { List, Show, Seen, Set, Evict, Remove, RemoveId, Import, Break, Purge };
constexpr auto names(StateAction)
{
    return std::array{"list", "show", "seen", "set", "evict", "remove", "remove-id", "import", "break", "purge"};
}

struct StateArguments {
    StateAction action = StateAction::List;
    QList<EntryKind> kinds;
    QString source;
    QString id;
    QString value;
    std::optional<QString> expect;
    QString prefix;
    QString olderThan = "30d";
};

struct EvidenceArguments {
    QString file;
    QList<Where> match; ///< At most one: a path, and a heading.
    QList<Where> when;
    QList<Where> failedWhen;
    bool isComplete = false;
};

enum class Exit { Done = 0, Error = 1, Usage = 2, Refused = 3 };

struct Arguments {
    Command command = Command::Window;
    QString ledger;

    QStringList ledgers; ///< For the commands that take several.
    QString ssh;
    std::optional<DateOrder> dateOrder;
    QString table;
    QString storedZone;
    QString stuckAfter;
    std::optional<ReleaseBy> releaseBy;
    QString worker;      ///< A file, or "n8n" for the linked one.
    QStringList answers; ///< Each as ID=CHOICE.
    bool idGaps = false;
    TypedLink n8n;
    QString cacheTtl;
    AmountSource amount;

    Filter filter; ///< Less its times, which need the database's clock, and the keys from a file.
    std::optional<QString> since;
    std::optional<QString> until;
    std::optional<QString> keysFrom;
    std::optional<QString> error;

    bool json = false;
    QString zone = "local";
    BucketUnit bucket = BucketUnit::Day;
    bool withRunTimes = false;
    Secrets secrets = Secrets::Masked;
    qint64 limit = std::numeric_limits<qint64>::max();
    QString output;
    QStringList shown; ///< Paths.

    bool ofAudit = false;
    QString repair;
    QString reason;
    bool yes = false;
    bool force = false;
    Action triggerAction = Action::InstallTrigger;
    std::optional<QString> keep;
    QString planFile; ///< To write, or for "apply" to read.

    EvidenceArguments evidence;
    Destination destination;
    QString patience;
    bool again = false;

    QString every = "60s";
    QString notify;

    StateArguments state;
    QList<Recommended> with;
    bool printOnly = false;
};

Result<Duration> spanOf(const char* option, const QString& text);

/// The exit status instead, once help, the version or a complaint about usage has been printed.
std::variant<Arguments, Exit> parseArguments(int argc, char** argv);

/// The ledger that the arguments name, with their answers in place of its own.
Result<Definition> definitionFrom(const Arguments& arguments);

/// Refuses options that are missing, or that do not go together.
Result<> checkUsage(const Arguments& arguments);

} // namespace ledgerdesk

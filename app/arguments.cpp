#include "app/arguments.h"

#include "app/options.h"
#include "app/terminal.h"
#include "core/base/names.h"
#include "core/base/text.h"

#include <map>

namespace ledgerdesk {

namespace {

constexpr const char* ledgerHelp =
    "A SQLite or CSV file, a postgresql://, mysql:// or redis:// URL, a .toml ledger file, or a saved ledger's name";

void addSsh(CLI::App& app, Arguments& arguments)
{
    addText(app, "--ssh", arguments.ssh, "[USER@]HOST", "Through that host, as ssh would reach it");
}

void addLedgerOptions(CLI::App& app, Arguments& arguments, Command command)
{
    const bool takesSeveral = command == Command::Watch || command == Command::Metrics;
    if (takesSeveral)
        app.add_option("LEDGER")
            ->description(std::string(ledgerHelp) + "; by default, all that are saved")
            ->type_name("")
            ->expected(1, -1)
            ->allow_extra_args()
            ->each([&](const std::string& ledger) { arguments.ledgers << QString::fromStdString(ledger); });
    else
        addText(app, "LEDGER", arguments.ledger, "", ledgerHelp)->required(command != Command::Window);
    app.option_defaults()->group("The ledger");
    addSsh(app, arguments);
    addText(app, "--table", arguments.table, "[SCHEMA.]NAME",
            "Needed when several look like ledgers; on Redis, a key pattern");
    addText(app, "--n8n", arguments.n8n.database, "URL|FILE",
            "n8n's https:// URL, with a key in N8N_API_KEY, or its database: to see whether holders are alive");
    addText(app, "--n8n-table", arguments.n8n.table, "[SCHEMA.]NAME", "Its table of executions, if there are several");
    addText(app, "--n8n-editor", arguments.n8n.editor, "URL", "For links to executions");
    addText(app, "--stuck-after", arguments.stuckAfter, "SPAN", "How long a claim may be silent, such as 15m");
    addText(app, "--stored-zone", arguments.storedZone, "ZONE", "The zone of times that are stored without one");
    addChoice<ReleaseBy>(app, "--release-by", "What frees a key",
                         [&](ReleaseBy method) { arguments.releaseBy = method; });
    addChoice<DateOrder>(app, "--date-order", "For a CSV file whose dates do not show it",
                         [&](DateOrder order) { arguments.dateOrder = order; });
    if (!takesSeveral)
        addText(app, "--worker", arguments.worker, "FILE",
                "Learns the table from its worker's SQL or n8n workflow; \"n8n\" for the linked one's");
    app.add_option("--answer", "Answers a question about the table; may be repeated")
        ->type_name("ID=CHOICE")
        ->expected(1)
        ->take_all()
        ->each([&](const std::string& answer) { arguments.answers << QString::fromStdString(answer); });
    addChoice<DuplicateSource>(app, "--duplicates", "Confirms that workers claim by insert-and-ignore",
                               [&](DuplicateSource) { arguments.idGaps = true; }, {DuplicateSource::IdGaps});
    CLI::Option* amount =
        addText(app, "--amount", arguments.amount.from, "PATH", "Where a run says how much money it moves");
    addText(app, "--currency", arguments.amount.currency, "PATH|CODE",
            "By default, the currency named nearest to the amount")
        ->needs(amount);
    app.add_flag("--minor-units", arguments.amount.inMinorUnits, "The amount is in cents or the like")->needs(amount);
    app.option_defaults()->group("Output");
    addText(app, "--zone", arguments.zone, "ZONE", "For times that are shown or typed; this computer's by default");
    if (command != Command::Window && command != Command::Metrics)
        app.add_flag("--json", arguments.json, "Print JSON");
    app.option_defaults()->group("Options");
}

void addKeyOptions(CLI::App& app, Arguments& arguments)
{
    app.add_option("--key", "Exactly this key; may be repeated")
        ->type_name("KEY")
        ->expected(1)
        ->take_all()
        ->group("Filters")
        ->each([&](const std::string& key) { arguments.filter.keys << QString::fromStdString(key); });
    addText(app, "--keys-from", arguments.keysFrom, "FILE",
            "Keys, one a line or in a table's key column; - for standard input")
        ->group("Filters");
}

void addReveal(CLI::App& app, Arguments& arguments)
{
    app.add_flag_callback(
        "--reveal", [&] { arguments.secrets = Secrets::Revealed; }, "Do not mask passwords, tokens and the like");
}

void addFilterOptions(CLI::App& app, Arguments& arguments)
{
    Filter& filter = arguments.filter;
    app.option_defaults()->group("Filters");
    addChoice<State>(app, "--state", "May be repeated", [&](State state) { filter.states << state; })->take_all();
    app.add_flag("--stuck", filter.stuck, "Pending, and silent for longer than the threshold");
    addText(app, "--workflow", filter.workflow, "NAME", "Exactly this workflow");
    app.add_flag_callback(
           "--no-workflow", [&] { filter.workflow = QString(); }, "Runs that name none")
        ->excludes("--workflow");
    addText(app, "--since", arguments.since, "TIME", "First seen at or after: ISO 8601, or a span such as 24h or 7d");
    addText(app, "--until", arguments.until, "TIME", "First seen before");
    addChoice<AgeBand>(app, "--age", "Pending, and silent for that long", [&](AgeBand band) { filter.age = band; });
    addText(app, "--error", arguments.error, "TEXT", "The error contains this");
    addText(app, "--error-like", filter.error, "TEXT", "The whole error, with … in place of any parts of it")
        ->excludes("--error");
    addText(app, "--search", filter.search, "TEXT", "The key contains this, in any case");
    addText(app, "--find", filter.find, "TEXT", "Anywhere in the row, in any case");
    addPairs(app, "--where", filter.where, "PATH=VALUE", "Exactly this, in a column or its JSON; may be repeated");
    addKeyOptions(app, arguments);
    app.option_defaults()->group("Options");
    addReveal(app, arguments);
}

/// Returns the option for the reason.
CLI::Option* addChangeOptions(CLI::App& app, Arguments& arguments)
{
    app.add_flag("--yes", arguments.yes, "Apply it. Without this, the plan is printed and nothing changes");
    return addText(app, "--reason", arguments.reason, "TEXT", "Why; kept in the audit")->required();
}

CLI::Option* addRepairOptions(CLI::App& app, Arguments& arguments)
{
    CLI::Option* reason = addChangeOptions(app, arguments);
    addText(app, "--save-plan", arguments.planFile, "FILE", "Write the plan for someone to apply, and change nothing")
        ->excludes("--yes");
    return reason;
}

void addEvidenceOptions(CLI::App& app, Arguments& arguments)
{
    EvidenceArguments& evidence = arguments.evidence;
    CLI::Option* file = addText(app, "--against", evidence.file, "FILE",
                                "A provider's CSV; by default, the ledger file's related tables");
    CLI::Option* match =
        addPairs(app, "--match", evidence.match, "PATH=HEADER", "The value of a run that is in that column of the file")
            ->needs(file);
    addPairs(app, "--when", evidence.when, "HEADER=VALUE", "What a row says if the work happened; may be repeated")
        ->needs(match);
    addPairs(app, "--failed-when", evidence.failedWhen, "HEADER=VALUE", "What it says if it did not; may be repeated")
        ->needs(match);
    app.add_flag("--complete", evidence.isComplete, "Your word that a file with no done runs in it misses nothing")
        ->needs(file);
}

void addDeliveryOptions(CLI::App& app, Arguments& arguments)
{
    Destination& destination = arguments.destination;
    addText(app, "--repair", arguments.repair, "ID", "The keys that this repair released");
    addText(app, "--to", destination.url, "URL", "The worker's endpoint");
    addText(app, "--body", destination.body, "PATH", "Where a run keeps its payload");
    addChoice<Signing>(app, "--sign", "With the secret in LEDGERDESK_SIGNING_SECRET or the keychain",
                       [&](Signing signing) { destination.signing = signing; });
    addText(app, "--signature-header", destination.signatureHeader, "NAME",
            "hmac-sha256: for bare hex digits, in place of X-Hub-Signature-256");
    addText(app, "--key-header", destination.keyHeader, "NAME", "Carries the key, as webhook-id does");
    app.add_option("--rate", destination.rate, "At most this many a second; 5 by default")->type_name("N");
    addText(app, "--timeout", arguments.patience, "SPAN",
            "For an answer, and for the trial run to be claimed; 30s by default");
    app.add_flag("--again", arguments.again, "Also those that were sent before, and are still free");
}

void addLimit(CLI::App& app, Arguments& arguments)
{
    app.add_option("--limit", arguments.limit, "At most this many")
        ->type_name("N")
        ->check(CLI::Range(qint64{1}, arguments.limit).description(""));
}

void addStateOptions(CLI::App& app, Arguments& arguments)
{
    StateArguments& state = arguments.state;
    addChoice<StateAction>(app, "ACTION", "list by default", [&](StateAction action) { state.action = action; });
    app.option_defaults()->group("Filters");
    addText(app, "--workflow", arguments.filter.workflow, "NAME", "Exactly this workflow");
    addChoice<EntryKind>(app, "--kind", "May be repeated", [&](EntryKind kind) { state.kinds << kind; })->take_all();
    addText(app, "--source", state.source, "TABLE", "Only this table");
    addText(app, "--search", arguments.filter.search, "TEXT", "list: in the key, or an id that a list has seen");
    addKeyOptions(app, arguments);
    app.option_defaults()->group("Options");
    addLimit(app, arguments);
    addText(app, "--cache-ttl", arguments.cacheTtl, "SPAN", "How long a cache entry is fresh");
    addText(app, "--id", state.id, "ID", "seen, remove-id: the id");
    addText(app, "--value", state.value, "TEXT", "set: a cursor's new position, or the whole new value");
    addText(app, "--expect", state.expect, "TEXT", "set: the value or the version that you saw");
    addText(app, "--prefix", state.prefix, "TEXT", "import: put before each id");
    addText(app, "--older-than", state.olderThan, "SPAN", "purge: 30d by default");
    addRepairOptions(app, arguments)->required(false);
    app.add_flag("--force", arguments.force, "break, remove: one lock, named by one --key, that may still be held");
    addReveal(app, arguments);
}

void addInitOptions(CLI::App& app, Arguments& arguments)
{
    addText(app, "DATABASE", arguments.ledger, "",
            "A postgresql:// or mysql:// URL, or a SQLite file, which may be new")
        ->required();
    addText(app, "--table", arguments.table, "[SCHEMA.]NAME", "run_ledger by default");
    addSsh(app, arguments);
    addChoice<Recommended>(app, "--with", "More tables, with commas between",
                           [&](Recommended table) { arguments.with << table; },
                           {Recommended::State, Recommended::Locks, Recommended::Mappings})
        ->take_all()
        ->delimiter(',');
    addText(app, "--n8n-workflows", arguments.output, "FOLDER", "Also write workflows for n8n to import");
    app.add_flag("--print", arguments.printOnly, "Only print the SQL, that of the tables too");
    app.add_flag("--json", arguments.json, "Print JSON");
}

void addCommands(CLI::App& app, Arguments& arguments)
{
    const auto add = [&](Command command, const char* name, const char* help) -> CLI::App& {
        CLI::App& sub = *app.add_subcommand(name, help)->group("Commands")->callback([&arguments, command] {
            arguments.command = command;
        });
        if (command != Command::Demo && command != Command::Init)
            addLedgerOptions(sub, arguments, command);
        return sub;
    };
    addText(add(Command::Demo, "demo", "Write a demo ledger to a new SQLite file"), "FILE", arguments.output, "",
            "Never overwritten")
        ->required();
    add(Command::Tables, "tables", "List the tables that look like ledgers, best first");
    add(Command::Mapping, "mapping", "Print the ledger's mapping, as a ledger file");

    CLI::App& summary =
        add(Command::Summary, "summary", "Count runs by state, time and workflow, with the duplicate rate");
    addFilterOptions(summary, arguments);
    addChoice<BucketUnit>(summary, "--bucket", "A day by default", [&](BucketUnit unit) { arguments.bucket = unit; });

    summary.add_flag("--durations", arguments.withRunTimes,
                     "Also how long runs take: median, 95th and 99th percentile");
    CLI::App& list = add(Command::List, "list", "List runs, newest first");
    addFilterOptions(list, arguments);
    addLimit(list, arguments);
    list.add_option("--show", "The value there, as a column; may be repeated")
        ->type_name("PATH")
        ->expected(1)
        ->take_all()
        ->each([&](const std::string& path) { arguments.shown << QString::fromStdString(path); });

    for (CLI::App* repair : {&add(Command::Release, "release", "Free keys, so that their next delivery runs"),
                             &add(Command::MarkDone, "mark-done", "Record that the work happened"),
                             &add(Command::MarkFailed, "mark-failed", "Record that the work failed")}) {
        addFilterOptions(*repair, arguments);
        addRepairOptions(*repair, arguments);
        repair->add_flag("--force", arguments.force, "Change one run, named by one --key, that may still be live");
    }

    CLI::App& reconcile =
        add(Command::Reconcile, "reconcile", "By evidence, mark done what happened and release what did not");
    addFilterOptions(reconcile, arguments);
    addEvidenceOptions(reconcile, arguments);
    addRepairOptions(reconcile, arguments)->required(false);

    CLI::App& apply = add(Command::Apply, "apply", "Show a saved plan as it stands now, or apply it");
    addText(apply, "FILE", arguments.planFile, "", "From --save-plan")->required();
    addText(apply, "--against", arguments.evidence.file, "FILE", "The CSV that the plan was made from");
    addChangeOptions(apply, arguments)->required(false);
    addKeyOptions(apply, arguments);
    apply.add_flag("--force", arguments.force, "For a plan of one forced run, named by one --key");

    CLI::App& deliver = add(Command::Deliver, "deliver", "Send the payloads of free keys to their worker again");
    addFilterOptions(deliver, arguments);
    addDeliveryOptions(deliver, arguments);
    addChangeOptions(deliver, arguments);

    CLI::App& close = add(Command::Close, "close", "Record that released keys need not run");
    addText(close, "REPAIR", arguments.repair, "", "Its id, from audit")->required();
    addKeyOptions(close, arguments);
    addChangeOptions(close, arguments);

    CLI::App& audit = add(Command::Audit, "audit", "List every repair made, and what became of each key");
    addKeyOptions(audit, arguments);
    addText(audit, "--search", arguments.filter.search, "TEXT", "In the key, reason, operator, workflow or repair id")
        ->group("Filters");
    addReveal(audit, arguments);

    CLI::App& undo = add(Command::Undo, "undo", "Take back a repair, or what it did to some keys");
    addText(undo, "REPAIR", arguments.repair, "", "Its id, from audit")->required();
    addKeyOptions(undo, arguments);
    addRepairOptions(undo, arguments);

    CLI::App& exporting = add(Command::Export, "export", "Write every matching run to a file");
    addFilterOptions(exporting, arguments);
    addText(exporting, "--output", arguments.output, "FILE", "A .csv, .xlsx or .jsonl file")->required();
    exporting.add_flag("--audit", arguments.ofAudit, "The audit instead of the runs");

    CLI::App& report =
        add(Command::Report, "report", "Write a report with figures, charts, repairs and health findings");
    addFilterOptions(report, arguments);
    addText(report, "--output", arguments.output, "FILE", "A .pdf or .html file")->required();
    addText(report, "--repair", arguments.repair, "ID", "Of that one incident, in place of the ledger");

    add(Command::Check, "check", "Look for what makes work run twice, or never; exits 3 if something needs attention");

    CLI::App& watch =
        add(Command::Watch, "watch", "Check until stopped, and say when a finding appears, grows or clears");
    addText(watch, "--every", arguments.every, "SPAN", "60s by default");
    addText(watch, "--notify", arguments.notify, "URL", "Post each change there, as Slack takes it")
        ->envname("LEDGERDESK_NOTIFY_URL");
    add(Command::Metrics, "metrics", "Print stuck claims and more, in Prometheus's text format");
    addStateOptions(
        add(Command::State, "state", "List and repair cursors, caches, locks, mappings and n8n's own memory"),
        arguments);
    addInitOptions(add(Command::Init, "init", "Create a recommended ledger, and print the SQL for its workers"),
                   arguments);

    CLI::App& trigger =
        add(Command::Trigger, "trigger", "Install or remove the trigger that counts duplicates, or prune its log");
    const std::map<std::string, Action> actions{
        {"install", Action::InstallTrigger}, {"remove", Action::RemoveTrigger}, {"prune", Action::PruneLog}};
    trigger
        .add_option_function<std::string>(
            "WHAT", [&arguments, actions](const std::string& what) { arguments.triggerAction = actions.at(what); }, "")
        ->required()
        ->type_name("")
        ->check(CLI::IsMember(actions));
    addText(trigger, "--keep", arguments.keep, "SPAN", "How much of the log a prune keeps; 30d by default");
    addChangeOptions(trigger, arguments);
}

} // namespace

std::variant<Arguments, Exit> parseArguments(int argc, char** argv)
{
    Arguments arguments;
    CLI::App app("Inspect and repair run ledgers. With no command, opens the window.", "ledgerdesk");
    app.set_version_flag("--version", "ledgerdesk " LEDGERDESK_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(34);
    addLedgerOptions(app, arguments, Command::Window);
    addCommands(app, arguments);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return Exit::Done;
    } catch (const CLI::ParseError& error) {
        tell(maskSecrets(QString::fromUtf8(error.what())) + tr("\nRun with --help to see the commands and options."));
        return Exit::Usage;
    }
    if (arguments.filter.looksInRows() || !arguments.shown.isEmpty())
        arguments.filter.secrets = arguments.secrets;
    if (arguments.error)
        arguments.filter.error = anyText + *arguments.error + anyText;
    return arguments;
}

Result<Duration> spanOf(const char* option, const QString& text)
{
    if (const std::optional<Duration> span = parseDuration(text))
        return *span;
    return fail(Error::Kind::Usage, tr("%1 needs a span such as 90s, 15m, 2h or 30d, not \"%2\".").arg(option, text));
}

} // namespace ledgerdesk

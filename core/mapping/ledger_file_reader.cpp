#include "core/base/whole_file.h"
#include "core/connect/parse_address.h"
#include "core/mapping/ledger_file.h"
#include "core/mapping/toml_section.h"

#include <QFileInfo>

#include <map>

namespace ledgerdesk {

namespace {

QList<Assignment> readAssignments(Section& section)
{
    QList<Assignment> assignments;
    for (const QString& column : section.keys()) {
        const toml::node& node = *section.take(column);
        section.noteColumn(column, node);
        if (!node.is_table()) {
            assignments << Assignment{column, Assignment::Kind::Value, section.scalar(node, column)};
            continue;
        }
        Section special = section.child(*node.as_table());
        QList<Assignment> given;
        for (const Assignment::Kind kind : {Assignment::Kind::Now, Assignment::Kind::Null}) {
            if (special.flag(nameOf(kind), false))
                given << Assignment{column, kind};
        }
        for (const Assignment::Kind kind : {Assignment::Kind::IfNull, Assignment::Kind::Add}) {
            if (const QString value = special.text(nameOf(kind)); special.has(nameOf(kind)))
                given << Assignment{column, kind, value};
        }
        if (given.size() != 1)
            section.complain(
                node,
                tr("%1 must be a value, { now = true }, { null = true }, { if_null = VALUE } or { add = NUMBER }.")
                    .arg(column));
        special.rejectUnknown();
        assignments << given;
    }
    return assignments;
}

std::optional<Duration> readDuration(Section& section, const QString& name)
{
    const std::optional<Duration> span = parseDuration(section.text(name));
    if (section.has(name) && !span)
        section.complain(name, tr("%1 must be a span in quotes, such as \"15m\" or \"2h\".").arg(name));
    return span;
}

QString readRequired(Section& section, const QString& name)
{
    QString text = section.text(name);
    if (text.isEmpty())
        section.complain(name, tr("This section needs a %1.").arg(name));
    return text;
}

Condition readCondition(Section& rule)
{
    const Test usual = rule.has("column") || rule.has("values") ? Test::In : Test::Always;
    Condition condition{rule.choice<Test>("test").value_or(usual), rule.column("column"), rule.texts("values"),
                        rule.column("than")};
    if (condition.test != Test::Always && !rule.has("column"))
        rule.complain("column", tr("This rule needs a column."));
    return condition;
}

OtherRows readOtherRows(Section& section)
{
    OtherRows rows{readRequired(section, "table")};
    section.each("match", [&](Section& match) {
        for (const QString& theirs : match.keys())
            rows.match[theirs] = match.column(theirs);
    });
    if (rows.match.isEmpty())
        section.complain("match", tr("This section needs a match, such as { id = \"worker_id\" }."));
    return rows;
}

/// What lies outside a run's own row, and what must not be done.
void readWiderParts(Section& root, Mapping& mapping)
{
    root.each("heartbeat", [&](Section& heartbeat) {
        mapping.heartbeats << Heartbeat{readOtherRows(heartbeat), readRequired(heartbeat, "column"),
                                        heartbeat.choice<TimeFormat>("stored_as", true).value_or(TimeFormat::Zoned)};
    });
    root.each("also", [&](Section& also) {
        AlsoReleased other{readOtherRows(also)};
        also.each("set", [&](Section& set) { other.assignments = readAssignments(set); });
        if (other.assignments.isEmpty() ||
            std::ranges::contains(other.assignments, Assignment::Kind::Now, &Assignment::kind))
            also.complain("set", tr("This section needs a set of columns, none of them set to now."));
        mapping.also << other;
    });
    root.each("refuse", [&](Section& refuse) {
        const QString all = refuse.text("all");
        for (const Action action : valuesOf<Action>()) {
            if (const QString own = isJudged(action) ? refuse.text(nameOf(action)) : QString(); !(own + all).isEmpty())
                mapping.refusals[action] = own.isEmpty() ? all : own;
        }
    });
    mapping.retakenAfter = readDuration(root, "retaken_after");
}

Choices readChoices(Section& root, const QString& name)
{
    Choices choices;
    root.each(name, [&](Section& answers) {
        for (const QString& id : answers.keys())
            choices[id] = answers.text(id);
    });
    return choices;
}

Rehearsal readRehearsal(Section& section)
{
    Rehearsal rehearsal{section.texts("seen")};
    if (section.has("freed_by"))
        rehearsal.frees = QList<ReleaseBy>();
    for (const QString& name : section.texts("freed_by")) {
        if (const std::optional<ReleaseBy> method = fromName<ReleaseBy>(name))
            *rehearsal.frees << *method;
        else
            section.complain("freed_by", tr("freed_by can list: %1.").arg(allNames<ReleaseBy>().join(", ")));
    }
    section.each("faults", [&](Section& faults) {
        for (const WorkerFault fault : valuesOf<WorkerFault>()) {
            if (const QString corrected = faults.text(nameOf(fault)); faults.has(nameOf(fault)))
                rehearsal.faults[fault] = corrected;
        }
    });
    return rehearsal;
}

Mapping readMapping(Section& root)
{
    Mapping mapping;
    root.each("columns", [&](Section& columns) {
        mapping.key = columns.columns("key");
        mapping.locks = columns.columns("locks");
        mapping.idleLock = columns.flag("idle_lock", false);
        mapping.newestRow = columns.flag("newest_row", false);
        for (const Field field : valuesOf<Field>()) {
            if (const QString column = columns.column(nameOf(field)); !column.isEmpty())
                mapping.fields[field] = column;
        }
    });
    root.each("time", [&](Section& time) {
        mapping.times << TimeColumn{
            time.column("column"), time.choice<TimeRole>("means", true).value_or(TimeRole::Other),
            time.choice<TimeFormat>("stored_as", true).value_or(TimeFormat::Zoned), time.column("lasts"),
            time.choice<SpanUnit>("lasts_in").value_or(SpanUnit::Seconds)};
        if (!time.has("column"))
            time.complain("column", tr("A time needs its column."));
    });
    root.each("state", [&](Section& section) {
        const State state = section.choice<State>("is", true).value_or(State::Other);
        const Condition first = readCondition(section);
        StateRule rule{state, first.test, first.column, first.values, first.than};
        section.each("and", [&](Section& more) { rule.also << readCondition(more); });
        mapping.states << rule;
    });
    root.each("duplicates", [&](Section& duplicates) {
        mapping.duplicates = {duplicates.choice<DuplicateSource>("source", true).value_or(DuplicateSource::None),
                              duplicates.column("counter"),
                              duplicates.flag("counts_first", false),
                              {duplicates.text("log_schema"), duplicates.text("log_table")},
                              duplicates.texts("log_key"),
                              duplicates.text("log_time")};
    });
    root.each("set", [&](Section& set) {
        for (const Rewrite rewrite : valuesOf<Rewrite>())
            set.each(nameOf(rewrite), [&](Section& section) { mapping.rewrites[rewrite] = readAssignments(section); });
    });
    readWiderParts(root, mapping);
    mapping.basis = root.choice<Basis>("basis").value_or(Basis::Stated);
    mapping.library = root.text("library_name");
    root.each("rehearsal", [&](Section& section) { mapping.rehearsal = readRehearsal(section); });
    mapping.answered = readChoices(root, "settled");
    return mapping;
}

Address readAddress(Section& section, const QString& folder)
{
    const QString address = section.text("address");
    if (!section.has("address"))
        return {};
    const QString via = section.text("ssh");
    Result<Address> parsed = parseAddress(address, folder);
    if (parsed && section.has("ssh")) {
        const Result<Address> tunnelled = throughSsh(*parsed, via);
        if (!tunnelled)
            section.complain("ssh", tunnelled.error().message);
        parsed = tunnelled.value_or(*parsed);
    }
    if (!parsed)
        section.complain("address", parsed.error().message);
    else if (!parsed->password.isEmpty())
        section.complain("address",
                         tr("A ledger file is for sharing, and may not hold a password. Take it out of the address."));
    return parsed.value_or(Address());
}

QString readWebAddress(Section& section, const QString& name)
{
    QString url = section.text(name);
    if (const Result<> checked = checkLinkTemplate(url); section.has(name) && !checked)
        section.complain(name, checked.error().message);
    return url;
}

ColumnWords readColumnWords(Section& parent, const QString& name)
{
    ColumnWords words;
    parent.each(name, [&](Section& section) {
        for (const QString& column : section.keys())
            words[column] = section.texts(column);
    });
    return words;
}

Related readRelated(Section& section)
{
    return {section.text("name"),
            {},
            readRequired(section, "column"),
            section.column("from"),
            readColumnWords(section, "when"),
            readColumnWords(section, "failed_when"),
            {},
            section.text("workflow")};
}

Destination readDestination(Section& section, const Address& ledger)
{
    Destination destination{readRequired(section, "url"), readRequired(section, "body"),
                            section.choice<Signing>("sign").value_or(Signing::None), section.text("signature_header"),
                            section.text("key_header")};
    if (const QString rate = section.text("rate"); section.has("rate"))
        destination.rate = rate.toDouble();
    if (const Result<> checked = checkDestination(destination, ledger); !checked)
        section.complain("url", checked.error().message);
    return destination;
}

Integrations readIntegrations(Section& root, const QString& folder, const Address& ledger)
{
    Integrations integrations{.cacheTtl = readDuration(root, "cache_ttl"),
                              .locksFreedBy = root.choice<ReleaseBy>("locks_freed_by")};
    root.each("n8n", [&](Section& n8n) {
        readRequired(n8n, "address");
        integrations.n8n = N8nLink{readAddress(n8n, folder), n8n.text("table"), readWebAddress(n8n, "editor"),
                                   n8n.column("execution_id"), n8n.column("workflow_id")};
    });
    root.each("related", [&](Section& related) {
        integrations.related << readRelated(related);
        integrations.related.last().table = readRequired(related, "table");
        if (const bool counts = related.flag("absence_counts", false); related.has("absence_counts"))
            integrations.related.last().absenceCounts = counts;
    });
    root.each("file", [&](Section& file) { integrations.files << readRelated(file); });
    root.each("amount", [&](Section& amount) {
        integrations.amount =
            AmountSource{readRequired(amount, "from"), amount.text("currency"), amount.flag("minor_units", false)};
    });
    root.each("deliver", [&](Section& deliver) { integrations.destination = readDestination(deliver, ledger); });
    root.each("link", [&](Section& link) {
        readRequired(link, "url");
        integrations.links << LinkTemplate{readRequired(link, "name"), readWebAddress(link, "url")};
    });
    root.each("entry", [&](Section& entry) {
        integrations.entries << EntryRule{readRequired(entry, "key"), entry.text("workflow"),
                                          entry.choice<EntryKind>("is"), readDuration(entry, "ttl"),
                                          entry.text("full_at").toLongLong()};
        if (entry.has("full_at") && integrations.entries.last().fullAt <= 0)
            entry.complain("full_at", tr("full_at must be a number of items."));
        if (!isKeyValue(integrations.entries.last().kind.value_or(EntryKind::Value)))
            entry.complain("is",
                           tr("An entry is one of: %1.").arg(textsOf(keyValueKinds(), nameOf<EntryKind>).join(", ")));
    });
    return integrations;
}

void readAnswers(Section& root, Answers& answers)
{
    answers.releaseBy = root.choice<ReleaseBy>("release_by");
    if (const QString zone = root.text("stored_zone"); root.has("stored_zone")) {
        const Result<Zone> named = Zone::named(zone);
        if (named)
            answers.storedZone = *named;
        else
            root.complain("stored_zone", named.error().message);
    }
    answers.stuckAfter = readDuration(root, "stuck_after");
}

} // namespace

Result<Definition> parseLedgerFile(const QString& text, const QString& origin, const QString& folder)
{
    toml::table document;
    try {
        document = toml::parse(text.toStdString());
    } catch (const toml::parse_error& error) {
        return fail(lineError(origin, error.source(), QString::fromStdString(std::string(error.description())) + '.'));
    }
    Definition definition{.file = origin};
    std::optional<Error> error;
    Section root(document, definition, error);
    if (const QString format = root.text("format"); format.toInt() < 1 || format.toInt() > ledgerFileFormat)
        root.complain("format",
                      format.toInt() > ledgerFileFormat
                          ? tr("This file is from a newer ledgerdesk. Upgrade to open it.")
                          : tr("A ledger file must begin with format = 1, or format = %1.").arg(ledgerFileFormat));
    definition.name = root.text("name");
    definition.environment = root.choice<Environment>("environment").value_or(Environment::Unspecified);
    definition.address = readAddress(root, folder);
    definition.address.dateOrder = root.choice<DateOrder>("date_order");
    definition.table = {root.text("schema"), root.text("table")};
    definition.allowRepairs = root.flag("allow_repairs", true);
    readAnswers(root, definition.answers);
    definition.integrations = readIntegrations(root, folder, definition.address);
    definition.shareTunnel();
    const Mapping mapping = readMapping(root);
    definition.choices = readChoices(root, "answers");
    root.each("doubt",
              [&](Section& doubt) { definition.openDoubts[readRequired(doubt, "id")] = doubt.text("question"); });
    root.each("library", [&](Section& library) {
        definition.fingerprint = Fingerprint{readRequired(library, "name"), library.text("versions"),
                                             library.texts("tables"), library.texts("columns"), library.texts("words")};
        if (definition.fingerprint->columns.isEmpty() || mapping.key.isEmpty())
            library.complain("columns", tr("A profile needs the columns by which its table is known, and a key."));
    });
    root.rejectUnknown();
    for (const QString section :
         {"columns", "time", "state", "duplicates", "set", "heartbeat", "also", "refuse", "retaken_after"}) {
        if (root.has(section) && mapping.key.isEmpty())
            root.complain(section, tr("A file that maps any column must name the key, under [columns]."));
    }
    if (error)
        return fail(*error);
    if (!mapping.key.isEmpty())
        definition.mapping = mapping;
    return definition;
}

Result<QString> readLedgerText(const QString& path)
{
    constexpr qint64 largest = 1'000'000;
    QString text = TRY(readTextFile(path, largest));
    if (const qsizetype bad = text.indexOf(QChar::ReplacementCharacter); bad >= 0)
        return fail(tr("%1, line %2: This is not UTF-8 text. Save the file as UTF-8.")
                        .arg(path, QString::number(text.first(bad).count('\n') + 1)));
    return text;
}

Result<Definition> readLedgerFile(const QString& path)
{
    Definition definition = TRY(parseLedgerFile(TRY(readLedgerText(path)), path, QFileInfo(path).absolutePath()));
    if (definition.address == Address())
        return fail(tr("%1 has no address. Add one, such as address = \"postgresql://user@host/database\".").arg(path));
    if (definition.name.isEmpty())
        definition.name = QFileInfo(path).completeBaseName();
    return definition;
}

} // namespace ledgerdesk

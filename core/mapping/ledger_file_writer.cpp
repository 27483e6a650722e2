#include "core/base/whole_file.h"
#include "core/mapping/ledger_file.h"
#include "core/mapping/toml.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include <ranges>
#include <sstream>

namespace ledgerdesk {

namespace {

QString quoted(const QString& text)
{
    std::ostringstream out;
    out << toml::toml_formatter(toml::value(text.toStdString()), toml::format_flags::allow_unicode_strings);
    return QString::fromStdString(out.str());
}

QString setting(const QString& name, const QString& value)
{
    static const QRegularExpression bare(R"(\A[A-Za-z0-9_-]+\z)");
    return (bare.match(name).hasMatch() ? name : quoted(name)) + " = " + value;
}

QString inBraces(const QStringList& settings)
{
    return "{ " + settings.join(", ") + " }";
}

QString textOf(const Assignment& assignment)
{
    const bool isFlag = assignment.kind == Assignment::Kind::Now || assignment.kind == Assignment::Kind::Null;
    const QString value = isFlag ? "true" : quoted(assignment.value);
    return assignment.kind == Assignment::Kind::Value ? value : inBraces({setting(nameOf(assignment.kind), value)});
}

/// Writes settings in the order in which a person would look for them, which a TOML table would not keep.
class TomlText {
public:
    void section(const QString& heading) { text += '\n' + heading + '\n'; }

    void raw(const QString& name, const QString& value) { text += setting(name, value) + '\n'; }

    void set(const QString& name, const QString& value)
    {
        if (!value.isEmpty())
            raw(name, quoted(value));
    }

    void set(const QString& name, const QStringList& values)
    {
        if (!values.isEmpty())
            raw(name, '[' + textsOf(values, quoted).join(", ") + ']');
    }

    QString text;
};

void writeAddress(TomlText& page, Address address)
{
    const QString via = std::exchange(address.ssh, {});
    page.set("address", address.text());
    page.set("ssh", via);
    page.set("date_order", address.dateOrder ? nameOf(*address.dateOrder) : QString());
}

void writeRelated(TomlText& page, const Related& related)
{
    page.section(related.table.isEmpty() ? "[[file]]" : "[[related]]");
    page.set("name", related.name);
    page.set("table", related.table);
    page.set("column", related.column);
    page.set("from", related.from);
    page.set("workflow", related.workflow);
    for (const auto& [name, words] : {std::pair{"when", related.when}, {"failed_when", related.failedWhen}}) {
        const auto textOfWords = [&](const QString& column) {
            return setting(column, '[' + textsOf(words[column], quoted).join(", ") + ']');
        };
        if (!words.isEmpty())
            page.raw(name, inBraces(textsOf(words.keys(), textOfWords)));
    }
    if (related.absenceCounts)
        page.raw("absence_counts", *related.absenceCounts ? "true" : "false");
}

void writeIntegrations(TomlText& page, const Integrations& integrations)
{
    page.set("cache_ttl", durationText(integrations.cacheTtl.value_or(0s)));
    page.set("locks_freed_by", integrations.locksFreedBy ? nameOf(*integrations.locksFreedBy) : QString());
    if (const std::optional<N8nLink>& n8n = integrations.n8n) {
        page.section("[n8n]");
        writeAddress(page, n8n->address);
        page.set("table", n8n->table);
        page.set("editor", n8n->editor);
        page.set("execution_id", n8n->executionColumn);
        page.set("workflow_id", n8n->workflowIdColumn);
    }
    for (const Related& related : integrations.related + integrations.files)
        writeRelated(page, related);
    if (const std::optional<AmountSource>& amount = integrations.amount) {
        page.section("[amount]");
        page.set("from", amount->from);
        page.set("currency", amount->currency);
        if (amount->inMinorUnits)
            page.raw("minor_units", "true");
    }
    if (const std::optional<Destination>& destination = integrations.destination) {
        page.section("[deliver]");
        page.set("url", destination->url);
        page.set("body", destination->body);
        page.set("sign", destination->signing == Signing::None ? QString() : nameOf(destination->signing));
        page.set("signature_header", destination->signatureHeader);
        page.set("key_header", destination->keyHeader);
        page.raw("rate", QString::number(destination->rate));
    }
    for (const LinkTemplate& link : integrations.links) {
        page.section("[[link]]");
        page.set("name", link.name);
        page.set("url", link.url);
    }
    for (const EntryRule& rule : integrations.entries) {
        page.section("[[entry]]");
        page.set("key", rule.key);
        page.set("workflow", rule.workflow);
        page.set("is", rule.kind ? nameOf(*rule.kind) : QString());
        page.set("ttl", durationText(rule.ttl.value_or(0s)));
        if (rule.fullAt > 0)
            page.raw("full_at", QString::number(rule.fullAt));
    }
}

void writeCondition(TomlText& page, const Condition& condition)
{
    page.set("column", condition.column);
    page.set("test", condition.test == Test::In ? QString() : nameOf(condition.test));
    page.set("values", condition.values);
    page.set("than", condition.than);
}

void writeChoices(TomlText& page, const QString& heading, const Choices& choices)
{
    if (!choices.isEmpty())
        page.section(heading);
    for (const auto& [id, answer] : choices.asKeyValueRange())
        page.raw(id, quoted(answer));
}

void writeRehearsal(TomlText& page, const Rehearsal& rehearsal)
{
    if (rehearsal == Rehearsal())
        return;
    page.section("[rehearsal]");
    page.raw("seen", "[\n  " + textsOf(rehearsal.seen, quoted).join(",\n  ") + "\n]");
    if (rehearsal.frees)
        page.raw("freed_by", '[' + textsOf(textsOf(*rehearsal.frees, nameOf<ReleaseBy>), quoted).join(", ") + ']');
    if (!rehearsal.faults.isEmpty())
        page.section("[rehearsal.faults]");
    for (const auto& [fault, corrected] : rehearsal.faults.asKeyValueRange())
        page.raw(nameOf(fault), quoted(corrected));
}

void writeWiderParts(TomlText& page, const Mapping& mapping)
{
    const auto begin = [&](const QString& heading, const OtherRows& rows) {
        page.section(heading);
        page.set("table", rows.table);
        page.raw("match", inBraces(textsOf(rows.match.keys(), [&](const QString& theirs) {
                     return setting(theirs, quoted(rows.match[theirs]));
                 })));
    };
    for (const Heartbeat& heartbeat : mapping.heartbeats) {
        begin("[[heartbeat]]", heartbeat.rows);
        page.set("column", heartbeat.column);
        page.set("stored_as", nameOf(heartbeat.format));
    }
    for (const AlsoReleased& other : mapping.also) {
        begin("[[also]]", other.rows);
        page.raw("set", inBraces(textsOf(other.assignments, [](const Assignment& assignment) {
                     return setting(assignment.column, textOf(assignment));
                 })));
    }
    if (!mapping.refusals.isEmpty())
        page.section("[refuse]");
    const QString all = mapping.refusals.value(Action::Undo); // Which has no setting of its own.
    page.set("all", all);
    for (const auto& [action, why] : mapping.refusals.asKeyValueRange())
        page.set(nameOf(action), why == all ? QString() : why);
    writeChoices(page, "[settled]", mapping.answered);
}

void writeMapping(TomlText& page, const Mapping& mapping)
{
    page.section("[columns]");
    page.set("key", mapping.key);
    for (const Field field : mapping.fields.keys())
        page.set(nameOf(field), mapping.fields[field]);
    page.set("locks", mapping.locks);
    if (mapping.idleLock)
        page.raw("idle_lock", "true");
    if (mapping.newestRow)
        page.raw("newest_row", "true");
    for (const TimeColumn& time : mapping.times) {
        page.section("[[time]]");
        page.set("column", time.column);
        page.set("means", nameOf(time.role));
        page.set("stored_as", nameOf(time.format));
        page.set("lasts", time.lasts);
        page.set("lasts_in", time.lasts.isEmpty() ? QString() : nameOf(time.lastsIn));
    }
    for (const StateRule& rule : mapping.states) {
        page.section("[[state]]");
        page.set("is", nameOf(rule.state));
        writeCondition(page, rule.conditions().first());
        const QStringList more = textsOf(rule.also, [](const Condition& condition) {
            TomlText own;
            writeCondition(own, condition);
            return inBraces(own.text.trimmed().split('\n'));
        });
        if (!more.isEmpty())
            page.raw("and", '[' + more.join(", ") + ']');
    }
    // The trigger is found by looking for it.
    if (const Duplicates& duplicates = mapping.duplicates;
        duplicates.source != DuplicateSource::None && duplicates.source != DuplicateSource::Trigger) {
        page.section("[duplicates]");
        page.set("source", nameOf(duplicates.source));
        page.set("counter", duplicates.counter);
        page.set("log_schema", duplicates.log.schema);
        page.set("log_table", duplicates.log.name);
        page.set("log_key", duplicates.logKey);
        page.set("log_time", duplicates.logTime);
        if (duplicates.countsFirst)
            page.raw("counts_first", "true");
    }
    for (const Rewrite rewrite : mapping.rewrites.keys()) {
        page.section("[set." + nameOf(rewrite) + ']');
        for (const Assignment& assignment : mapping.rewrites[rewrite])
            page.raw(assignment.column, textOf(assignment));
    }
    writeWiderParts(page, mapping);
    writeRehearsal(page, mapping.rehearsal);
}

/// Whether format 1 can say all of it.
bool fitsFormatOne(const Definition& definition)
{
    const Mapping mapping = definition.mapping.value_or(Mapping());
    const auto isOldTime = [](const TimeColumn& time) {
        return time.role <= TimeRole::Other && time.format <= TimeFormat::EpochMillis && time.lasts.isEmpty();
    };
    const Integrations& around = definition.integrations;
    const auto isOldRelated = [](const Related& related) {
        return related == Related{related.name, related.table, related.column, related.from};
    };
    const auto isOldAddress = [](const Address& address) { return address.ssh.isEmpty() && !address.isCopied(); };
    return isOldAddress(definition.address) && isOldAddress(around.n8n.value_or(N8nLink()).address) &&
           mapping.duplicates.logTime.isEmpty() && around.files.isEmpty() && !around.amount && !around.destination &&
           std::ranges::all_of(around.related, isOldRelated) && definition.choices.isEmpty() &&
           definition.openDoubts.isEmpty() &&
           mapping == Mapping{mapping.key,    mapping.fields,     mapping.times,
                              mapping.states, mapping.duplicates, mapping.rewrites} &&
           std::ranges::all_of(mapping.times, isOldTime) &&
           std::ranges::all_of(mapping.states,
                               [](const StateRule& rule) {
                                   return rule.test <= Test::Always && rule.than.isEmpty() && rule.also.isEmpty();
                               }) &&
           std::ranges::all_of(mapping.rewrites | std::views::join,
                               [](const Assignment& assignment) { return assignment.kind <= Assignment::Kind::Now; });
}

} // namespace

QString ledgerFileText(const Definition& definition)
{
    TomlText page;
    page.raw("format", QString::number(fitsFormatOne(definition) ? 1 : ledgerFileFormat));
    page.set("name", definition.name);
    page.set("environment",
             definition.environment == Environment::Unspecified ? QString() : nameOf(definition.environment));
    writeAddress(page, definition.address);
    page.set("schema", definition.table.schema);
    page.set("table", definition.table.name);
    const Answers& answers = definition.answers;
    page.set("release_by", answers.releaseBy ? nameOf(*answers.releaseBy) : QString());
    page.set("stored_zone", answers.storedZone ? answers.storedZone->name() : QString());
    page.set("stuck_after", answers.stuckAfter ? durationText(*answers.stuckAfter) : QString());
    if (!definition.allowRepairs)
        page.raw("allow_repairs", "false");
    if (const std::optional<Mapping>& mapping = definition.mapping) {
        page.set("basis", mapping->basis == Basis::Stated ? QString() : nameOf(mapping->basis));
        page.set("library_name", mapping->library);
        page.set("retaken_after", durationText(mapping->retakenAfter.value_or(0s)));
    }
    writeIntegrations(page, definition.integrations);
    if (definition.mapping)
        writeMapping(page, *definition.mapping);
    writeChoices(page, "[answers]", definition.choices);
    for (const auto& [id, question] : definition.openDoubts.asKeyValueRange()) {
        page.section("[[doubt]]");
        page.set("id", id);
        page.set("question", question);
    }
    return page.text;
}

Result<> writeLedgerFile(Definition definition, const QString& path)
{
    // A database beside its ledger file stays beside it when the two are handed on.
    const QDir folder = QFileInfo(path).absoluteDir();
    if (definition.address.isFile() && definition.address.database.startsWith(folder.path() + '/'))
        definition.address.database = folder.relativeFilePath(definition.address.database);
    return WholeFile::save(path, ledgerFileText(definition).toUtf8(), Readers::Usual);
}

} // namespace ledgerdesk

#include "core/base/whole_file.h"
#include "core/mapping/ledger_file.h"
#include "core/mapping/toml.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include <sstream>

namespace ledgerdesk {

namespace {

QString quoted(const QString& text)
{
    std::ostringstream out;
    out << toml::toml_formatter(toml::value(text.toStdString()), toml::format_flags::allow_unicode_strings);
    return QString::fromStdString(out.str());
}

/// Writes settings in the order in which a person would look for them, which a TOML table would not keep.
class TomlText {
public:
    void section(const QString& heading) { text += '\n' + heading + '\n'; }

    void raw(const QString& name, const QString& value)
    {
        static const QRegularExpression bare(R"(\A[A-Za-z0-9_-]+\z)");
        text += (bare.match(name).hasMatch() ? name : quoted(name)) + " = " + value + '\n';
    }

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

void writeIntegrations(TomlText& page, const Integrations& integrations)
{
    page.set("cache_ttl", durationText(integrations.cacheTtl.value_or(0s)));
    page.set("locks_freed_by", integrations.locksFreedBy ? nameOf(*integrations.locksFreedBy) : QString());
    if (const std::optional<N8nLink>& n8n = integrations.n8n) {
        page.section("[n8n]");
        page.set("address", n8n->address.text());
        page.set("table", n8n->table);
        page.set("editor", n8n->editor);
        page.set("execution_id", n8n->executionColumn);
        page.set("workflow_id", n8n->workflowIdColumn);
    }
    for (const Related& related : integrations.related) {
        page.section("[[related]]");
        page.set("name", related.name);
        page.set("table", related.table);
        page.set("column", related.column);
        page.set("from", related.from);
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

void writeMapping(TomlText& page, const Mapping& mapping)
{
    page.section("[columns]");
    page.set("key", mapping.key);
    for (const Field field : mapping.fields.keys())
        page.set(nameOf(field), mapping.fields[field]);
    for (const TimeColumn& time : mapping.times) {
        page.section("[[time]]");
        page.set("column", time.column);
        page.set("means", nameOf(time.role));
        page.set("stored_as", nameOf(time.format));
    }
    for (const StateRule& rule : mapping.states) {
        page.section("[[state]]");
        page.set("is", nameOf(rule.state));
        page.set("column", rule.column);
        page.set("test", rule.test == Test::In ? QString() : nameOf(rule.test));
        page.set("values", rule.values);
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
        if (duplicates.countsFirst)
            page.raw("counts_first", "true");
    }
    for (const Rewrite rewrite : mapping.rewrites.keys()) {
        page.section("[set." + nameOf(rewrite) + ']');
        for (const Assignment& assignment : mapping.rewrites[rewrite]) {
            const bool now = assignment.kind == Assignment::Kind::Now;
            const QString special = now ? "{ now = true }" : "{ null = true }";
            page.raw(assignment.column,
                     assignment.kind == Assignment::Kind::Value ? quoted(assignment.value) : special);
        }
    }
}

} // namespace

QString ledgerFileText(const Definition& definition)
{
    TomlText page;
    page.raw("format", QString::number(ledgerFileFormat));
    page.set("name", definition.name);
    page.set("environment",
             definition.environment == Environment::Unspecified ? QString() : nameOf(definition.environment));
    page.set("address", definition.address.text());
    page.set("schema", definition.table.schema);
    page.set("table", definition.table.name);
    const Answers& answers = definition.answers;
    page.set("release_by", answers.releaseBy ? nameOf(*answers.releaseBy) : QString());
    page.set("stored_zone", answers.storedZone ? answers.storedZone->name() : QString());
    page.set("stuck_after", answers.stuckAfter ? durationText(*answers.stuckAfter) : QString());
    if (!definition.allowRepairs)
        page.raw("allow_repairs", "false");
    writeIntegrations(page, definition.integrations);
    if (definition.mapping)
        writeMapping(page, *definition.mapping);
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

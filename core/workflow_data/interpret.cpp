#include "core/workflow_data/interpret.h"

#include "core/base/glob.h"
#include "core/base/secret_shapes.h"
#include "core/base/text.h"
#include "core/model/entry_values.h"

#include <QHash>
#include <QRegularExpression>

namespace ledgerdesk {

namespace {

std::optional<EntryKind> kindImpliedBy(const auto& rule)
{
    if (rule.kind)
        return rule.kind;
    if (rule.ttl)
        return std::optional(EntryKind::Cache);
    if (rule.fullAt > 0)
        return std::optional(EntryKind::Buffer);
    return std::nullopt;
}

/// What the first rules that match say, each part from the first that gives it.
EntryRule ruleFor(const Entry& entry, const Integrations& integrations)
{
    thread_local QHash<QString, QRegularExpression> compiled;
    const auto matches = [](const QString& pattern, const QString& text) {
        if (!compiled.contains(pattern))
            compiled.insert(pattern, globExpression(pattern));
        return pattern.isEmpty() || compiled[pattern].match(text).hasMatch();
    };
    EntryRule found;
    for (const EntryRule& rule : integrations.entries) {
        if (!matches(rule.key, entry.key) || !matches(rule.workflow, entry.workflow))
            continue;
        const std::optional<EntryKind> implied = kindImpliedBy(rule);
        found = {{},
                 {},
                 found.kind ? found.kind : implied,
                 found.ttl ? found.ttl : rule.ttl,
                 found.fullAt > 0 ? found.fullAt : rule.fullAt};
    }
    return found;
}

QString remarkOn(const Entry& entry, const EntryRule& rule, Instant now)
{
    const auto brief = [&](const QString& value) {
        return keyNamesSecret(entry.key) ? secretMask() : elided(maskSecrets(value), 60);
    };
    const auto since = [&](const QString& pattern) {
        return entry.written ? pattern.arg(formatAge(now - *entry.written)) : QString();
    };
    switch (entry.kind) {
    case EntryKind::Cursor:
        return tr("at %1").arg(brief(positionIn(maskSecrets(entry.value)))) + since(tr(", moved %1 ago"));
    case EntryKind::Cache:
        if (!entry.expires)
            return tr("no time-to-live is known");
        return (entry.hasExpired(now) ? tr("expired %1 ago") : tr("fresh for %1"))
            .arg(formatAge(std::chrono::abs(*entry.expires - now)));
    case EntryKind::Buffer: {
        const qint64 items = itemsIn(entry.value).size();
        return (rule.fullAt > 0 ? tr("%1 of %2 items").arg(formatCount(items), formatCount(rule.fullAt))
                                : counted(items, tr("%1 item"), tr("%1 items"))) +
               since(tr(", written %1 ago"));
    }
    case EntryKind::IdList: return counted(itemsIn(entry.value).size(), tr("%1 id"), tr("%1 ids"));
    case EntryKind::Trace: {
        const QList<TraceStep> steps = traceIn(entry.value).value_or(QList<TraceStep>());
        const qint64 errors = std::ranges::count(steps, true, &TraceStep::failed);
        return counted(steps.size() - errors, tr("%1 step"), tr("%1 steps")) +
               (errors > 0 ? ", " + counted(errors, tr("%1 error"), tr("%1 errors")) : QString());
    }
    default: return brief(entry.value.left(1000));
    }
}

/// A hash, or what an encrypting library writes, is no secret in clear.
bool looksProtected(const QString& value)
{
    static const QRegularExpression sealed(
        R"(\A"?(\$(2[aby]|argon2\w*|scrypt)\$|enc(rypted)?[:_]|vault:|U2FsdGVk|gAAAA))");
    return value.isEmpty() || value == "null" || sealed.match(value).hasMatch();
}

} // namespace

void interpret(Entry& entry, const Integrations& integrations, Instant now)
{
    const EntryRule rule = ruleFor(entry, integrations);
    const bool expiresAsCache = entry.expires && entry.key.startsWith("cache:");
    entry.kind = rule.kind.value_or(expiresAsCache ? EntryKind::Cache : kindOfValue(entry.key, entry.value));
    entry.bytes = entry.value.toUtf8().size();
    // The table's own expiry is what the workflow goes by.
    if (const std::optional<Duration> ttl = rule.ttl ? rule.ttl : integrations.cacheTtl;
        entry.kind == EntryKind::Cache && !entry.expires && entry.written && ttl)
        entry.expires = *entry.written + *ttl;
    entry.remark = entry.isCut ? tr("too long to read whole") : remarkOn(entry, rule, now);
    if (entry.expires && entry.kind != EntryKind::Cache)
        entry.remark +=
            entry.hasExpired(now) ? tr("; expired") : tr("; expires in %1").arg(formatAge(*entry.expires - now));
    entry.alarming =
        (entry.kind == EntryKind::Buffer && rule.fullAt > 0 && itemsIn(entry.value).size() >= rule.fullAt) ||
        (entry.kind == EntryKind::Trace &&
         std::ranges::any_of(traceIn(entry.value).value_or(QList<TraceStep>()), &TraceStep::failed));
    // A page token is masked for its name, but opens nothing.
    static const QRegularExpression pageToken("(page|sync|delta|continuation|next)[_ -]?token",
                                              QRegularExpression::CaseInsensitiveOption);
    const QString value = QString(entry.value).replace(pageToken, "position");
    const bool isPosition = entry.kind == EntryKind::Cursor || entry.kind == EntryKind::Counter;
    entry.holdsSecret = keyNamesSecret(entry.key) && !isPosition ? !looksProtected(value) : maskSecrets(value) != value;
}

} // namespace ledgerdesk

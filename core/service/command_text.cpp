#include "core/service/command_text.h"

#include "core/base/names.h"
#include "core/base/text.h"

namespace ledgerdesk {

namespace {

QString quoted(const QString& word)
{
    static const QRegularExpression plain(R"(\A[A-Za-z0-9_@%+=:,./-]+\z)");
    return plain.match(word).hasMatch() ? word : inShellQuotes(word);
}

} // namespace

QString inShellQuotes(const QString& word)
{
    if (printable(word) == word)
        return '\'' + QString(word).replace('\'', R"('\'')") + '\'';
    // A control character that is pasted into a terminal is obeyed, so those go as escapes.
    QString escaped;
    for (const char byte : word.toUtf8())
        escaped += QString("\\%1").arg(static_cast<unsigned char>(byte), 3, 8, QChar('0'));
    return "$'" + escaped + '\'';
}

QString listCommandFor(const Ledger& ledger, const Filter& filter, const Zone& zone)
{
    const Definition& definition = ledger.definition;
    QStringList words{"ledgerdesk", "list",
                      quoted(definition.file.isEmpty() ? definition.address.text() : definition.file)};
    const auto add = [&](const QString& option, const QString& value) {
        // An empty value has no spelling with "=", and one that starts with a dash has none without.
        words << option + (value.startsWith('-') ? '=' : ' ') + quoted(value);
    };
    if (definition.file.isEmpty())
        add("--table", ledger.table.name.text());
    if (definition.answers.stuckAfter && filter.stuck)
        add("--stuck-after", durationText(*definition.answers.stuckAfter));
    if (definition.address.dateOrder)
        add("--date-order", nameOf(*definition.address.dateOrder));
    if (definition.answers.storedZone)
        add("--stored-zone", definition.answers.storedZone->name());
    if (const std::optional<N8nLink>& n8n = definition.integrations.n8n) {
        add("--n8n", n8n->address.text());
        if (!n8n->table.isEmpty())
            add("--n8n-table", n8n->table);
    }
    for (const State state : filter.states)
        add("--state", nameOf(state));
    if (filter.stuck)
        words << "--stuck";
    if (filter.workflow && filter.workflow->isEmpty())
        words << "--no-workflow";
    else if (filter.workflow)
        add("--workflow", *filter.workflow);
    if (filter.since)
        add("--since", zone.iso(*filter.since));
    if (filter.until)
        add("--until", zone.iso(*filter.until));
    if (filter.age)
        add("--age", nameOf(*filter.age));
    if (!filter.error.isEmpty())
        add("--error-like", filter.error);
    if (!filter.search.isEmpty())
        add("--search", filter.search);
    if (!filter.find.isEmpty())
        add("--find", filter.find);
    for (const Where& where : filter.where)
        add("--where", where.path + '=' + where.value);
    if (filter.secrets == Secrets::Revealed)
        words << "--reveal";
    for (const QString& key : filter.keys)
        add("--key", key);
    return words.join(' ');
}

} // namespace ledgerdesk

#include "core/service/saved_ledgers.h"

#include "core/base/text.h"
#include "core/connect/parse_address.h"
#include "core/mapping/ledger_file.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace ledgerdesk {

namespace {

QDir savedFolder()
{
    return {QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/ledgerdesk/ledgers"};
}

} // namespace

QList<SavedLedger> savedLedgers()
{
    QList<SavedLedger> saved;
    for (const QFileInfo& file : savedFolder().entryInfoList({"*.toml"}, QDir::Files)) {
        const Result<Definition> definition = readLedgerFile(file.absoluteFilePath());
        saved << SavedLedger{file.absoluteFilePath(), definition ? definition->name : file.completeBaseName(),
                             definition};
    }
    std::ranges::sort(saved, [](const SavedLedger& a, const SavedLedger& b) {
        return a.name.compare(b.name, Qt::CaseInsensitive) < 0;
    });
    return saved;
}

Result<Definition> saveLedger(Definition definition)
{
    if (definition.file.isEmpty()) {
        const QDir folder = savedFolder();
        if (!folder.mkpath("."))
            return fail(tr("Cannot create %1.").arg(folder.path()));
        static const QRegularExpression unsafe(R"([^\w-]+)", QRegularExpression::UseUnicodePropertiesOption);
        const QStringList taken = textsOf(savedLedgers(), [](const SavedLedger& saved) { return saved.name; });
        const QString wanted = definition.name.isEmpty() ? definition.table.name : definition.name;
        for (int number = 1;
             definition.file.isEmpty() || QFileInfo::exists(definition.file) || taken.contains(definition.name);
             ++number) {
            const QString suffix = number == 1 ? QString() : '-' + QString::number(number);
            definition.name = wanted + suffix;
            definition.file = folder.filePath(QString(wanted).replace(unsafe, "-").left(50) + suffix + ".toml");
        }
    }
    TRY(writeLedgerFile(definition, definition.file));
    definition.columnLines.clear();
    return definition;
}

Result<Definition> saveLedgerOnce(const Definition& definition)
{
    for (SavedLedger& saved : savedLedgers()) {
        if (saved.definition && saved.definition->address.text() == definition.address.text() &&
            saved.definition->table == definition.table) {
            const std::optional<DateOrder> order = saved.definition->address.dateOrder;
            saved.definition->address = definition.address;
            saved.definition->address.dateOrder = definition.address.dateOrder.or_else([&] { return order; });
            return saved.definition;
        }
    }
    return saveLedger(definition);
}

bool isSavedLedger(const QString& path)
{
    return !path.isEmpty() && QFileInfo(path).absoluteDir() == savedFolder();
}

Result<Definition> resolveLedger(const QString& text)
{
    const bool isUrl = text.contains("://");
    if (!isUrl && text.endsWith(".toml", Qt::CaseInsensitive))
        return readLedgerFile(QFileInfo(text).absoluteFilePath());
    if (!isUrl && !QFileInfo(text).isFile()) {
        QList<SavedLedger> saved = savedLedgers();
        saved.removeIf([&](const SavedLedger& ledger) { return ledger.name != text; });
        if (saved.size() > 1)
            return fail(tr("Several saved ledgers are named %1: %2 and %3.").arg(text, saved[0].path, saved[1].path));
        if (saved.size() == 1)
            return saved.first().definition;
    }
    Definition definition;
    definition.address = TRY(parseAddress(text));
    return definition;
}

Result<Address> resolveAddress(const QString& text)
{
    return parseAddress(text);
}

Result<Definition> withSsh(Definition definition, const QString& via)
{
    if (std::optional<N8nLink>& n8n = definition.integrations.n8n; n8n && n8n->address.ssh == definition.address.ssh)
        n8n->address.ssh.clear();
    definition.address = TRY(throughSsh(definition.address, via));
    definition.shareTunnel();
    return definition;
}

QString labelOf(const Definition& definition)
{
    if (!definition.name.isEmpty())
        return definition.name;
    return definition.address.text() + (definition.table.name.isEmpty() ? QString() : ' ' + definition.table.text());
}

QString textOf(const Definition& definition)
{
    return ledgerFileText(definition);
}

Result<> saveLedgerAs(const Definition& definition, const QString& path)
{
    return writeLedgerFile(definition, path);
}

Result<Definition> definitionIn(const QString& text)
{
    return parseLedgerFile(text, tr("The text"));
}

} // namespace ledgerdesk

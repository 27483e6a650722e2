#include "core/model/export_request.h"

#include "core/base/text.h"

#include <QFileInfo>

namespace ledgerdesk {

QString Exported::describe(const QString& what, const QString& path) const
{
    QStringList said{tr("Wrote %1 to %2.").arg(what, path)};
    if (cutValues > 0)
        said << counted(cutValues, tr("%1 value was too long for a cell and is cut; CSV and JSON Lines keep more."),
                        tr("%1 values were too long for a cell and are cut; CSV and JSON Lines keep more."));
    if (unreadValues > 0)
        said << counted(unreadValues, tr("%1 value was too long to read whole, and is marked where it is cut."),
                        tr("%1 values were too long to read whole, and are marked where they are cut."));
    return said.join(' ');
}

Result<> checkNotTheLedger(const Ledger& ledger, const QString& path)
{
    if (ledger.definition.address.isFile() && QFileInfo(path) == QFileInfo(ledger.definition.address.database))
        return fail(Error::Kind::Usage, tr("%1 is the ledger itself.").arg(path));
    return {};
}

} // namespace ledgerdesk

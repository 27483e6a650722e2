#include "core/store/backend.h"

#include "core/base/text.h"

namespace ledgerdesk {

Result<> FoundTables::noteProblem(const TableName& table, const Error& error)
{
    if (error.endsAllWork())
        return fail(error);
    problems << tr("%1 cannot be read. %2").arg(table.text(), error.message);
    return {};
}

} // namespace ledgerdesk

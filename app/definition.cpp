#include "app/arguments.h"
#include "core/base/text.h"
#include "core/model/judgement.h"
#include "core/service/saved_ledgers.h"

namespace ledgerdesk {

Result<Definition> definitionFrom(const Arguments& arguments)
{
    Answers given{arguments.releaseBy};
    if (!arguments.stuckAfter.isEmpty())
        given.stuckAfter = TRY(spanOf("--stuck-after", arguments.stuckAfter));
    if (!arguments.storedZone.isEmpty())
        given.storedZone = TRY(Zone::named(arguments.storedZone));
    Definition definition = TRY(resolveLedger(arguments.ledger));
    if (!arguments.ssh.isEmpty())
        definition = TRY(withSsh(definition, arguments.ssh));
    if (arguments.dateOrder)
        definition.address.dateOrder = arguments.dateOrder;
    if (!arguments.table.isEmpty()) {
        const TableName& own = definition.table;
        // A file's mapping and answers are about its own table.
        if (!own.name.isEmpty() && arguments.table != own.name && arguments.table != own.text())
            return fail(Error::Kind::Usage,
                        tr("%1 is about the table %2, not %3.").arg(definition.file, own.text(), arguments.table));
        definition.table = own.name.isEmpty() ? TableName{{}, arguments.table} : own;
    }
    definition.given = given;
    definition.checkGivenAgainst(definition.answers, definition.file);
    // What the file says as well is not given only here.
    if (definition.answers.releaseBy)
        definition.given.releaseBy.reset();
    if (definition.answers.storedZone)
        definition.given.storedZone.reset();
    definition.answers = given.over(definition.answers);
    for (const QString& answer : arguments.answers) {
        if (!answer.contains('='))
            return fail(Error::Kind::Usage, tr("--answer takes ID=CHOICE, and not \"%1\".").arg(answer));
        definition.choices[answer.section('=', 0, 0)] = answer.section('=', 1);
    }
    for (Related& related : definition.integrations.related) {
        const QString answer = definition.choices.take(absenceQuestion + related.table);
        if (!answer.isEmpty() && answer != "yes" && answer != "no")
            return fail(Error::Kind::Usage, tr("The answer about %1 is yes or no.").arg(related.table));
        if (!answer.isEmpty())
            related.absenceCounts = answer == "yes";
    }
    if (!arguments.amount.from.isEmpty())
        definition.integrations.amount = arguments.amount;
    definition.useIdGaps = arguments.idGaps;
    if (!arguments.cacheTtl.isEmpty())
        definition.integrations.cacheTtl = TRY(spanOf("--cache-ttl", arguments.cacheTtl));
    return withN8n(definition, arguments.n8n);
}

} // namespace ledgerdesk

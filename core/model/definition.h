#pragma once

#include "core/base/zone.h"
#include "core/model/integrations.h"
#include "core/model/mapping.h"

#include <QHash>

namespace ledgerdesk {

enum class Environment { Unspecified, Production, Staging, Development };

constexpr auto names(Environment)
{
    return std::array{"unspecified", "production", "staging", "development"};
}

/// What no schema can say.
struct Answers {
    std::optional<ReleaseBy> releaseBy;
    std::optional<Zone> storedZone;
    std::optional<Duration> stuckAfter;

    /// These answers, with `others` filling the gaps.
    Answers over(const Answers& others) const;
    bool operator==(const Answers&) const = default;
};

/// By what a library's table is known. It makes a ledger file a profile.
struct Fingerprint {
    QString library;
    QString versions;
    QStringList tables; ///< Its usual names.
    QStringList columns;
    QStringList words; ///< If there are any, the state column holds some of them and no other.

    bool operator==(const Fingerprint&) const = default;
};

/// All that the user has said about a ledger; what a ledger file holds. The rest is discovered.
struct Definition {
    QString name;
    Environment environment = Environment::Unspecified;
    Address address;
    TableName table; ///< May be empty, or hold "schema.table" as its name.
    std::optional<Mapping> mapping;
    Answers answers;
    bool allowRepairs = true;
    bool useIdGaps = false;

    Answers given;         ///< Those of the answers that only the command line gave.
    QString contradiction; ///< Between those and what is on record. It bars repairs.

    QString file;                    ///< The ledger file that this came from, if any.
    QHash<QString, int> columnLines; ///< Where that file first names each column.

    Integrations integrations;

    // For a table of state beside a ledger.
    Holds holds = Holds::Runs;
    QString valueColumn;    ///< Which goes by the name of its row's key.
    QStringList exceptKeys; ///< On Redis, the patterns of ledgers.

    Choices choices; ///< Answers to doubts, which the mapping does not take account of yet.
    std::optional<Fingerprint> fingerprint;
    QMap<QString, QString>
        openDoubts; ///< Their questions, by id, for whoever reads the file. Opening finds them afresh.

    /// Has the linked n8n reached through the ledger's tunnel, unless it has its own or is reached over HTTPS.
    void shareTunnel();
    /// Compares the given answers with those that `source` has on record.
    void checkGivenAgainst(const Answers& recorded, const QString& source);
    bool operator==(const Definition&) const = default;
};

} // namespace ledgerdesk

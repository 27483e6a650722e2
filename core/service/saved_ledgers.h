#pragma once

#include "core/model/definition.h"

// The user's own ledgers: one ledger file each, in the configuration folder.
namespace ledgerdesk {

struct SavedLedger {
    QString path;
    QString name;
    Result<Definition> definition; ///< A file with a mistake is still listed.
};

/// By name.
QList<SavedLedger> savedLedgers();

/// Saves over the file that the definition came from, or else among the saved ledgers under a name not yet taken.
/// Returns the definition as it now is.
Result<Definition> saveLedger(Definition definition);

/// The same, unless that table of that database is saved already: then its saved definition, so that its answers hold.
Result<Definition> saveLedgerOnce(const Definition& definition);

/// Whether the file is one of the saved ledgers, and not one that the user keeps elsewhere.
bool isSavedLedger(const QString& path);

/// What the user means by LEDGER: a ledger file, a URL, a SQLite file or the name of a saved ledger.
Result<Definition> resolveLedger(const QString& text);

/// A URL, as providers and .env files give it, or the path of a SQLite file.
Result<Address> resolveAddress(const QString& text);

/// The same ledger, reached through [USER@]HOST.
Result<Definition> withSsh(Definition definition, const QString& via);

/// For a list of ledgers, whether or not it opens. It never holds a password.
QString labelOf(const Definition& definition);

/// As a ledger file has it, and so with no password.
QString textOf(const Definition& definition);

Result<> saveLedgerAs(const Definition& definition, const QString& path);

/// The reverse, for a text that is being edited.
Result<Definition> definitionIn(const QString& text);

} // namespace ledgerdesk

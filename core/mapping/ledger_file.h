#pragma once

#include "core/model/definition.h"

namespace ledgerdesk {

inline constexpr int ledgerFileFormat = 1;

/// Reads a definition from TOML. Errors name `origin` and the line. A path in it is taken relative to `folder`.
Result<Definition> parseLedgerFile(const QString& text, const QString& origin, const QString& folder = {});
Result<Definition> readLedgerFile(const QString& path);

/// Never holds a password.
QString ledgerFileText(const Definition& definition);
Result<> writeLedgerFile(Definition definition, const QString& path);

} // namespace ledgerdesk

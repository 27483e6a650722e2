#pragma once

#include "core/model/definition.h"

#include <stop_token>

namespace ledgerdesk {

/// What an operator types to link a ledger to its n8n. What is left empty stays as it is.
struct TypedLink {
    QString database;
    QString table;
    QString editor;
};

Result<Definition> withN8n(Definition definition, const TypedLink& typed);
/// Whether n8n's executions can be read.
Result<> tryN8n(const N8nLink& link, const std::stop_token& stop = {});
/// The address of the linked n8n, if it is a server for which no password is known yet.
Address* n8nWithoutPassword(Definition& definition);

/// Gives it the password that was saved for it, if there is one.
void recallN8nPassword(Definition& definition, const std::stop_token& stop);

} // namespace ledgerdesk

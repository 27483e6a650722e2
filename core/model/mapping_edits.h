#pragma once

#include "core/model/definition.h"

// What the mapping page can do to a mapping, and offer.
namespace ledgerdesk {

/// The state that the rules list this word under; Other if none does.
State stateOfWord(const Mapping& mapping, const QString& word);

/// Moves a word of the column to that state's rule, which is added if need be.
void assignWord(Mapping& mapping, const QString& column, const QString& word, State state);

/// The ways in which this column could hold a time.
QList<TimeFormat> formatsFor(const Column& column);

/// The sources of duplicates that could work on this table, best first.
QList<DuplicateSource> workableSources(const Table& table, const Mapping& mapping);

/// Checks that the mapping can be used on the table, and names what cannot, with its line if it came from a file.
Result<> checkMapping(const Definition& definition, const Mapping& mapping, const Table& table);

} // namespace ledgerdesk

#pragma once

#include "core/model/integrations.h"

#include <optional>

namespace ledgerdesk {

// Reading and rewriting the values of state entries. JSON is edited as text, so that every digit of the rest stays.

EntryKind kindOfValue(const QString& key, const QString& value);

/// The items of a list: the value itself, its one array, or the names of an object that has none.
QStringList itemsIn(const QString& value);
/// The value without every item that is this id.
QString withoutItem(QString value, const QString& id);

/// A cursor's position: the value, or the member of it that is the cursor.
QString positionIn(const QString& value);
/// Checks that what was typed can take the old value's place, and returns the whole new value.
Result<QString> withTyped(EntryKind kind, const QString& value, const QString& typed, bool mustBeJson);
/// What moving a cursor means for the items between its two positions.
QString effectOfMove(const QString& from, const QString& to, bool namePositions);

struct TraceStep {
    QString text;
    bool failed = false;
};

/// The completed steps and then the errors of an execution trace. Nothing if the value holds none.
std::optional<QList<TraceStep>> traceIn(const QString& value);
/// A line for each.
QString describeTrace(const QList<TraceStep>& steps);

} // namespace ledgerdesk

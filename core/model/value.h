#pragma once

#include "core/model/history.h"
#include "core/model/ledger.h"

#include <QJsonObject>

namespace ledgerdesk {

/// One value of a row. Its text is what a format with no type for it writes.
struct Value {
    enum class Kind : quint8 { Null, Text, Number, Flag, Time, Json };

    Kind kind = Kind::Null;
    QString text;
    Instant time;

    static Value textOrNull(const QString& text) { return text.isEmpty() ? Value() : Value{Kind::Text, text}; }
    static Value ofFlag(bool set) { return {Kind::Flag, set ? QStringLiteral("true") : QStringLiteral("false")}; }
};

using NamedValues = QList<std::pair<QString, Value>>;

/// An entry of the audit as commands print it and exports write it.
NamedValues auditValuesOf(const Ledger& ledger, const HistoryEntry& item, const Zone& zone, Secrets secrets);

QJsonObject jsonOf(const NamedValues& values);

} // namespace ledgerdesk

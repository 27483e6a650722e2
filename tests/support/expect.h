#pragma once

#include "core/base/result.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <ostream>
#include <stdexcept>

inline void PrintTo(const QString& text, std::ostream* out)
{
    *out << '"' << text.toStdString() << '"';
}

namespace ledgerdesk {

/// The value of a Result. An error ends the test with its message.
template <class T>
T must(Result<T> result)
{
    if (!result)
        throw std::runtime_error(result.error().message.toStdString());
    return takeValue(result);
}

/// The message of a Result that ought to be an error.
template <class T>
QString errorOf(const Result<T>& result)
{
    return result ? QString("(no error)") : result.error().message;
}

MATCHER_P(Mentions, part,
          "mentions " + testing::PrintToString(QString(part))) // NOLINT(performance-*): made by the macro
{
    return QString(arg).contains(part);
}

} // namespace ledgerdesk

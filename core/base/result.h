#pragma once

#include <QString>

#include <expected>

namespace ledgerdesk {

struct Error {
    enum class Kind {
        Failed,
        Usage,           ///< The request itself is malformed.
        Password,        ///< The server wants a password, or another one.
        Unreachable,     ///< No connection, or it was lost.
        ChooseTable,     ///< The database holds no single obvious ledger.
        ChooseDateOrder, ///< A sheet's dates can be read in two ways.
        Missing,         ///< A table does not exist.
        Denied,          ///< The role lacks a privilege, or the database is read-only.
        Busy,            ///< Someone else held a lock for too long.
        Rejected,        ///< A constraint, a trigger or one of our own checks rejected a change.
        Refused,         ///< No repair may be made on this ledger as things stand.
        Unanswered,      ///< No repair may be made until the operator has answered a question.
        TooLong,         ///< To read at once.
        CommitUnknown,
        Cancelled,
    };
    Kind kind = Kind::Failed;
    QString message; ///< Complete sentences for the operator. Never holds a password.

    /// Whether it is no use going on to anything else.
    bool endsAllWork() const { return kind == Kind::Cancelled || kind == Kind::Unreachable; }
    bool operator==(const Error&) const = default;
};

template <class T = void>
using Result = std::expected<T, Error>;

inline std::unexpected<Error> fail(Error::Kind kind, QString message)
{
    return std::unexpected(Error{kind, std::move(message)});
}

inline std::unexpected<Error> fail(QString message)
{
    return fail(Error::Kind::Failed, std::move(message));
}

inline std::unexpected<Error> fail(Error error)
{
    return std::unexpected(std::move(error));
}

/// For work that was told to stop.
std::unexpected<Error> cancelled();

template <class T>
T takeValue(Result<T>& result)
{
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

} // namespace ledgerdesk

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator
#define LEDGERDESK_TRY_AS(name, ...)                                                                                   \
    __extension__({                                                                                                    \
        auto name = (__VA_ARGS__);                                                                                     \
        if (!name)                                                                                                     \
            return ::ledgerdesk::fail(std::move(name.error()));                                                        \
        ::ledgerdesk::takeValue(name);                                                                                 \
    })
// NOLINTEND(bugprone-macro-parentheses)
#define LEDGERDESK_JOIN(a, b) a##b
#define LEDGERDESK_TRY_NUMBERED(number, ...) LEDGERDESK_TRY_AS(LEDGERDESK_JOIN(tried, number), __VA_ARGS__)

/// The value of a Result; on an error, returns that error from the enclosing function.
#define TRY(...) LEDGERDESK_TRY_NUMBERED(__COUNTER__, __VA_ARGS__)

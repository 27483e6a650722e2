#include "core/backends/sql/postgres/postgres_link.h"

#include "core/base/lists.h"
#include "core/base/secrets.h"
#include "core/base/text.h"

#include <QRandomGenerator>
#include <QRegularExpression>

#include <libpq-fe.h>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;
using Native = std::unique_ptr<PGconn, void (*)(PGconn*)>;
using NativeResult = std::unique_ptr<PGresult, void (*)(PGresult*)>;

QString placeOf(const Address& address)
{
    const QString host = address.host.isEmpty() ? qEnvironmentVariable("PGHOST") : address.host;
    if (host.isEmpty())
        return "PostgreSQL";
    return tr("PostgreSQL at %1").arg(address.port.isEmpty() ? host : host + ':' + address.port);
}

/// A failed connect has no code, only libpq's words.
Error explainUncoded(const QString& said, const Address& address)
{
    static const QRegularExpression preamble(R"(^connection to server .*? failed: (FATAL: +)?)");
    const QString cause = said.section('\n', 0, 0).remove(preamble).trimmed();
    const QString place = placeOf(address);
    if (said.contains("no password supplied"))
        return {Kind::Password, tr("%1 wants a password.").arg(place)};
    if (said.contains("password authentication failed") || said.contains("SASL authentication failed"))
        return {Kind::Password, tr("%1 rejected the password, or the user name.").arg(place)};
    if (said.contains("too many c") || said.contains("connection slots") || said.contains("no more connections"))
        return {Kind::Busy, tr("%1 takes no more connections: %2.").arg(place, cause)};
    if (said.contains("Connection refused") || said.contains("No such file or directory"))
        return {Kind::Unreachable, tr("%1 is not running, or is not listening there: %2.").arg(place, cause)};
    if (said.contains("closed the connection") || said.contains("no connection to the server") || cause.isEmpty())
        return {Kind::Unreachable, tr("The connection to %1 was lost.").arg(place)};
    return {Kind::Unreachable, tr("Cannot connect to %1: %2.").arg(place, cause)};
}

Error explain(const PGresult* result, const Address& address)
{
    const QString code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (code.isEmpty())
        return explainUncoded(PQresultErrorMessage(result), address);
    // Without the detail, which can hold a whole row. Even so it may quote one.
    const QString said =
        tr("PostgreSQL says: %1.")
            .arg(maskSecrets(QString(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY)).section('\n', 0, 0)));
    if (code.startsWith("08") || code.startsWith("57P") || code == "25P03")
        return {Kind::Unreachable, said};
    if (code == "42501" || code == "25006")
        return {Kind::Denied, said};
    if (code == "55P03" || code.startsWith("40"))
        return {Kind::Busy, said};
    if (code.startsWith("22") || code.startsWith("23") || code.startsWith("P0") || code.startsWith("44"))
        return {Kind::Rejected, said};
    return {code == "42P01" ? Kind::Missing : Kind::Failed, said};
}

Native connectWith(const PostgresSettings& settings, PGconn* (*connect)(const char* const*, const char* const*, int))
{
    const auto bytesOf = [](const QStringList& texts) {
        return listOf(texts, [](const QString& text) { return text.toUtf8(); });
    };
    const auto pointersTo = [](const QByteArrayList& texts) -> QList<const char*> {
        return listOf(texts, [](const QByteArray& text) { return text.constData(); }) << nullptr;
    };
    return {connect(pointersTo(bytesOf(settings.keys())).constData(),
                    pointersTo(bytesOf(settings.values())).constData(), 0),
            PQfinish};
}

Result<> handOver(const PGresult* result, const RowTaker& rows)
{
    constexpr Oid boolean = 16;
    const int width = PQnfields(result);
    for (int index = 0; index < PQntuples(result); ++index) {
        Row row(width);
        for (int column = 0; column < width; ++column) {
            if (PQgetisnull(result, index, column) != 0)
                continue;
            const char* text = PQgetvalue(result, index, column);
            if (PQftype(result, column) == boolean)
                row[column] = Cell::ofText(*text == 't' ? "true" : "false");
            else
                row[column] = Cell::ofText(QString::fromUtf8(text, PQgetlength(result, index, column)));
        }
        TRY(rows.take(row));
    }
    return {};
}

class PostgresLink : public Link {
public:
    PostgresLink(Address address, PostgresSettings settings)
        : m_address(std::move(address)), m_settings(std::move(settings))
    {
    }

    Result<> open() override
    {
        m_native = connectWith(m_settings, PQconnectdbParams);
        return PQstatus(m_native.get()) == CONNECTION_OK ? Result<>() : lost();
    }

    std::optional<int> socket() const override { return PQsocket(m_native.get()); }

    Result<ConnectionInfo> start(SqlSession& /*connection*/, Access /*access*/) override
    {
        PQsetNoticeProcessor(m_native.get(), [](void*, const char*) {}, nullptr);
        const std::shared_ptr<PGcancel> cancel(PQgetCancel(m_native.get()), PQfreeCancel);
        // Behind a pooler a session has no process of its own, so its statements are known by a comment.
        const QString tag = QString("/* ledgerdesk %1 */ ").arg(QRandomGenerator::system()->generate64(), 0, 16);
        return ConnectionInfo{
            .encrypted = PQsslInUse(m_native.get()) != 0,
            .interrupt =
                [cancel] {
                    std::array<char, 256> ignored{};
                    PQcancel(cancel.get(), ignored.data(), static_cast<int>(ignored.size()));
                },
            .isAtWork = "SELECT 1 FROM pg_stat_activity WHERE usename = session_user AND (state = 'disabled' OR "
                        "(state = 'active' AND wait_event_type IS DISTINCT FROM 'Client' AND query LIKE '" +
                        tag + "%'))",
            .tag = tag};
    }

    Result<qint64> run(const QString& sql, const RowTaker& rows, Watchdog* watchdog) override
    {
        const auto next = [&] {
            return NativeResult(watched(watchdog, [&] { return PQgetResult(m_native.get()); }), PQclear);
        };
        while (next()) { // What was sent off.
        }
        if (watched(watchdog, [&] { return PQsendQuery(m_native.get(), sql.toUtf8().constData()); }) == 0)
            return lost();
        if (!rows.isBounded)
            PQsetSingleRowMode(m_native.get());

        std::optional<qint64> matched;
        Result<> outcome;
        const auto take = [&](const NativeResult& result) {
            const ExecStatusType status = PQresultStatus(result.get());
            if (outcome && status == PGRES_FATAL_ERROR)
                outcome = fail(explain(result.get(), m_address));
            if (outcome && rows.take)
                outcome = handOver(result.get(), rows);
            if (outcome && status == PGRES_TUPLES_OK && rows.endOfRows)
                rows.endOfRows();
            if (!matched)
                matched = QByteArrayView(PQcmdTuples(result.get())).toLongLong();
        };
        // A bounded result is read to its end first, so that whoever takes its rows may ask something else.
        std::vector<NativeResult> whole;
        while (NativeResult result = next()) {
            if (PQresultStatus(result.get()) == PGRES_COPY_IN || PQresultStatus(result.get()) == PGRES_COPY_OUT)
                return fail(Kind::Unreachable, tr("COPY cannot be run here.")); // It would never end.
            rows.isBounded ? whole.push_back(std::move(result)) : take(result);
        }
        if (PQstatus(m_native.get()) != CONNECTION_OK)
            return lost();
        std::ranges::for_each(whole, take);
        TRY(outcome);
        return matched.value_or(0);
    }

    bool sendOff(const QString& sql) override { return PQsendQuery(m_native.get(), sql.toUtf8().constData()) != 0; }

private:
    std::unexpected<Error> lost() const { return fail(explainUncoded(PQerrorMessage(m_native.get()), m_address)); }

    Address m_address;
    PostgresSettings m_settings;
    Native m_native{nullptr, PQfinish};
};

} // namespace

std::shared_ptr<Link> newPostgresLink(const Address& address, const PostgresSettings& settings)
{
    return std::make_shared<PostgresLink>(address, settings);
}

PostgresSettings resolved(PostgresSettings settings)
{
    settings["sslmode"] = "none"; // It fills in everything before it rejects that.
    const Native probe = connectWith(settings, PQconnectStartParams);
    const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(PQconninfo(probe.get()),
                                                                                 PQconninfoFree);
    for (const PQconninfoOption* option = options.get(); option && option->keyword; ++option)
        settings[option->keyword] = QString::fromUtf8(option->val);
    settings["password"] = QString::fromUtf8(PQpass(probe.get()));
    return settings;
}

} // namespace ledgerdesk

#include "core/connect/tls_options.h"

#include "core/base/text.h"

#include <QHash>
#include <QJsonDocument>
#include <QJsonObject>

namespace ledgerdesk {

namespace {

using Mode = TlsOptions::Mode;

std::optional<Mode> modeOf(const QString& option, const QString& value)
{
    using enum Mode;
    static const QHash<QString, Mode> modes{{"disable", Disable},
                                            {"disabled", Disable},
                                            {"false", Disable},
                                            {"0", Disable},
                                            {"off", Disable},
                                            {"no", Disable},
                                            {"none", Disable},
                                            {"allow", Allow},
                                            {"prefer", Prefer},
                                            {"preferred", Prefer},
                                            {"require", Require},
                                            {"required", Require},
                                            {"true", Require},
                                            {"1", Require},
                                            {"on", Require},
                                            {"yes", Require},
                                            {"noverify", Require},
                                            {"skipverify", Require},
                                            {"trust", Require},
                                            {"acceptinvalidcerts", Require},
                                            {"verifyca", VerifyCa},
                                            {"verifyfull", VerifyFull},
                                            {"verifyidentity", VerifyFull},
                                            {"strict", VerifyFull}};
    // As Node's clients have it, which check the certificate unless they are told not to.
    if (const QJsonDocument json = QJsonDocument::fromJson(value.toUtf8()); json.isObject()) {
        if (json.object().size() > (json.object().contains("rejectUnauthorized") ? 1 : 0))
            return std::nullopt;
        return json["rejectUnauthorized"] == false ? Require : VerifyFull;
    }
    const QString word = value.toLower().remove('-').remove('_');
    if (option == "tls" && word == "true") // To Go's clients, whose option it is, this means a full check.
        return VerifyFull;
    return modes.contains(word) ? std::optional(modes[word]) : std::nullopt;
}

} // namespace

bool TlsOptions::isOne(const QString& option)
{
    return QStringList{"ssl", "sslmode", "usessl", "tls", "sslaccept"}.contains(option);
}

Result<> TlsOptions::read(const QString& name, const QString& option, const QString& value)
{
    const std::optional<Mode> mode = modeOf(option, value);
    if (!mode)
        return fail(Error::Kind::Usage,
                    tr("The URL's option %1 has a value that ledgerdesk does not know: \"%2\". It takes disable, "
                       "prefer, require, verify-ca or verify-full (verify-identity).")
                        .arg(printable(name), printable(elided(value, 20))));
    m_weakest = std::min(m_weakest.value_or(*mode), *mode);
    m_strongest = std::max(m_strongest, mode);
    return {};
}

Result<> TlsOptions::applyTo(Address& address) const
{
    if (!m_strongest)
        return {};
    const bool namesAuthority = std::ranges::any_of(std::array{"ssl-ca", "ssl-capath", "cacert"},
                                                    [&](const char* name) { return address.options.contains(name); });
    if (m_weakest == Mode::Disable && (m_strongest > Mode::Disable || address.tls || namesAuthority))
        return fail(Error::Kind::Usage, tr("The URL turns TLS both on and off. Take one of the two out."));
    const auto index = static_cast<size_t>(*m_strongest);
    if (address.engine == Engine::Postgres)
        address.options["sslmode"] =
            std::array{"disable", "allow", "prefer", "require", "verify-ca", "verify-full"}.at(index);
    else if (address.engine == Engine::Redis)
        address.tls |= m_strongest > Mode::Disable;
    else if (m_strongest != Mode::Allow && m_strongest != Mode::Prefer)
        address.options["ssl-mode"] =
            std::array{"DISABLED", "", "", "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY"}.at(index);
    return {};
}

} // namespace ledgerdesk

#pragma once

#include "tests/support/expect.h"

#include <numeric>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

namespace ledgerdesk {

/// Text made of the pieces that break quoting, patterns and placeholders.
inline rc::Gen<std::string> awkwardText()
{
    const auto piece = rc::gen::element<std::string>("a", "B", "7", " ", "'", "\"", "`", "\\", "%", "_", "!", ".", ";",
                                                     "--", "/*", "?", ":x", "$1", "%1", "%2", "$$", "*", "[", "]", ",",
                                                     "=", "é", "Ж", "字", "ع", "<b>", "#", "@");
    return rc::gen::map(rc::gen::resize(8, rc::gen::container<std::vector<std::string>>(piece)),
                        [](const std::vector<std::string>& pieces) {
                            return std::accumulate(pieces.begin(), pieces.end(), std::string());
                        });
}

inline QString awkward()
{
    return QString::fromStdString(*awkwardText());
}

/// Checks a property on that many generated cases. RC_PARAMS="seed=N" picks other ones.
template <class Property>
void checkProperty(int cases, Property property)
{
    rc::detail::TestParams params = rc::detail::configuration().testParams;
    params.maxSuccess = cases;
    rc::detail::TestListenerAdapter quiet;
    const rc::detail::TestResult result =
        rc::detail::checkTestable(std::move(property), rc::detail::TestMetadata(), params, quiet);
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

} // namespace ledgerdesk

#pragma once

namespace ledgerdesk {

/// Points settings, caches, the keychain and libpq's files away from the user's own, and fixes the locale and the seed
/// of property tests. Call before the application object is made.
void enterSandbox();

/// Runs the tests, stops the servers, and prints how many passed.
int runTests(int argc, char** argv);

} // namespace ledgerdesk

# Links no Qt Gui or Widgets, so no widget can be included here. Qt Sql is private, so no other layer can use it.
ledgerdesk_sources(sources *.cpp *.h)
add_library(ledgerdesk_core STATIC ${sources})
set_target_properties(ledgerdesk_core PROPERTIES AUTOMOC ON)
target_link_libraries(ledgerdesk_core
    PUBLIC ledgerdesk_options Qt6::Core tl::expected
    PRIVATE Qt6::Sql PostgreSQL::PostgreSQL Qt6Keychain::Qt6Keychain tomlplusplus::tomlplusplus PkgConfig::xlsxwriter)
target_precompile_headers(ledgerdesk_core PRIVATE <QtCore> <tl/expected.hpp> <chrono> <stop_token>)

if(LEDGERDESK_SYSTEM_SQLITE)
    find_package(SQLite3 REQUIRED)
    target_link_libraries(ledgerdesk_core PRIVATE SQLite::SQLite3)
    target_compile_definitions(ledgerdesk_core PRIVATE LEDGERDESK_SYSTEM_SQLITE)
endif()

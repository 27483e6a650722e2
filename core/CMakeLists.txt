# Links no Qt Gui or Widgets, so no widget can be included here. Qt Sql is private, so no other layer can use it.
ledgerdesk_sources(sources *.cpp *.h)
add_library(ledgerdesk_core STATIC ${sources})
set_target_properties(ledgerdesk_core PROPERTIES AUTOMOC ON)
target_link_libraries(ledgerdesk_core
    PUBLIC ledgerdesk_options Qt6::Core
    PRIVATE Qt6::Sql PostgreSQL::PostgreSQL Qt6Keychain::Qt6Keychain PkgConfig::xlsxwriter
        Qt6::Network PkgConfig::hiredis PkgConfig::mariadb SQLite3::SQLite3)
target_include_directories(ledgerdesk_core SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
target_precompile_headers(ledgerdesk_core PRIVATE <QtCore> <chrono> <expected> <ranges> <stop_token>)

file(GLOB shipped CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/workers/*.sql ${PROJECT_SOURCE_DIR}/resources/workers/*.toml
    ${PROJECT_SOURCE_DIR}/resources/n8n/*.json ${PROJECT_SOURCE_DIR}/resources/redis/*.lua)
qt_add_resources(ledgerdesk_core shipped PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${shipped})

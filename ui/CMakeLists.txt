ledgerdesk_sources(sources *.cpp *.h)
add_library(ledgerdesk_ui STATIC ${sources})
set_target_properties(ledgerdesk_ui PROPERTIES AUTOMOC ON)
ledgerdesk_expose(ledgerdesk_ui ui)
target_link_libraries(ledgerdesk_ui PUBLIC ledgerdesk_service Qt6::Widgets PRIVATE Qt6::Charts Qt6::DBus)
target_precompile_headers(ledgerdesk_ui PRIVATE <QtWidgets> <chrono> <expected> <ranges> <stop_token>)
qt_add_resources(ledgerdesk_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/style.qss
          ${PROJECT_SOURCE_DIR}/resources/report.css
          ${PROJECT_SOURCE_DIR}/resources/icons/check.png
          ${PROJECT_SOURCE_DIR}/resources/icons/chevron.png
          ${PROJECT_SOURCE_DIR}/resources/icons/ledgerdesk.png)

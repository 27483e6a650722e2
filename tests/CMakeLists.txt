find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

ledgerdesk_sources(sources support/*.cpp)
add_library(test_support STATIC ${sources})
ledgerdesk_expose(test_support tests)
target_link_libraries(test_support PUBLIC ledgerdesk_core GTest::gmock)
target_compile_definitions(test_support PUBLIC LEDGERDESK_PROGRAM="$<TARGET_FILE:ledgerdesk>"
    LEDGERDESK_SOURCE="${PROJECT_SOURCE_DIR}")
# Optimising tests takes longer than it saves.
target_compile_options(test_support PUBLIC -O0)
target_precompile_headers(test_support PUBLIC <QtCore> <gmock/gmock.h> <chrono> <expected> <ranges> <stop_token>)

function(ledgerdesk_test_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    ledgerdesk_sources(sources ${arg_SOURCES})
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE test_support ${arg_LIBRARIES})
    add_dependencies(${name} ledgerdesk)
endfunction()

ledgerdesk_test_program(core_tests SOURCES core/*.cpp app/*.cpp stored/*_test.cpp
    LIBRARIES Qt6::Test ${RAPIDCHECK_LIBRARY})
add_test(NAME core COMMAND core_tests)

add_library(window_driver STATIC driver/window_driver.cpp)
target_link_libraries(window_driver PUBLIC test_support ledgerdesk_ui Qt6::Test)

ledgerdesk_test_program(ui_tests SOURCES ui/*.cpp LIBRARIES window_driver Qt6::DBus ${RAPIDCHECK_LIBRARY})
add_test(NAME ui COMMAND ui_tests)

# The linker keeps the first copy of each template, so the program's optimised ones must come before any of the tests'.
ledgerdesk_sources(sources bench/*.cpp)
add_library(bench_steps STATIC ${sources})
target_link_libraries(bench_steps PRIVATE window_driver)
file(GENERATE OUTPUT bench.cpp CONTENT "")
add_executable(ledgerdesk_bench ${CMAKE_CURRENT_BINARY_DIR}/bench.cpp)
get_target_property(layers ledgerdesk_core INTERFACE_LINK_LIBRARIES)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_FILE:\\0>")
target_link_libraries(ledgerdesk_bench PRIVATE ledgerdesk_ui ${layers} bench_steps)
add_dependencies(ledgerdesk_bench ledgerdesk)

ledgerdesk_test_program(n8n_tests SOURCES n8n/*.cpp ui/main.cpp LIBRARIES window_driver Qt6::Network)

ledgerdesk_test_program(write_samples SOURCES stored/write_samples.cpp core/main.cpp)
set_target_properties(write_samples PROPERTIES EXCLUDE_FROM_ALL ON)

# Links only with clang, under the preset "fuzz".
add_executable(ledgerdesk_fuzz EXCLUDE_FROM_ALL fuzz/parsers.cpp)
target_link_libraries(ledgerdesk_fuzz PRIVATE ledgerdesk_core -fsanitize=fuzzer)

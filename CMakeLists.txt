cmake_minimum_required(VERSION 3.25)
project(ledgerdesk VERSION 0.1.0 LANGUAGES CXX)

option(BUILD_TESTING "Build the tests and the benchmark" OFF)
option(LEDGERDESK_SYSTEM_SQLITE "Qt's SQLite driver uses the system's library, so its queries can be interrupted" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Sql Widgets Charts DBus Network)
find_package(Qt6Keychain REQUIRED)
find_package(CLI11 REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(tl-expected REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xlsxwriter REQUIRED IMPORTED_TARGET xlsxwriter)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)

add_library(ledgerdesk_options INTERFACE)
target_include_directories(ledgerdesk_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(ledgerdesk_options INTERFACE
    QT_DISABLE_DEPRECATED_BEFORE=0x060400 QT_NO_FOREACH QT_NO_NARROWING_CONVERSIONS_IN_CONNECT
    LEDGERDESK_VERSION="${PROJECT_VERSION}")
# Designated initialisers leave members at their defaults on purpose.
target_compile_options(ledgerdesk_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
    -Wno-missing-field-initializers
    # GCC 12 sees an uninitialised value in every comparison of two std::optionals.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

# Every source under the current folder belongs to its target.
function(ledgerdesk_sources variable)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()

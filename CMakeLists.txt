cmake_minimum_required(VERSION 3.25)

# Maven cannot read a version from another file, so the project's version is the one in the pom.
set(pom ${CMAKE_CURRENT_SOURCE_DIR}/partitioners/java/pom.xml)
file(STRINGS ${pom} version_line REGEX "<version>" LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version_line}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pom})
project(keyway VERSION ${version} DESCRIPTION "A toolkit for Kafka partitioners" LANGUAGES C CXX)

# A project that fetches keyway for its own partitioner, or for the reader, needs only librdkafka.
option(KEYWAY_BUILD_TOOLS "Build the keyway command and the partitioners" ${PROJECT_IS_TOP_LEVEL})
option(KEYWAY_BUILD_TESTS "Build the tests" OFF)
option(KEYWAY_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(KEYWAY_WERROR "Treat warnings as errors" OFF)
set(KEYWAY_SANITIZE "" CACHE STRING "A value for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(-Wall -Wextra -Wconversion $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local>
                    $<$<BOOL:${KEYWAY_WERROR}>:-Werror>
                    -ffunction-sections -fdata-sections)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports "a" + std::string as an overlapping copy (its bug 105329).
  add_compile_options(-Wno-restrict)
endif()
if(KEYWAY_SANITIZE)
  add_compile_options(-fsanitize=${KEYWAY_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${KEYWAY_SANITIZE})
endif()

# Producers' configs hold the partitioners' paths, so those do not vary with the platform.
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Libraries")
include(GNUInstallDirs)
# The other component is `development`, which other programs are built against.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
set(KEYWAY_PLUGIN_INSTALL_DIR lib/keyway)
set(KEYWAY_PLUGIN_BUILD_DIR ${PROJECT_BINARY_DIR}/lib/keyway)

find_package(PkgConfig REQUIRED)
pkg_check_modules(RDKAFKA REQUIRED IMPORTED_TARGET rdkafka>=2.0.2)
include(cmake/keyway-partitioner.cmake)

add_subdirectory(partitioners)
add_subdirectory(producer/kafka/reader)
if(KEYWAY_BUILD_TOOLS)
  add_subdirectory(producer)
endif()
if(KEYWAY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(KEYWAY_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
include(cmake/packaging.cmake)

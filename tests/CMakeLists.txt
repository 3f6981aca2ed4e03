find_package(GTest REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
include(GoogleTest)

add_subdirectory(plugins)
add_custom_target(unit_tests)

function(keyway_add_tests name label)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE .)
  target_compile_definitions(${name} PRIVATE
    KEYWAY_TEST_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}/plugins")
  # What is under test is in the libraries, and unoptimised tests compile several times faster.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE keyway_client GTest::gmock_main)
  add_dependencies(${name} keyway_partitioners test_plugins)
  add_dependencies(unit_tests ${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${label} TIMEOUT 180)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS partitioners/*_test.cpp)
# The partitioners are held to the contract that `keyway check` applies to a user's library.
set(contract ${PROJECT_SOURCE_DIR}/producer/commands/check)
keyway_add_tests(partitioner_tests partitioners
                 ${sources} ${contract}/checks.cpp)
target_link_libraries(partitioner_tests PRIVATE keyway_placement PkgConfig::XXHASH)
if(KEYWAY_SANITIZE STREQUAL thread)
  target_sources(partitioner_tests PRIVATE support/c11_threads_for_tsan.c)
  set_target_properties(partitioner_tests PROPERTIES ENABLE_EXPORTS ON)
endif()

# Each command's unit tests are a program of their own, such as plan_tests.
file(GLOB commands RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/producer/commands producer/commands/*)
foreach(name ${commands})
  file(GLOB sources CONFIGURE_DEPENDS producer/commands/${name}/*_test.cpp)
  if(sources)
    keyway_add_tests(${name}_tests commands/${name} ${sources})
    target_link_libraries(${name}_tests PRIVATE keyway_${name}_command)
  endif()
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} producer/*_test.cpp)
list(FILTER sources EXCLUDE REGEX ^producer/commands/)
keyway_add_tests(producer_tests producer ${sources})
target_link_libraries(producer_tests PRIVATE keyway_growth)
target_compile_definitions(producer_tests PRIVATE
  KEYWAY_CONFORMANCE="${PROJECT_SOURCE_DIR}/partitioners/conformance")

# The sanitizers take the place of the same functions.
if(NOT KEYWAY_SANITIZE)
  add_executable(keyed_path_probe partitioners/librdkafka/programs/keyed_path_probe.cpp)
  target_link_libraries(keyed_path_probe PRIVATE keyway_client)
  set_target_properties(keyed_path_probe PROPERTIES ENABLE_EXPORTS ON)
  add_dependencies(keyed_path_probe keyway_partitioners)
  add_test(NAME PluginInProducer.NeitherLocksNorAllocatesForAKey COMMAND keyed_path_probe)
endif()

add_executable(reader_driver producer/kafka/reader/driver.cpp)
target_link_libraries(reader_driver PRIVATE keyway::reader)

add_executable(traffic support/programs/traffic.cpp)
target_link_libraries(traffic PRIVATE keyway::reader)

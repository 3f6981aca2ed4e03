find_package(GTest REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
include(GoogleTest)

add_subdirectory(plugins)

function(keyway_add_tests name label)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE .)
  target_compile_definitions(${name} PRIVATE
    KEYWAY_TEST_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}/plugins")
  # What is under test is in the libraries, and unoptimised tests compile several times faster.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE keyway_contract keyway_kafka GTest::gmock_main)
  add_dependencies(${name} keyway_partitioners test_plugins)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${label} TIMEOUT 180)
endfunction()

file(GLOB partitioner_sources CONFIGURE_DEPENDS strategies/*.cpp librdkafka/*.cpp)
keyway_add_tests(partitioner_tests partitioners ${partitioner_sources})
target_link_libraries(partitioner_tests PRIVATE keyway_hashing PkgConfig::XXHASH z)
if(KEYWAY_SANITIZE STREQUAL thread)
  target_sources(partitioner_tests PRIVATE support/c11_threads_for_tsan.c)
  set_target_properties(partitioner_tests PROPERTIES ENABLE_EXPORTS ON)
endif()

file(GLOB producer_sources CONFIGURE_DEPENDS
     advice/*.cpp analysis/*.cpp decode/*.cpp fetch/*.cpp growth/*.cpp kafka/*.cpp keys/*.cpp
     loader/*.cpp reader/*_test.cpp report/*.cpp scan/*.cpp)
keyway_add_tests(producer_tests producer ${producer_sources})
target_link_libraries(producer_tests PRIVATE keyway_advice keyway_growth keyway_scan keyway_text)
target_compile_definitions(producer_tests PRIVATE
  KEYWAY_CONFORMANCE="${PROJECT_SOURCE_DIR}/partitioners/conformance")

# The sanitizers take the place of the same functions.
if(NOT KEYWAY_SANITIZE)
  add_executable(keyed_path_probe librdkafka/programs/keyed_path_probe.cpp)
  target_link_libraries(keyed_path_probe PRIVATE keyway_kafka keyway_loader)
  set_target_properties(keyed_path_probe PROPERTIES ENABLE_EXPORTS ON)
  add_dependencies(keyed_path_probe keyway_partitioners)
  add_test(NAME PluginInProducer.NeitherLocksNorAllocatesForAKey COMMAND keyed_path_probe)
endif()

add_executable(reader_driver reader/driver.cpp)
target_link_libraries(reader_driver PRIVATE keyway::reader)

add_executable(traffic growth/programs/traffic.cpp)
target_link_libraries(traffic PRIVATE keyway::reader)

add_custom_target(unit_tests DEPENDS partitioner_tests producer_tests)

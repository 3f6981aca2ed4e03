find_package(CLI11 2.1 REQUIRED)

add_executable(keyway
  audit.cpp bench.cpp check.cpp checkpoint_file.cpp cluster_flags.cpp command_line.cpp console.cpp exec.cpp
  group_flags.cpp grow.cpp growth_flags.cpp input_flags.cpp live_plan.cpp main.cpp output_file.cpp
  partitioners.cpp plan.cpp produce.cpp range_flags.cpp rehearse.cpp sample_flags.cpp scan.cpp
  search_flags.cpp small_file.cpp supervise.cpp topic_flags.cpp values.cpp where.cpp)
target_link_libraries(keyway PRIVATE keyway_report CLI11::CLI11)
target_compile_definitions(keyway PRIVATE KEYWAY_VERSION="${PROJECT_VERSION}")
set_target_properties(keyway PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(keyway keyway_partitioners)
install(TARGETS keyway)

find_package(CLI11 2.1 REQUIRED)

add_executable(keyway
  check.cpp cluster_flags.cpp command_line.cpp console.cpp exec.cpp input_flags.cpp main.cpp
  partitioners.cpp plan.cpp produce.cpp rehearse.cpp supervise.cpp values.cpp where.cpp)
target_link_libraries(keyway PRIVATE keyway_report CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS KEYWAY_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O0)
set_target_properties(keyway PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(keyway keyway_partitioners)
install(TARGETS keyway)

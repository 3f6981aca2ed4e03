set(examples ${PROJECT_SOURCE_DIR}/examples)
keyway_add_partitioner(id-range ${examples}/id-range/id_range.cpp)
keyway_add_partitioner(first-byte ${examples}/first-byte/first_byte.c)
add_executable(slow-partition ${examples}/slow-partition/slow_partition.cpp)
target_link_libraries(slow-partition PRIVATE keyway::reader)
keyway_add_partitioner(faulty faulty.cpp)

foreach(name other-abi no-entry no-adapter incomplete)
  add_library(${name} MODULE broken.c)
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_link_libraries(${name} PRIVATE keyway::headers)
endforeach()
target_compile_definitions(other-abi PRIVATE ABI_VERSION=99)
target_compile_definitions(no-entry PRIVATE keyway_plugin_entry=another_name)
target_compile_definitions(incomplete PRIVATE STRUCT_SIZE=16)

add_custom_target(test_plugins
  DEPENDS id-range first-byte faulty other-abi no-entry no-adapter incomplete)

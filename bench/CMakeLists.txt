find_package(benchmark REQUIRED)

add_executable(partitioners_bench partitioners.cpp)
target_link_libraries(partitioners_bench PRIVATE keyway_client benchmark::benchmark)
keyway_add_partitioner(empty empty.cpp)
target_compile_definitions(partitioners_bench PRIVATE KEYWAY_EMPTY_PLUGIN="$<TARGET_FILE:empty>")
add_dependencies(partitioners_bench keyway_partitioners empty)

add_executable(pausing_bench pausing.cpp)
target_include_directories(pausing_bench PRIVATE ../producer)
target_link_libraries(pausing_bench PRIVATE keyway::reader)

add_executable(producing_bench producing.cpp)
target_link_libraries(producing_bench PRIVATE PkgConfig::RDKAFKA)

find_package(benchmark REQUIRED)

add_executable(partitioners_bench partitioners.cpp)
target_link_libraries(partitioners_bench PRIVATE keyway_loader PkgConfig::RDKAFKA benchmark::benchmark)
add_dependencies(partitioners_bench keyway_partitioners)

cmake_minimum_required(VERSION 3.25)
project(slow-partition CXX)

find_package(keyway REQUIRED)
add_executable(slow-partition slow_partition.cpp)
target_link_libraries(slow-partition PRIVATE keyway::reader)

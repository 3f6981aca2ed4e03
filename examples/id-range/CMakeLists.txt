cmake_minimum_required(VERSION 3.25)
project(id_range CXX)

find_package(keyway REQUIRED)
keyway_add_partitioner(id-range id_range.cpp)

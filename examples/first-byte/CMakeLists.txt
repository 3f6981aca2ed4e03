cmake_minimum_required(VERSION 3.25)
project(first_byte C)

find_package(keyway REQUIRED)
keyway_add_partitioner(first-byte first_byte.c)

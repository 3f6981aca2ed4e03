find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(keyway_hashing STATIC crc32.cpp divisor.cpp java_hash_code.cpp kafkajs_legacy.cpp
                                  writer_hashes.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(keyway_hashing PRIVATE
    x86/crc32.cpp x86/murmur2.cpp x86/processor.cpp x86/remainders.cpp x86/xxh3.cpp)
  set_source_files_properties(x86/xxh3.cpp PROPERTIES
    COMPILE_OPTIONS -mavx2 SKIP_UNITY_BUILD_INCLUSION ON)
else()
  target_sources(keyway_hashing PRIVATE no_vectors.cpp)
endif()
target_include_directories(keyway_hashing PUBLIC ..)
target_include_directories(keyway_hashing SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(keyway_hashing PUBLIC keyway::headers)

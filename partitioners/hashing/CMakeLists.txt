find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(keyway_hashing STATIC crc32.cpp java_hash_code.cpp kafkajs_legacy.cpp)
target_include_directories(keyway_hashing PUBLIC ..)
target_include_directories(keyway_hashing SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})

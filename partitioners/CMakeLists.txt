add_library(keyway_headers INTERFACE)
add_library(keyway::headers ALIAS keyway_headers)
set_target_properties(keyway_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(keyway_headers INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(keyway_headers INTERFACE cxx_std_20)
install(TARGETS keyway_headers EXPORT keyway-targets)
install(DIRECTORY include/keyway TYPE INCLUDE COMPONENT development)

add_custom_target(keyway_partitioners)
add_subdirectory(options)
# Apart from the other strategies, because the adapter needs it too.
add_library(keyway_keyless STATIC strategies/keyless.cpp)
target_link_libraries(keyway_keyless PUBLIC keyway_options)
add_subdirectory(librdkafka)
if(KEYWAY_BUILD_TOOLS)
  add_subdirectory(hashing)
  add_subdirectory(strategies)
endif()

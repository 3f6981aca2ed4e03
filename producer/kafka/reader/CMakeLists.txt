# Users link this archive, so it depends on librdkafka alone.
add_library(keyway_reader STATIC
  consumer.cpp gate.cpp gate_decision.cpp gate_keeper.cpp growth_log.cpp prefetch.cpp queries.cpp
  reader.cpp reader_settings.cpp state_topic.cpp topic_id.cpp)
add_library(keyway::reader ALIAS keyway_reader)
set_target_properties(keyway_reader PROPERTIES EXPORT_NAME reader OUTPUT_NAME keyway-reader)
target_include_directories(keyway_reader PRIVATE ../.. PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(keyway_reader PUBLIC cxx_std_20)
target_link_libraries(keyway_reader PUBLIC
  $<BUILD_INTERFACE:PkgConfig::RDKAFKA> $<INSTALL_INTERFACE:rdkafka> pthread)
install(TARGETS keyway_reader EXPORT keyway-targets COMPONENT development)
install(DIRECTORY include/keyway TYPE INCLUDE COMPONENT development)

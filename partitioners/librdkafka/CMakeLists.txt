# One archive with no dependencies, because users link it into their own partitioners.
add_library(keyway_adapter STATIC
  conf_init.cpp host_api.cpp host_log.cpp host_placement.cpp producer_config.cpp producer_state.cpp
  topic_state.cpp trampoline.cpp $<TARGET_OBJECTS:keyway_keyless> $<TARGET_OBJECTS:keyway_options>)
add_library(keyway::adapter ALIAS keyway_adapter)
set_target_properties(keyway_adapter PROPERTIES EXPORT_NAME adapter OUTPUT_NAME keyway-adapter)
target_include_directories(keyway_adapter PRIVATE ..)
target_include_directories(keyway_adapter SYSTEM PRIVATE ${RDKAFKA_INCLUDE_DIRS})
target_link_libraries(keyway_adapter PUBLIC keyway::headers ${CMAKE_DL_LIBS})
add_dependencies(keyway_adapter keyway_keyless keyway_options)
install(TARGETS keyway_adapter EXPORT keyway-targets COMPONENT development)

add_library(keyway_exec_shim MODULE exec_shim.cpp)
target_include_directories(keyway_exec_shim SYSTEM PRIVATE ${RDKAFKA_INCLUDE_DIRS})
target_link_libraries(keyway_exec_shim PRIVATE keyway_adapter keyway_options)
keyway_seal_module(keyway_exec_shim ${CMAKE_CURRENT_SOURCE_DIR}/exec_shim.map)
set_target_properties(keyway_exec_shim PROPERTIES OUTPUT_NAME preload
                      LIBRARY_OUTPUT_DIRECTORY ${KEYWAY_PLUGIN_BUILD_DIR}/exec)
install(TARGETS keyway_exec_shim LIBRARY DESTINATION ${KEYWAY_PLUGIN_INSTALL_DIR}/exec)
add_dependencies(keyway_partitioners keyway_exec_shim)

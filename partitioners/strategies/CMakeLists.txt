add_library(keyway_strategies STATIC hash_mapping.cpp key_part.cpp key_rules.cpp
                                     rule_syntax.cpp step_tables.cpp steps.cpp)
target_link_libraries(keyway_strategies PUBLIC keyway_hashing keyway_keyless)

foreach(name murmur2 round-robin sticky hash elastic)
  string(REPLACE "-" "_" stem ${name})
  keyway_add_partitioner(keyway_${stem} ${stem}.cpp)
  target_link_libraries(keyway_${stem} PRIVATE keyway_strategies)
  set_target_properties(keyway_${stem} PROPERTIES OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${KEYWAY_PLUGIN_BUILD_DIR})
  install(TARGETS keyway_${stem} LIBRARY DESTINATION ${KEYWAY_PLUGIN_INSTALL_DIR})
  add_dependencies(keyway_partitioners keyway_${stem})
endforeach()

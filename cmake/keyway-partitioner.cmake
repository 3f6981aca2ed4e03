# A module that enters someone else's process needs libc alone, and exports only what
# `version_script` lists. It is never unloaded, because librdkafka can call a plugin that it closed.
function(keyway_seal_module target version_script)
  set_target_properties(${target} PROPERTIES
    PREFIX "" LINKER_LANGUAGE CXX LINK_DEPENDS "${version_script}"
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc
    "LINKER:--version-script=${version_script}" LINKER:--as-needed,--gc-sections,-z,nodelete)
endfunction()

# keyway_add_partitioner(NAME SOURCE...) builds NAME.so, which every keyway command and every
# librdkafka producer can load.
function(keyway_add_partitioner name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE keyway::adapter)
  target_link_options(${name} PRIVATE LINKER:--undefined=conf_init)
  keyway_seal_module(${name} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/partitioner.map")
endfunction()

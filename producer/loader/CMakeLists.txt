keyway_add_layer(loader
  SOURCES equivalents.cpp instance.cpp library.cpp partitioner.cpp search.cpp spec.cpp
  USES keyway_options ${CMAKE_DL_LIBS})
file(RELATIVE_PATH plugins_from_bin /${CMAKE_INSTALL_BINDIR} /${KEYWAY_PLUGIN_INSTALL_DIR})
target_compile_definitions(keyway_loader PRIVATE KEYWAY_PLUGINS_FROM_BIN="${plugins_from_bin}")

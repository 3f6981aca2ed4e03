find_package(fmt 9 REQUIRED)
find_package(Threads REQUIRED)

# keyway_add_layer(NAME SOURCES ... USES ...): one folder, which links only what it may use.
function(keyway_add_layer name)
  cmake_parse_arguments(layer "" "" "SOURCES;USES" ${ARGN})
  add_library(keyway_${name} STATIC ${layer_SOURCES})
  target_include_directories(keyway_${name} PUBLIC ..)
  target_link_libraries(keyway_${name} PUBLIC keyway::headers fmt::fmt Threads::Threads ${layer_USES})
endfunction()

foreach(layer loader keys analysis audit advice contract kafka fetch decode scan growth timing report cli)
  add_subdirectory(${layer})
endforeach()

# These do little for each record, and -O3 would double their compile time.
foreach(layer advice audit contract growth kafka loader report)
  target_compile_options(keyway_${layer} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
# Not -O0: the linker would take its copies of the standard templates for every layer.
target_compile_options(keyway PRIVATE $<$<CONFIG:Release>:-O1>)

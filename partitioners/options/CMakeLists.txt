add_library(keyway_options STATIC
  hold.cpp iso_time.cpp nearest.cpp option_table.cpp option_text.cpp plugin_instance.cpp)
target_include_directories(keyway_options PUBLIC ..)
target_link_libraries(keyway_options PUBLIC keyway::headers)

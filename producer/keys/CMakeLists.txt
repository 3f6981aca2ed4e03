keyway_add_layer(keys
  SOURCES byte_source.cpp generator.cpp key_list.cpp key_type.cpp open.cpp row_source.cpp zipf.cpp
  USES keyway_hashing keyway_options)

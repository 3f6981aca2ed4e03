pkg_check_modules(COMPRESSION REQUIRED IMPORTED_TARGET zlib libzstd)

keyway_add_layer(keys
  SOURCES byte_source.cpp csv.cpp decompress.cpp detect.cpp field_names.cpp generator.cpp
          json_records.cpp json_text.cpp key_list.cpp key_type.cpp key_value.cpp numbered_keys.cpp
          open.cpp plain_text.cpp record_format.cpp row_source.cpp table.cpp table_shape.cpp
          unicode.cpp zipf.cpp
  USES keyway_hashing keyway_options PkgConfig::COMPRESSION)

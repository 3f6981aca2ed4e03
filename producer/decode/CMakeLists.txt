find_package(nlohmann_json 3.11 REQUIRED)

keyway_add_layer(decode
  SOURCES avro_json.cpp avro_probe.cpp avro_schema.cpp avro_walk.cpp calendar.cpp decimal.cpp
          json_field.cpp json_string.cpp payload_decoder.cpp
  USES keyway_keys nlohmann_json::nlohmann_json)

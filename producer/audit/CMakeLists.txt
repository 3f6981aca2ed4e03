keyway_add_layer(audit
  SOURCES attribution.cpp audit.cpp key_places.cpp mixture.cpp split_keys.cpp suspects.cpp
  USES keyway_analysis)

keyway_add_layer(analysis
  SOURCES hottest_keys.cpp key_index.cpp key_table.cpp landings.cpp latency.cpp location.cpp
          page_buffer.cpp
          parallel.cpp placement.cpp planner.cpp record_tally.cpp key_tally.cpp
  USES keyway_keys keyway_loader)

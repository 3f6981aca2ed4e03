keyway_add_layer(analysis
  SOURCES key_census.cpp key_index.cpp key_shard.cpp key_table.cpp key_tally.cpp landings.cpp
          latency.cpp location.cpp page_buffer.cpp parallel.cpp partition_totals.cpp placement.cpp
          planner.cpp record_tally.cpp simulation.cpp
  USES keyway_keys keyway_loader)

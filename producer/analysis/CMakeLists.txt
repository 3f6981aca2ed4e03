# The part that needs no input, which the contract's checks use too.
keyway_add_layer(figures SOURCES latency.cpp parallel.cpp placement.cpp)

keyway_add_layer(analysis
  SOURCES key_census.cpp key_index.cpp key_shard.cpp key_table.cpp key_tally.cpp
          landings.cpp location.cpp order_probe.cpp page_buffer.cpp partition_totals.cpp
          planner.cpp record_tally.cpp simulation.cpp
  USES keyway_figures keyway_keys keyway_loader)

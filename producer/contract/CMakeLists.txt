keyway_add_layer(contract
  SOURCES checks.cpp cost.cpp isolation.cpp sample_keys.cpp
  USES keyway_figures keyway_loader)

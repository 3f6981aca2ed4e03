keyway_add_layer(timing SOURCES key_pool.cpp timing.cpp USES keyway_growth)

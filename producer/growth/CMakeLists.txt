keyway_add_layer(growth
  SOURCES key_spool.cpp load.cpp producer_partitioner.cpp rehearsal.cpp rehearsal_ledger.cpp
          scratch_topic.cpp
  USES keyway_analysis keyway_kafka)

keyway_add_layer(growth
  SOURCES barrier.cpp drain.cpp early_readers.cpp growing_topic.cpp growth_facts.cpp growth_plan.cpp
          growth_status.cpp growth_terms.cpp key_spool.cpp lagging_group.cpp live_rehearsal.cpp
          load.cpp order_ledger.cpp producer_partitioner.cpp protocol.cpp rehearsal.cpp
          rehearsal_ledger.cpp risk_watch.cpp scratch_topic.cpp stragglers.cpp
  USES keyway_advice keyway_scan keyway_text)

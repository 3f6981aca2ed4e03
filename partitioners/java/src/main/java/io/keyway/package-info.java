/**
 * Partitioners for Kafka's Java producer, which place keys exactly as keyway's C++ libraries do.
 * Name one in {@code partitioner.class}, and give its options as {@code keyway.*} properties.
 */
package io.keyway;

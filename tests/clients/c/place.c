// Asks librdkafka's built-in partitioners.
#include <librdkafka/rdkafka.h>
#include <stdlib.h>
#include <unistd.h>

#include "keys.h"

static struct {
  const char* name;
  int32_t (*place)(const rd_kafka_topic_t*, const void*, size_t, int32_t, void*, void*);
  FILE* answers;
} partitioners[] = {
    {"consistent_random", rd_kafka_msg_partitioner_consistent_random, NULL},
    {"consistent", rd_kafka_msg_partitioner_consistent, NULL},
    {"murmur2_random", rd_kafka_msg_partitioner_murmur2_random, NULL},
    {"murmur2", rd_kafka_msg_partitioner_murmur2, NULL},
    {"fnv1a_random", rd_kafka_msg_partitioner_fnv1a_random, NULL},
    {"fnv1a", rd_kafka_msg_partitioner_fnv1a, NULL},
};
static const size_t partitioner_count = sizeof partitioners / sizeof *partitioners;

static FILE* open_or_exit(const char* path, const char* mode) {
  FILE* file = fopen(path, mode);
  if (file) return file;
  perror(path);
  exit(1);
}

int main(int argc, char** argv) {
  if (argc != 2 || chdir(argv[1]) != 0) return 2;
  for (size_t i = 0; i < partitioner_count; ++i) {
    partitioners[i].answers = open_or_exit(partitioners[i].name, "wb");
  }

  // The random partitioners ask a topic what is available. This producer has no brokers.
  rd_kafka_t* producer = rd_kafka_new(RD_KAFKA_PRODUCER, NULL, NULL, 0);
  rd_kafka_topic_t* topic = rd_kafka_topic_new(producer, "topic", NULL);

  int count;
  char path[4096];
  while (scanf("%d %4095[^\n]", &count, path) == 2) {
    FILE* keys = open_or_exit(path, "r");
    for (struct key key; read_key(keys, &key);) {
      for (size_t i = 0; i < partitioner_count; ++i) {
        int32_t partition = partitioners[i].place(topic, key.data, key.size, count, NULL, NULL);
        fwrite(&partition, sizeof partition, 1, partitioners[i].answers);
      }
    }
    fclose(keys);
  }
  rd_kafka_topic_destroy(topic);
  rd_kafka_destroy(producer);
}

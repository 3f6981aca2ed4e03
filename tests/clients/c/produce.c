// Produces through librdkafka's C API.
#include <librdkafka/rdkafka.h>

#include "keys.h"

static int status = 0;

static void check(rd_kafka_resp_err_t error) {
  if (!error) return;
  fprintf(stderr, "%s\n", rd_kafka_err2str(error));
  status = 1;
}

static void on_delivery(rd_kafka_t* producer, const rd_kafka_message_t* record, void* opaque) {
  (void)producer;
  (void)opaque;
  check(record->err);
}

static int refuse(const char* cause) {
  fprintf(stderr, "%s\n", cause);
  return 2;
}

int main(int argc, char** argv) {
  printf("librdkafka %s\n", rd_kafka_version_str());
  char error[512];
  rd_kafka_conf_t* conf = rd_kafka_conf_new();
  rd_kafka_conf_set_dr_msg_cb(conf, on_delivery);
  for (int i = 2; i < argc; ++i) {
    char* equals = strchr(argv[i], '=');
    *equals = '\0';
    if (rd_kafka_conf_set(conf, argv[i], equals + 1, error, sizeof error)) return refuse(error);
  }
  rd_kafka_t* producer = rd_kafka_new(RD_KAFKA_PRODUCER, conf, error, sizeof error);
  if (!producer) return refuse(error);

  static char value[100];
  struct key key;
  for (bool first = true; read_key(stdin, &key); first = false) {
    check(rd_kafka_producev(producer, RD_KAFKA_V_TOPIC(argv[1]), RD_KAFKA_V_KEY(key.data, key.size),
                            RD_KAFKA_V_VALUE(value, sizeof value), RD_KAFKA_V_END));
    if (first) check(rd_kafka_flush(producer, 60000));
  }
  check(rd_kafka_flush(producer, 60000));
  rd_kafka_destroy(producer);
  return status;
}

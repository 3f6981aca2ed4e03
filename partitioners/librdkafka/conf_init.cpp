// Defines the entry point that librdkafka calls for `plugin.library.paths`.
// Copying a config loads the plugin again and replays its properties, so each config has its own
// attachment.
#include <array>
#include <cstdio>
#include <memory>
#include <optional>
#include <stdexcept>

#include "librdkafka/trampoline.hpp"

namespace keyway {
namespace {

class attachment {
 public:
  explicit attachment(const void* address_in_librdkafka)
      : api_(address_in_librdkafka), plugin_(keyway_plugin_entry()), config_(*plugin_) {}

  // From here on `conf` owns the attachment.
  static void attach(std::unique_ptr<attachment> self, rd_kafka_conf_t* conf) {
    const host_api& api = self->api_;
    std::array<char, 64> loaded{};
    if (api.conf_set(conf, probe, "?", loaded.data(), loaded.size()) == RD_KAFKA_CONF_INVALID) {
      if (loaded.data() == self->library_id_) return;
      throw std::invalid_argument(
          "another keyway partitioner is loaded already, and a producer can use only one: remove "
          "one of them");
    }
    attachment* owned = self.release();
    api.conf_interceptor_add_on_conf_destroy(conf, "keyway", on_conf_destroy, owned);
    api.conf_interceptor_add_on_conf_set(conf, "keyway", on_conf_set, owned);
    api.conf_interceptor_add_on_new(conf, "keyway", on_new, owned);
    owned->forget_copied_trampoline(conf);
  }

 private:
  // Setting this property detects a keyway library that is already loaded. No option has an empty
  // name, so that library refuses the property, and its error text identifies the library.
  static constexpr const char* probe = "keyway.";

  // A config copied from a live producer has that producer's callback.
  void forget_copied_trampoline(rd_kafka_conf_t* conf) const {
    rd_kafka_topic_conf_t* topics = api_.default_topic_conf(conf);
    const auto current = api_.callback<partitioner_callback>(topics, "partitioner_cb");
    if (const producer_state* owner = trampoline::owner_of(current)) {
      api_.topic_conf_set_partitioner_cb(topics, owner->placement().own_callback);
    }
  }

  void install(rd_kafka_t* producer, rd_kafka_conf_t* conf) {
    forget_copied_trampoline(conf);
    topic_conf_ = api_.default_topic_conf(conf);
    trampoline_.reset();
    producer_.emplace(api_, *plugin_, config_, producer, conf);
    api_.interceptor_add_on_destroy(producer, "keyway", on_destroy, this);
    api_.topic_conf_set_partitioner_cb(topic_conf_, trampoline_.emplace(*producer_).callback());
  }

  // Threads, for all of these: whichever uses the config or the producer, one at a time.
  static rd_kafka_conf_res_t on_conf_set(rd_kafka_conf_t* /*conf*/, const char* name,
                                         const char* value, char* error, std::size_t error_size,
                                         void* opaque) noexcept {
    if (!std::string_view(name).starts_with(producer_config::prefix)) return RD_KAFKA_CONF_UNKNOWN;
    auto& self = *static_cast<attachment*>(opaque);
    if (std::string_view(name) == probe) {
      static_cast<void>(std::snprintf(error, error_size, "%s", self.library_id_.c_str()));
      return RD_KAFKA_CONF_INVALID;
    }
    const char* text = value == nullptr ? "" : value;
    try {
      self.config_.set(name, text);
      return RD_KAFKA_CONF_OK;
    } catch (const std::exception& failure) {
      static_cast<void>(
          std::snprintf(error, error_size, "%s=%.60s: %s", name, text, failure.what()));
      return RD_KAFKA_CONF_INVALID;
    }
  }

  static rd_kafka_resp_err_t on_new(rd_kafka_t* client, const rd_kafka_conf_t* own_conf,
                                    void* opaque, char* error, std::size_t error_size) noexcept {
    auto& self = *static_cast<attachment*>(opaque);
    if (self.api_.type(client) != RD_KAFKA_PRODUCER) return RD_KAFKA_RESP_ERR_NO_ERROR;
    // This is the producer's own copy of the config, which no other thread can see yet.
    auto* conf = const_cast<rd_kafka_conf_t*>(own_conf);
    rd_kafka_resp_err_t result = RD_KAFKA_RESP_ERR_NO_ERROR;
    try {
      self.install(client, conf);
    } catch (const std::exception& failure) {
      // librdkafka only logs this error and continues. We fail every record, so that librdkafka's
      // own partitioner does not place them.
      self.api_.topic_conf_set_partitioner_cb(self.api_.default_topic_conf(conf),
                                              trampoline::refuse);
      static_cast<void>(std::snprintf(error, error_size, "every record fails: %s", failure.what()));
      // Under log.queue, librdkafka drops what is logged this early.
      static_cast<void>(std::fprintf(stderr, "keyway: every record fails: %s\n", failure.what()));
      result = RD_KAFKA_RESP_ERR__INVALID_ARG;
    }
    // Without this setting, records with null keys never reach a partitioner.
    self.api_.conf_set(conf, "sticky.partitioning.linger.ms", "0", nullptr, 0);
    return result;
  }

  // If rd_kafka_new() fails, the program gets its topic config back, and may use it again.
  static rd_kafka_resp_err_t on_destroy(rd_kafka_t* /*producer*/, void* opaque) noexcept {
    const auto& self = *static_cast<attachment*>(opaque);
    if (self.producer_) {
      self.api_.topic_conf_set_partitioner_cb(self.topic_conf_,
                                              self.producer_->placement().own_callback);
    }
    return RD_KAFKA_RESP_ERR_NO_ERROR;
  }

  // Acknowledgements can follow on_destroy, so the state lives until now.
  static rd_kafka_resp_err_t on_conf_destroy(void* self) noexcept {
    delete static_cast<attachment*>(self);
    return RD_KAFKA_RESP_ERR_NO_ERROR;
  }

  host_api api_;
  const keyway_plugin* plugin_;
  std::string library_id_ = "keyway.: name an option of library " +
                            std::to_string(reinterpret_cast<std::uintptr_t>(plugin_));
  producer_config config_;
  rd_kafka_topic_conf_t* topic_conf_ = nullptr;
  std::optional<producer_state> producer_;
  std::optional<trampoline> trampoline_;
};

}  // namespace
}  // namespace keyway

extern "C" [[gnu::visibility("default")]] rd_kafka_resp_err_t conf_init(
    rd_kafka_conf_t* conf, void** /*plugin_opaque*/, char* error, std::size_t error_size) noexcept {
  try {
    keyway::attachment::attach(std::make_unique<keyway::attachment>(__builtin_return_address(0)),
                               conf);
    return RD_KAFKA_RESP_ERR_NO_ERROR;
  } catch (const std::exception& failure) {
    static_cast<void>(std::snprintf(error, error_size, "keyway: %s", failure.what()));
    return RD_KAFKA_RESP_ERR__INVALID_ARG;
  }
}

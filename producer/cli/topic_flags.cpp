#include "cli/topic_flags.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "cli/console.hpp"
#include "cli/values.hpp"
#include "decode/decoded_key.hpp"
#include "kafka/reader/growth_log.hpp"
#include "options/iso_time.hpp"
#include "options/option_text.hpp"

namespace keyway {

std::vector<argument> topic_flags::arguments() {
  std::vector<argument> all = cluster_.arguments("host:port[,host:port...] of the cluster to read");
  for (argument& flag : all) {
    if (flag.names.starts_with("-b,") || flag.names.starts_with("-F,")) {
      flag = remembered(flag, typed_.words);
    } else {
      flag.take = [take = flag.take, this](const std::string& value) {
        take(value);
        typed_.omits_secrets = true;
      };
    }
  }
  all.push_back(single("--schema-registry", "URL", registry_url_,
                       "A schema registry with Confluent's API. Put credentials in the URL, or in "
                       "-X or -F as basic.auth.user.info=USER:PASSWORD"));
  return all;
}

std::vector<argument> topic_flags::fetch_arguments() {
  return {single("--slices", "K", slices_,
                 "Split each partition into K ranges that are read in parallel, up to 64. By "
                 "default the whole topic gets two ranges for each core, but from 8 to 32"),
          single("--timeout", "DURATION", timeout_,
                 "Stop reading a range after this long without progress (default 60s)"),
          single("--fetcher", "auto|direct|librdkafka", fetcher_,
                 "Fetch over keyway's own connections (direct) or through librdkafka. The default "
                 "is direct if keyway can log in that way")};
}

bool topic_flags::load(bool needs_cluster) {
  config_ = cluster_.config(needs_cluster);
  if (slices_)
    options_.slices = static_cast<unsigned>(parse_number("--slices", *slices_, 1, max_slices));
  options_.patience =
      std::chrono::ceil<std::chrono::seconds>(parse_duration("--timeout", timeout_));
  options_.on_note = [](const std::string& note) {
    // The note replaces the progress bar's line, and the bar is then drawn again below the note.
    if (isatty(STDERR_FILENO) == 1) static_cast<void>(std::fputs("\r\x1b[K", stderr));
    tell("note", note);
  };
  choice_ = static_cast<fetcher_choice>(parse_choice("--fetcher", fetcher_, fetcher_names));
  key_schema_.load();
  if (const auto url = registry_url_ ? registry_url_ : config_.get("schema.registry.url"))
    registry_ = std::make_unique<schema_registry>(*url, config_);
  return config_.get("bootstrap.servers").has_value();
}

std::unique_ptr<topic_access> topic_flags::open(const std::string& topic) const {
  auto opened = std::make_unique<topic_access>(config_, topic, choice_);
  if (!opened->fallback_reason().empty())
    tell("note", "fetching through librdkafka, which is slower: " + opened->fallback_reason());
  return opened;
}

schema_lookup topic_flags::lookup(const std::string& subject) const {
  if (!registry_) return {};
  return [registry = registry_.get(), subject](std::string_view id) {
    return registry->by_id(id, subject);
  };
}

void topic_flags::decode_keys(const std::vector<hot_key*>& keys, const std::string& topic,
                              std::optional<key_type> shown_type) const {
  payload_format format({.file = key_schema_.schema(),
                         .file_framing = {},
                         .registry = lookup(topic.empty() ? "" : topic + "-key")},
                        {});
  payload_decoder decoder(format);
  for (hot_key* hot : keys)
    append_decoded_key(hot->decoded, payload(hot->key), shown_type, decoder);
}

std::int64_t parse_time(std::string_view flag, std::string_view text) {
  using namespace std::chrono;
  text = trim(text);
  if (const auto time = parse_timestamp(text))
    return (1000 * time->seconds) + ((time->nanoseconds + 999'999) / 1'000'000);
  const auto since_1970 = text.starts_with("s@") || text.starts_with("e@")
                              ? parse_unsigned(text.substr(2))
                              : std::nullopt;
  if (since_1970 && *since_1970 < INT64_MAX) return static_cast<std::int64_t>(*since_1970);
  if (const auto age = duration_in(text.substr(0, text.size() - (text.ends_with("ago") ? 3 : 0))))
    return duration_cast<milliseconds>(system_clock::now().time_since_epoch() - *age).count();
  refuse_value(flag, text,
               fmt::format("give {}a time such as 2026-12-25T10:00:00Z, or an age such as 15m",
                           flag == "--since" ? "" : "an offset, "));
}

bound parse_bound(std::string_view flag, std::string_view text) {
  text = trim(text);
  if (text == "beginning") return {.type = bound::kind::before_end, .value = INT64_MAX / 2};
  if (text == "end") return {.type = bound::kind::before_end, .value = 0};
  const bool counts_back = text.starts_with('-');
  const auto offset = parse_unsigned(text.substr(counts_back ? 1 : 0));
  if (!offset || *offset > INT64_MAX / 2)
    return {.type = bound::kind::time, .value = parse_time(flag, text)};
  return {.type = counts_back ? bound::kind::before_end : bound::kind::offset,
          .value = static_cast<std::int64_t>(*offset)};
}

argument state_topic_argument(std::optional<std::string>& name) {
  return single("--state-topic", "TOPIC", name,
                "With -b: the topic in which grow records growths (default _keyway-growth)");
}

std::string parse_state_topic(const std::optional<std::string>& name, const std::string& topic) {
  if (name && (!is_topic_name(*name) || name == topic))
    throw std::invalid_argument("--state-topic: give the name of another topic");
  return name.value_or(default_state_topic);
}

}  // namespace keyway

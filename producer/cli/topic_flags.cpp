#include "cli/topic_flags.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "base/calendar.hpp"
#include "cli/console.hpp"
#include "cli/values.hpp"
#include "decode/decoded_key.hpp"
#include "options/option_text.hpp"

namespace keyway {

std::vector<argument> topic_flags::arguments() {
  std::vector<argument> all = cluster_.arguments("host:port[,host:port...] of the cluster to read");
  all.push_back(single("--schema-registry", "URL", registry_url_,
                       "A registry with Confluent's API. Credentials go in the URL, or in -X or -F "
                       "as basic.auth.user.info=USER:PASSWORD"));
  return all;
}

std::vector<argument> topic_flags::fetch_arguments() {
  return {single("--slices", "K", slices_,
                 "Ranges of each partition to read at once, up to 64 (default: twice the cores, "
                 "from 8 to 32, over all partitions)"),
          single("--timeout", "DURATION", timeout_,
                 "Give a range up after this long without progress (default 60s)"),
          single("--fetcher", "auto|direct|librdkafka", fetcher_,
                 "Who fetches (default: keyway itself, where it can log in)")};
}

bool topic_flags::load() {
  config_ = cluster_.config();
  if (slices_)
    options_.slices = static_cast<unsigned>(parse_number("--slices", *slices_, 1, max_slices));
  options_.patience =
      std::chrono::ceil<std::chrono::seconds>(parse_duration("--timeout", timeout_));
  options_.on_note = [](const std::string& note) {
    // It takes the line of a progress bar, which is then drawn again below it.
    if (isatty(STDERR_FILENO) == 1) static_cast<void>(std::fputs("\r\x1b[K", stderr));
    tell("note", note);
  };
  choice_ = static_cast<fetcher_choice>(parse_choice("--fetcher", fetcher_, fetcher_names));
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

schema_lookup topic_flags::lookup() const {
  if (!registry_) return {};
  return [registry = registry_.get()](std::uint32_t id) { return registry->by_id(id); };
}

void topic_flags::decode_keys(const std::vector<hot_key*>& keys,
                              std::optional<key_type> shown_type) const {
  payload_format format({.file = {}, .file_framing = {}, .registry = lookup()}, {});
  payload_decoder decoder(format);
  for (hot_key* hot : keys) append_decoded_key(hot->decoded, hot->key, shown_type, decoder);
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
  throw std::invalid_argument(
      fmt::format("{} {:.60}: give {}a time such as 2026-12-25T10:00:00Z, or an age such as 15m",
                  flag, text, flag == "--since" ? "" : "an offset, "));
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

}  // namespace keyway

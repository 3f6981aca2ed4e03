#include "kafka/direct/token_command.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/clock.hpp"
#include "base/encoding.hpp"
#include "base/json_text.hpp"
#include "options/iso_time.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

// librdkafka's callbacks have no pointer of their own.
std::weak_ptr<token_command> running_token_command;

using token_fields = std::map<std::string, std::string>;

// Any text that is not a JSON object has no fields.
token_fields fields_of(std::string_view text) {
  token_fields fields;
  std::vector<json_member> members;
  std::deque<std::string> storage;
  try {
    if (text.starts_with('{')) parse_json(text, members);
    for (const auto& [name, value] : members)
      fields.emplace(json_contents(name, storage), json_contents(value, storage));
  } catch (const bad_json&) {
    return {};
  }
  return fields;
}

std::string first_field(const token_fields& fields, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (fields.contains(name)) return fields.at(name);
  }
  return {};
}

// An expiry is in seconds or milliseconds since 1970, or in ISO 8601.
std::optional<std::int64_t> expiry_in(std::string_view text) {
  if (const auto time = parse_timestamp(text)) return 1000 * time->seconds;
  const auto number = parse_unsigned(text.substr(0, text.find('.')));
  if (!number || *number > 1'000'000'000'000'000) return std::nullopt;
  return static_cast<std::int64_t>(*number < 100'000'000'000 ? 1000 * *number : *number);
}

std::string jwt_expiry(std::string_view token) {
  const std::vector<std::string_view> parts = split(token, '.');
  if (parts.size() != 3) return {};
  return fields_of(from_base64(parts[1]).value_or(""))["exp"];
}

std::string output_of(const std::string& command) {
  // NOLINTNEXTLINE(cert-env33-c): running the user's command line is the point.
  std::FILE* pipe = popen(("exec </dev/null; " + command).c_str(), "re");
  if (pipe == nullptr) throw std::runtime_error("--token-command: cannot start a shell");
  std::string output(std::size_t{1} << 16U, '\0');
  const std::size_t size = std::fread(output.data(), 1, output.size(), pipe);
  const int status = pclose(pipe);
  if (size == output.size())
    throw std::runtime_error("--token-command printed over 64 KiB: make it print only the token");
  if (status != 0) {
    throw std::runtime_error(
        fmt::format("--token-command failed with status {}: run it in a shell to see why",
                    WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)));
  }
  return output.substr(0, size);
}

}  // namespace

std::string bearer_token::sasl_message() const {
  std::string message = "n,,\001auth=Bearer " + value + '\001';
  for (const auto& [name, text] : extensions) message += fmt::format("{}={}\001", name, text);
  return message + '\001';
}

bearer_token parse_token(std::string_view output, std::int64_t now_ms) {
  constexpr std::int64_t assumed_life_ms = 300'000;
  std::string text(output);
  std::ranges::replace_if(text, is_json_space, ' ');
  text = trim(text);
  bearer_token token{.value = text.substr(0, text.find(' '))};
  std::string expiry(trim(std::string_view(text).substr(token.value.size())));
  if (text.starts_with('{')) {
    token_fields fields = fields_of(text);
    token.value = first_field(fields, {"token", "access_token", "accessToken"});
    token.extensions = fields_of(fields["extensions"]);
    expiry = first_field(fields, {"expires_at", "expiry_ms", "expires_on"});
    if (const auto seconds = parse_unsigned(fields["expires_in"]); seconds && expiry.empty())
      expiry = std::to_string(now_ms + (1000 * static_cast<std::int64_t>(*seconds % UINT32_MAX)));
  }
  if (expiry.empty()) expiry = jwt_expiry(token.value);
  const auto expires_ms = expiry.empty() ? now_ms + assumed_life_ms : expiry_in(expiry);
  constexpr std::string_view legal =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~+/=";
  if (token.value.empty() || token.value.find_first_not_of(legal) != std::string::npos ||
      !expires_ms) {
    throw std::runtime_error(
        "--token-command printed no token: make it print TOKEN, or TOKEN EXPIRY, or JSON with "
        "token and expires_in, and send anything else to stderr");
  }
  if (*expires_ms <= now_ms)
    throw std::runtime_error("--token-command gave a token that has expired: check the clock");
  token.expires_ms = *expires_ms;
  return token;
}

std::shared_ptr<token_command> token_command::start(std::string command) {
  auto started = std::make_shared<token_command>(std::move(command));
  static_cast<void>(started->current());
  running_token_command = started;
  return started;
}

bearer_token token_command::current() {
  const std::lock_guard lock(token_mutex_);
  if (wall_clock_ms() < renew_at_ms_) return token_;
  try {
    const std::string output = output_of(command_);
    const std::int64_t now_ms = wall_clock_ms();
    token_ = parse_token(output, now_ms);
    renew_at_ms_ = now_ms + ((token_.expires_ms - now_ms) / 2);
    note_failure({});
  } catch (const std::exception& failure) {
    note_failure(failure.what());
    if (wall_clock_ms() >= token_.expires_ms) throw;
  }
  return token_;
}

void token_command::prepare(rd_kafka_conf_t* conf) {
  rd_kafka_conf_set_oauthbearer_token_refresh_cb(conf, [](rd_kafka_t* client, const char*, void*) {
    if (const auto source = running_token_command.lock()) source->hand_to(client);
  });
}

void token_command::hand_to(rd_kafka_t* client) noexcept {
  try {
    const bearer_token token = current();
    std::vector<const char*> extensions;
    for (const auto& [name, text] : token.extensions)
      extensions.insert(extensions.end(), {name.c_str(), text.c_str()});
    std::array<char, 256> may_quote_a_secret{};
    if (rd_kafka_oauthbearer_set_token(client, token.value.c_str(), token.expires_ms, "keyway",
                                       extensions.data(), extensions.size(),
                                       may_quote_a_secret.data(),
                                       may_quote_a_secret.size()) != RD_KAFKA_RESP_ERR_NO_ERROR) {
      throw std::runtime_error("librdkafka refuses the token or an extension from --token-command");
    }
  } catch (const std::exception& failure) {
    note_failure(failure.what());
    rd_kafka_oauthbearer_set_token_failure(client, failure.what());
  }
}

}  // namespace keyway

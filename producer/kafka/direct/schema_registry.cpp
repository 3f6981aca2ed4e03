#include "kafka/direct/schema_registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/cursor.hpp"
#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "decode/avro_schema.hpp"
#include "kafka/client/java_tls.hpp"
#include "options/option_text.hpp"
#include "protobuf/proto_schema.hpp"

namespace keyway {
namespace {

using registry_json = nlohmann::json;

constexpr std::size_t largest_answer = 16U << 20U;
constexpr std::size_t most_unknown_ids = 1000;
constexpr std::size_t most_references = 200;

std::string without_credentials(const std::string& url) {
  const std::size_t at = url.rfind('@');
  return at == std::string::npos ? url : url.substr(at + 1);
}

std::string checked_url(std::string_view text) {
  std::string url(trim(text));
  if (url.find("://") == std::string::npos) url.insert(0, "http://");
  while (url.ends_with('/')) url.pop_back();
  const owned<CURLU, curl_url_cleanup> parts(curl_url());
  // libcurl would take a password with a bare '/' for a host, and name it in its errors.
  const std::size_t at = url.rfind('@');
  const bool has_odd_login =
      at != std::string::npos && url.find_first_of("/?#", url.find("://") + 3) < at;
  if ((!url.starts_with("http://") && !url.starts_with("https://")) || has_odd_login ||
      curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) {
    throw std::invalid_argument(
        "the schema registry's URL is malformed: write http[s]://[USER:PASSWORD@]HOST[:PORT], with "
        "%XX for punctuation in the password");
  }
  return url;
}

std::string id_text(std::string_view id) {
  if (id.size() > sizeof(std::uint64_t)) return uuid_text(id);
  cursor bytes(id);
  return std::to_string(id.size() == 4 ? bytes.big_endian<std::uint32_t>()
                                       : bytes.big_endian<std::uint64_t>());
}

// Confluent's rules can encrypt the fields that have certain tags, or the whole record.
std::string encrypted_tags_in(const registry_json& entry) {
  std::vector<std::string> tags;
  for (const registry_json& rules : entry.value("ruleSet", registry_json())) {
    for (const registry_json& rule : rules) {
      if (!rule.is_object() || rule.value("disabled", registry_json()) == true) continue;
      const registry_json type = rule.value("type", registry_json());
      if (type == "ENCRYPT_PAYLOAD")
        throw std::invalid_argument("it has a rule that encrypts the whole record");
      if (type != "ENCRYPT") continue;
      const registry_json own = rule.value("tags", registry_json());
      for (const registry_json& tag : own) tags.push_back(tag);
      if (own.empty()) tags.emplace_back("any tag");
    }
  }
  return tags.empty() ? "" : listed(tags);
}

std::shared_ptr<const record_schema> parsed_schema(
    bool is_protobuf, const std::string& text,
    const std::vector<std::pair<std::string, std::string>>& references) {
  if (is_protobuf) {
    return proto_schema_from_text(
        text,
        [&](const std::string& name) {
          const auto match =
              std::ranges::find(references, name, &std::pair<std::string, std::string>::first);
          return match == references.end() ? std::nullopt : std::optional(match->second);
        },
        "");
  }
  std::vector<std::string> texts;
  texts.reserve(references.size() + 1);
  for (const auto& [name, referred] : references) texts.push_back(referred);
  texts.push_back(text);
  return std::make_shared<avro_schema>(texts);
}

tls_settings registry_tls(const client_config& config) {
  constexpr std::string_view prefix = "schema.registry.";
  client_config own;
  for (const property& each : config.properties()) {
    if (each.name.starts_with(prefix))
      own.set(each.name.substr(prefix.size()), each.value, each.origin);
  }
  translate_java_tls(own);
  tls_settings tls = tls_settings_in([&](const std::string& name) { return own.get(name); });
  const std::string algorithm = own.get("ssl.endpoint.identification.algorithm").value_or("https");
  tls.verifies_host = !algorithm.empty() && algorithm != "none";
  return tls;
}

}  // namespace

schema_registry::schema_registry(const std::string& urls, const client_config& config) {
  for (const std::string_view url : split(urls, ',')) urls_.push_back(checked_url(url));
  const auto property = [&](const std::string& name) {
    const auto prefixed = config.get("schema.registry." + name);
    return prefixed ? prefixed : config.get(name);
  };
  if (const auto login = property("basic.auth.user.info")) {
    const std::size_t colon = login->find(':');
    if (colon == std::string::npos)
      throw std::invalid_argument("basic.auth.user.info: write USER:PASSWORD");
    curl_.set(CURLOPT_USERNAME, login->substr(0, colon));
    curl_.set(CURLOPT_PASSWORD, login->substr(colon + 1));
  } else if (property("basic.auth.credentials.source") == "SASL_INHERIT") {
    curl_.set(CURLOPT_USERNAME, config.get("sasl.username").value_or(""));
    curl_.set(CURLOPT_PASSWORD, config.get("sasl.password").value_or(""));
  } else if (const auto token = property("bearer.auth.token")) {
    curl_.set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_.set(CURLOPT_XOAUTH2_BEARER, *token);
  }
  for (const auto& [name, header] :
       {std::pair("bearer.auth.logical.cluster", "target-sr-cluster"),
        std::pair("bearer.auth.identity.pool.id", "Confluent-Identity-Pool-Id")}) {
    const std::string value = property(name).value_or("");
    if (value.empty()) continue;
    if (value.find_first_of("\r\n") != std::string::npos)
      throw std::invalid_argument(fmt::format("{}: write it on one line", name));
    headers_.reset(
        curl_slist_append(headers_.release(), fmt::format("{}: {}", header, value).c_str()));
  }
  curl_.set(CURLOPT_HTTPHEADER, headers_.get());
  curl_.use(registry_tls(config));
  curl_.set(CURLOPT_TIMEOUT, 20L);
  const curl_write_callback keep = [](char* bytes, std::size_t, std::size_t size, void* body) {
    std::string& text = *static_cast<std::string*>(body);
    return text.append(bytes, size).size() > largest_answer ? 0 : size;
  };
  curl_.set(CURLOPT_WRITEFUNCTION, keep);
}

schema_registry::answer schema_registry::get(const std::string& path) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  for (std::size_t attempt = 1; !breakdown_; ++attempt) {
    throw_if_interrupted();
    answer response;
    curl_.set(CURLOPT_URL, urls_.front() + path);
    curl_.set(CURLOPT_WRITEDATA, &response.body);
    const auto failure = curl_.perform();
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &response.status);
    const bool may_pass = failure || response.status == 429 || response.status >= 500;
    // A subject is requested only to catch a mistyped field early, so an error status for it is not
    // retried.
    if (!may_pass || (!failure && path.ends_with("/versions"))) return response;
    if (attempt >= urls_.size() && std::chrono::steady_clock::now() > deadline) {
      breakdown_ = fmt::format("cannot query the schema registry at {}: {}; check its URL",
                               without_credentials(urls_.front()),
                               failure.value_or(fmt::format("HTTP status {}", response.status)));
    }
    std::ranges::rotate(urls_, urls_.begin() + 1);
    if (attempt >= urls_.size()) std::this_thread::sleep_for(std::chrono::milliseconds(250));
  }
  throw std::runtime_error(*breakdown_);
}

registry_json schema_registry::get_json(const std::string& path) {
  const answer response = get(path);
  if (response.status == 404) return {};
  registry_json parsed = registry_json::parse(response.body, nullptr, false);
  if (response.status == 200 && parsed.is_object()) return parsed;
  const bool is_refusal = response.status == 401 || response.status == 403;
  throw std::runtime_error(fmt::format(
      "the schema registry at {} answers {} with HTTP status {}{}",
      without_credentials(urls_.front()), path, response.status,
      is_refusal ? ": check the credentials, in the URL or as basic.auth.user.info in -X or -F"
                 : " and no schema: check its URL"));
}

std::string context_of(const std::string& subject) {
  return subject.starts_with(":.") ? subject.substr(0, subject.find(':', 1) + 1) : "";
}

std::string schema_registry::escaped_in_url(const std::string& text) {
  const owned<char, curl_free> escaped(
      curl_easy_escape(curl_.get(), text.c_str(), static_cast<int>(text.size())));
  return escaped.get();
}

std::string schema_registry::versions_path(const std::string& subject) {
  return fmt::format("/subjects/{}/versions", escaped_in_url(subject));
}

void schema_registry::add_references(const registry_json& entry, const std::string& subject,
                                     std::set<std::string>& visited, named_texts& texts) {
  for (const registry_json& each : entry.value("references", registry_json())) {
    // A reference with no context of its own is in the context of the schema that makes it.
    std::string referred_subject = each.at("subject");
    if (context_of(referred_subject).empty()) referred_subject.insert(0, context_of(subject));
    const std::string path = fmt::format("{}/{}?deleted=true", versions_path(referred_subject),
                                         each.at("version").get<int>());
    if (!visited.insert(path).second) continue;
    const registry_json referred =
        visited.size() > most_references ? registry_json() : get_json(path);
    if (referred.is_null()) throw std::invalid_argument("a schema that it refers to is missing");
    add_references(referred, referred_subject, visited, texts);
    texts.emplace_back(each.value("name", ""), referred.at("schema"));
  }
}

registered_schema schema_registry::schema_in(const registry_json& entry,
                                             const std::string& subject) {
  std::string cause = "the registry's answer is malformed";
  try {
    const registry_json type = entry.value("schemaType", registry_json());
    registered_schema known{.encrypted_tags = encrypted_tags_in(entry)};
    if (type == "JSON") return known;
    if (!type.is_null() && type != "AVRO" && type != "PROTOBUF")
      throw std::invalid_argument("it is not Avro, Protobuf or JSON");
    std::set<std::string> visited;
    named_texts references;
    const registry_json own_subject = entry.value("subject", registry_json());
    add_references(entry,
                   own_subject.is_string() && context_of(subject).empty()
                       ? own_subject.get<std::string>()
                       : subject,
                   visited, references);
    known.schema = parsed_schema(type == "PROTOBUF", entry.at("schema"), references);
    return known;
  } catch (const std::invalid_argument& failure) {
    cause = failure.what();
  } catch (const registry_json::exception& failure) {
    cause += std::string(": ") + failure.what();
  }
  return {.failure = "its schema cannot be used: " + cause};
}

registry_json schema_registry::entry_of(std::string_view id, const std::string& subject) {
  if (id.size() > sizeof(std::int64_t)) return get_json("/schemas/guids/" + id_text(id));
  if (!number_in<std::int32_t>(id_text(id))) return {};
  const std::string path = "/schemas/ids/" + id_text(id);
  if (subject.empty()) return get_json(path);
  // The records may use other subjects than the topic's, and a registry may then answer 404 or 403.
  const answer response = get(fmt::format("{}?subject={}", path, escaped_in_url(subject)));
  registry_json entry = registry_json::parse(response.body, nullptr, false);
  if (response.status == 200 && entry.is_object()) return entry;
  const std::string context = context_of(subject);
  return get_json(context.empty() ? path
                                  : fmt::format("{}?subject={}", path, escaped_in_url(context)));
}

registered_schema schema_registry::by_id(std::string_view id, const std::string& subject) {
  const std::lock_guard lock(mutex_);
  const std::pair key(subject, std::string(id));
  if (const auto cached = by_id_.find(key); cached != by_id_.end()) return cached->second;
  if (unknown_ids_ >= most_unknown_ids)
    return {.failure = "keyway stopped looking up schemas after 1,000 ids that the registry lacks"};
  const registry_json entry = entry_of(id, subject);
  if (!entry.is_null()) return by_id_[key] = schema_in(entry, subject);
  ++unknown_ids_;
  return by_id_[key] = {.failure = "the registry has no schema " + id_text(id)};
}

std::vector<registered_schema> schema_registry::versions_of(const std::string& subject) {
  constexpr std::size_t most_versions = 200;
  const std::lock_guard lock(mutex_);
  const std::string path = versions_path(subject);
  const registry_json numbers = registry_json::parse(get(path).body, nullptr, false);
  if (!numbers.is_array() || numbers.size() > most_versions) return {};
  std::vector<registered_schema> versions;
  for (const registry_json& number : numbers) {
    if (!number.is_number_integer()) return {};
    const answer response = get(path + '/' + number.dump());
    if (response.status != 200) return {};
    versions.push_back(schema_in(registry_json::parse(response.body, nullptr, false), subject));
  }
  return versions;
}

}  // namespace keyway

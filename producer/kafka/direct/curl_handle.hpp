// Owns a libcurl handle, and gives it the TLS settings from librdkafka's properties.
#pragma once

#include <curl/curl.h>

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>

#include "base/owned.hpp"

namespace keyway {

// A string is empty if its property is not set.
struct tls_settings {
  struct pem {
    std::string path;
    std::string text;
  };

  pem authorities;
  pem certificate;
  pem key;
  std::string key_password;
  std::string revocations_path;
  std::string ciphers;
  bool verifies_peer = true;
  bool verifies_host = true;
};

// Reads librdkafka's ssl.* properties.
[[nodiscard]] tls_settings tls_settings_in(
    const std::function<std::optional<std::string>(const std::string&)>& property);

class curl_handle {
 public:
  curl_handle();
  curl_handle(const curl_handle&) = delete;
  curl_handle& operator=(const curl_handle&) = delete;

  [[nodiscard]] CURL* get() const noexcept { return handle_.get(); }

  // libcurl copies strings.
  template <class Value>
  void set(CURLoption option, const Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      require_taken(curl_easy_setopt(get(), option, value.c_str()));
    } else {
      require_taken(curl_easy_setopt(get(), option, value));
    }
  }
  void use(const tls_settings& tls);

  // Returns the cause if the transfer fails.
  [[nodiscard]] std::optional<std::string> perform();

 private:
  static void require_taken(CURLcode result);
  void use(const tls_settings::pem& source, CURLoption for_path, CURLoption for_text);

  std::array<char, CURL_ERROR_SIZE> error_{};
  owned<CURL, curl_easy_cleanup> handle_;
};

}  // namespace keyway

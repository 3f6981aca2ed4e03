#include "kafka/direct/curl_handle.hpp"

#include <filesystem>
#include <stdexcept>

namespace keyway {
namespace {

// The portable build's libcurl is made for no one system, so it knows no certificate authorities.
bool curl_knows_authorities() {
  const curl_version_info_data* built = curl_version_info(CURLVERSION_NOW);
  return built->cainfo != nullptr || built->capath != nullptr;
}

// Red Hat's files, SUSE's, Arch's and Debian's, in the order in which librdkafka looks for them.
const char* system_authorities() {
  for (const char* path :
       {"/etc/pki/tls/certs/ca-bundle.crt", "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
        "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem", "/etc/ssl/certs/ca-certificates.crt"}) {
    if (std::error_code absent; std::filesystem::is_regular_file(path, absent)) return path;
  }
  return nullptr;
}

}  // namespace

tls_settings tls_settings_in(
    const std::function<std::optional<std::string>(const std::string&)>& property) {
  const auto text = [&](const std::string& name) { return property("ssl." + name).value_or(""); };
  const auto pem = [&](const std::string& name) {
    return tls_settings::pem{.path = text(name + ".location"), .text = text(name + ".pem")};
  };
  tls_settings tls{.authorities = pem("ca"),
                   .certificate = pem("certificate"),
                   .key = pem("key"),
                   .key_password = text("key.password"),
                   .revocations_path = text("crl.location"),
                   .ciphers = text("cipher.suites")};
  // In librdkafka, "probe" means the system's certificate authorities.
  if (tls.authorities.path == "probe") tls.authorities.path.clear();
  return tls;
}

curl_handle::curl_handle() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  require_taken(started);
  handle_.reset(curl_easy_init());
  if (!handle_) throw std::bad_alloc();
  set(CURLOPT_ERRORBUFFER, error_.data());
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, 10L);
}

void curl_handle::require_taken(CURLcode result) {
  if (result != CURLE_OK)
    throw std::runtime_error(std::string("libcurl refuses a setting: ") +
                             curl_easy_strerror(result));
}

void curl_handle::use(const tls_settings::pem& source, CURLoption for_path, CURLoption for_text) {
  if (!source.path.empty()) set(for_path, source.path);
  if (source.text.empty()) return;
  std::string text = source.text;
  const curl_blob blob{.data = text.data(), .len = text.size(), .flags = CURL_BLOB_COPY};
  set(for_text, &blob);
}

void curl_handle::use(const tls_settings& tls) {
  // Authorities that the user names replace the system's.
  if (!tls.authorities.path.empty() || !tls.authorities.text.empty()) {
    set(CURLOPT_CAINFO, nullptr);
    set(CURLOPT_CAPATH, nullptr);
  } else if (!curl_knows_authorities()) {
    set(CURLOPT_CAINFO, system_authorities());
  }
  std::error_code ignored;
  const bool is_folder = std::filesystem::is_directory(tls.authorities.path, ignored);
  use(tls.authorities, is_folder ? CURLOPT_CAPATH : CURLOPT_CAINFO, CURLOPT_CAINFO_BLOB);
  use(tls.certificate, CURLOPT_SSLCERT, CURLOPT_SSLCERT_BLOB);
  use(tls.key, CURLOPT_SSLKEY, CURLOPT_SSLKEY_BLOB);
  // The password is set even when it is empty, or OpenSSL would ask for it on the terminal.
  set(CURLOPT_KEYPASSWD, tls.key_password);
  if (!tls.revocations_path.empty()) set(CURLOPT_CRLFILE, tls.revocations_path);
  if (!tls.ciphers.empty()) set(CURLOPT_SSL_CIPHER_LIST, tls.ciphers);
  set(CURLOPT_SSL_VERIFYPEER, tls.verifies_peer ? 1L : 0L);
  set(CURLOPT_SSL_VERIFYHOST, tls.verifies_host ? 2L : 0L);
}

std::optional<std::string> curl_handle::perform() {
  error_.front() = '\0';
  const CURLcode result = curl_easy_perform(get());
  if (result == CURLE_OK) return std::nullopt;
  return error_.front() == '\0' ? curl_easy_strerror(result) : error_.data();
}

}  // namespace keyway

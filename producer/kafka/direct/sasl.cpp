// SCRAM is RFC 5802, without channel binding and SASLprep, which Kafka does not have.
#include "kafka/direct/sasl.hpp"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include "base/encoding.hpp"
#include "kafka/direct/fetcher.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

const unsigned char* octets(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
unsigned char* room_in(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }
int length_of(std::string_view text) { return static_cast<int>(text.size()); }

void require_scram(bool holds) {
  if (!holds) throw fetch_failure("the broker's SCRAM response is not valid");
}

std::string_view scram_field(std::string_view message, std::string_view start) {
  for (const std::string_view field : split(message, ',')) {
    if (field.starts_with(start)) return field.substr(start.size());
  }
  return {};
}

class scram_hash {
 public:
  explicit scram_hash(const EVP_MD* digest) : digest_(digest) {}

  [[nodiscard]] std::string of(std::string_view text) const {
    std::string out = blank_;
    require_scram(EVP_Digest(text.data(), text.size(), room_in(out), nullptr, digest_, nullptr) ==
                  1);
    return out;
  }
  [[nodiscard]] std::string signed_by(std::string_view key, std::string_view text) const {
    std::string out = blank_;
    require_scram(HMAC(digest_, octets(key), length_of(key), octets(text), text.size(),
                       room_in(out), nullptr) != nullptr);
    return out;
  }
  [[nodiscard]] std::string salted(const std::string& password, std::string_view salt,
                                   int rounds) const {
    std::string out = blank_;
    require_scram(PKCS5_PBKDF2_HMAC(password.c_str(), length_of(password), octets(salt),
                                    length_of(salt), rounds, digest_, length_of(out),
                                    room_in(out)) == 1);
    return out;
  }

 private:
  const EVP_MD* digest_;
  std::string blank_ = std::string(static_cast<std::size_t>(EVP_MD_size(digest_)), '\0');
};

std::string scram_name(std::string_view username) {
  std::string name;
  for (const char letter : username)
    name += letter == '=' ? "=3D" : (letter == ',' ? "=2C" : std::string(1, letter));
  return name;
}

}  // namespace

bool is_known_mechanism(std::string_view mechanism) noexcept {
  return mechanism == "PLAIN" || mechanism == "SCRAM-SHA-256" || mechanism == "SCRAM-SHA-512";
}

void log_in(const sasl_login& login, const std::function<std::string(const std::string&)>& exchange,
            std::string nonce) {
  if (login.bearer_message) {
    // A broker answers a good token with nothing, and a bad one with its reason.
    if (exchange(login.bearer_message()).empty()) return;
    throw fetch_failure("the broker refused the token from --token-command");
  }
  if (login.mechanism == "PLAIN") {
    exchange('\0' + login.username + '\0' + login.password);
    return;
  }
  if (nonce.empty()) {
    nonce.resize(24);
    if (RAND_bytes(room_in(nonce), length_of(nonce)) != 1)
      throw std::runtime_error("OpenSSL has no random bytes for the SCRAM login");
    nonce = to_base64(nonce);
  }
  const scram_hash hash(login.mechanism == "SCRAM-SHA-256" ? EVP_sha256() : EVP_sha512());
  const std::string opening = "n=" + scram_name(login.username) + ",r=" + nonce;
  const std::string challenge = exchange("n,," + opening);
  const std::string_view both_nonces = scram_field(challenge, "r=");
  const std::uint64_t rounds = parse_unsigned(scram_field(challenge, "i=")).value_or(0);
  const std::string salt = from_base64(scram_field(challenge, "s=")).value_or("");
  require_scram(both_nonces.starts_with(nonce) && !salt.empty() && rounds >= 4096 &&
                rounds <= 1'000'000);

  const std::string secret = hash.salted(login.password, salt, static_cast<int>(rounds));
  const std::string closing = "c=biws,r=" + std::string(both_nonces);
  const std::string transcript = opening + ',' + challenge + ',' + closing;
  std::string proof = hash.signed_by(secret, "Client Key");
  const std::string signature = hash.signed_by(hash.of(proof), transcript);
  for (std::size_t at = 0; at < proof.size(); ++at)
    proof[at] = static_cast<char>(proof[at] ^ signature[at]);
  const std::string verdict = exchange(closing + ",p=" + to_base64(proof));
  require_scram(scram_field(verdict, "v=") ==
                to_base64(hash.signed_by(hash.signed_by(secret, "Server Key"), transcript)));
}

}  // namespace keyway

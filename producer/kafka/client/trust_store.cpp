#include "kafka/client/trust_store.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include <stdexcept>

#include "base/cursor.hpp"
#include "base/owned.hpp"
#include "base/plain_text.hpp"
#include "base/small_file.hpp"

namespace keyway {
namespace {

using certificate = owned<X509, X509_free>;

std::string pem_of(const certificate& each) {
  const owned<BIO, BIO_free> text(BIO_new(BIO_s_mem()));
  if (!each || !text || PEM_write_bio_X509(text.get(), each.get()) != 1)
    throw std::invalid_argument("a certificate in the trust store is damaged");
  std::string pem(BIO_ctrl_pending(text.get()), '\0');
  BIO_read(text.get(), pem.data(), static_cast<int>(pem.size()));
  return pem;
}

// The certificates in a JKS file are not encrypted, because its password only signs the file.
std::string jks_certificates(std::string_view store) {
  constexpr std::uint32_t key_entry = 1;
  cursor input(store);
  const auto number = [&] { return input.big_endian<std::uint32_t>(); };
  input.skip(8);  // the magic number and the version
  std::string pem;
  for (std::uint32_t entries = number(); entries > 0 && !input.has_failed(); --entries) {
    const bool has_key = number() == key_entry;
    input.skip(input.big_endian<std::uint16_t>() + 8);  // the alias and a time
    if (has_key) input.skip(number());
    const std::uint32_t chain = has_key ? number() : 1;
    for (std::uint32_t at = 0; at < chain; ++at) {
      input.skip(input.big_endian<std::uint16_t>());  // "X.509"
      const std::string_view der = input.bytes(number());
      if (input.has_failed()) break;
      const auto* bytes = reinterpret_cast<const unsigned char*>(der.data());
      // Java trusts only the first certificate in a key's chain.
      if (at == 0) pem += pem_of(certificate(d2i_X509(nullptr, &bytes, std::ssize(der))));
    }
  }
  if (input.has_failed()) throw std::invalid_argument("the trust store is truncated");
  return pem;
}

std::string pkcs12_certificates(std::string_view store, const std::string& password) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(store.data());
  const owned<PKCS12, PKCS12_free> parsed(d2i_PKCS12(nullptr, &bytes, std::ssize(store)));
  EVP_PKEY* key = nullptr;
  X509* own = nullptr;
  STACK_OF(X509)* others = nullptr;
  const bool is_read = parsed && PKCS12_parse(parsed.get(), password.c_str(), &key, &own, &others);
  ERR_clear_error();
  if (!is_read) {
    throw std::invalid_argument(
        parsed
            ? "ssl.truststore.password is wrong, or the trust store's cipher is too old for OpenSSL"
            : "the trust store is neither JKS, PKCS#12 nor PEM");
  }
  EVP_PKEY_free(key);
  std::string pem = own == nullptr ? "" : pem_of(certificate(own));
  while (sk_X509_num(others) > 0) pem += pem_of(certificate(sk_X509_pop(others)));
  sk_X509_free(others);
  return pem;
}

}  // namespace

std::string trust_store_as_pem(const std::string& path, const std::string& password) {
  constexpr std::size_t limit = 1U << 20U;
  std::string store = read_small_bytes(path, limit);
  if (marked_utf16(store) != nullptr) store = text_of(store, limit);
  if (store.find("-----BEGIN CERTIFICATE") != std::string::npos) return store;
  std::string pem = store.starts_with("\xfe\xed\xfe\xed") ? jks_certificates(store)
                                                          : pkcs12_certificates(store, password);
  if (pem.empty()) throw std::invalid_argument("the trust store has no certificate");
  return pem;
}

}  // namespace keyway

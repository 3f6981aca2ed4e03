#include "kafka/client/trust_store.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include <stdexcept>

#include "kafka/reader/handles.hpp"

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

// Its certificates are not encrypted: the password only signs the file.
class jks_reader {
 public:
  explicit jks_reader(std::string_view store) : rest_(store) {}

  std::string certificates() {
    constexpr std::size_t key_entry = 1;
    take(8);  // the magic number and the version
    std::string pem;
    for (std::size_t entries = number(4); entries > 0; --entries) {
      const std::size_t kind = number(4);
      take(number(2) + 8);  // the alias and a time
      if (kind == key_entry) take(number(4));
      // Of a key's chain, Java trusts the first alone.
      const std::size_t chain = kind == key_entry ? number(4) : 1;
      for (std::size_t at = 0; at < chain; ++at) {
        take(number(2));  // "X.509"
        const std::string_view der = take(number(4));
        const auto* bytes = reinterpret_cast<const unsigned char*>(der.data());
        if (at == 0) pem += pem_of(certificate(d2i_X509(nullptr, &bytes, std::ssize(der))));
      }
    }
    return pem;
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw std::invalid_argument("the trust store is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::size_t number(std::size_t size) {
    std::size_t value = 0;
    for (const char byte : take(size)) value = (value << 8U) | static_cast<unsigned char>(byte);
    return value;
  }

  std::string_view rest_;
};

std::string pkcs12_certificates(std::string_view store, const std::string& password) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(store.data());
  const owned<PKCS12, PKCS12_free> parsed(d2i_PKCS12(nullptr, &bytes, std::ssize(store)));
  EVP_PKEY* key = nullptr;
  X509* own = nullptr;
  STACK_OF(X509)* others = nullptr;
  const bool is_read = parsed && PKCS12_parse(parsed.get(), password.c_str(), &key, &own, &others);
  ERR_clear_error();
  if (!is_read) {
    throw std::invalid_argument(parsed ? "ssl.truststore.password is wrong, or the trust store's "
                                         "cipher is too old for OpenSSL"
                                       : "the trust store is neither JKS, PKCS#12 nor PEM");
  }
  EVP_PKEY_free(key);
  std::string pem = own == nullptr ? "" : pem_of(certificate(own));
  while (sk_X509_num(others) > 0) pem += pem_of(certificate(sk_X509_pop(others)));
  sk_X509_free(others);
  return pem;
}

}  // namespace

std::string trust_store_as_pem(std::string_view store, const std::string& password) {
  if (store.find("-----BEGIN CERTIFICATE") != std::string_view::npos) return std::string(store);
  std::string pem = store.starts_with("\xfe\xed\xfe\xed") ? jks_reader(store).certificates()
                                                          : pkcs12_certificates(store, password);
  if (pem.empty()) throw std::invalid_argument("the trust store has no certificate");
  return pem;
}

}  // namespace keyway

#include "kafka/client/key_store.hpp"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/provider.h>
#include <openssl/sha.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "base/cursor.hpp"
#include "base/owned.hpp"
#include "base/plain_text.hpp"
#include "base/small_file.hpp"

namespace keyway {
namespace {

using certificate = owned<X509, X509_free>;
using private_key = owned<EVP_PKEY, EVP_PKEY_free>;

constexpr const char* convert_with_keytool =
    "convert it with keytool -importkeystore -srckeystore OLD -destkeystore NEW -deststoretype "
    "PKCS12";

const unsigned char* unsigned_bytes(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

template <class Write>
std::string written_pem(bool is_parsed, const Write& write) {
  const owned<BIO, BIO_free> text(BIO_new(BIO_s_mem()));
  if (!is_parsed || !text || write(text.get()) != 1)
    throw std::invalid_argument("an entry in the store is damaged: copy the file again");
  std::string pem(BIO_ctrl_pending(text.get()), '\0');
  BIO_read(text.get(), pem.data(), static_cast<int>(pem.size()));
  return pem;
}

std::string pem_of(const certificate& each) {
  return written_pem(!!each, [&](BIO* text) { return PEM_write_bio_X509(text, each.get()); });
}

std::string pem_of(const private_key& key) {
  return written_pem(!!key, [&](BIO* text) {
    return PEM_write_bio_PrivateKey(text, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  });
}

std::string sha1_of(const std::string& bytes) {
  std::string digest(SHA_DIGEST_LENGTH, '\0');
  SHA1(unsigned_bytes(bytes), bytes.size(), reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

std::string utf16_password(const std::string& password) {
  int size = 0;
  unsigned char* units = OPENSSL_utf82uni(password.c_str(), -1, nullptr, &size);
  // OpenSSL ends the text with a zero unit, and JKS does not.
  std::string bytes = units == nullptr ? ""
                                       : std::string(reinterpret_cast<char*>(units),
                                                     static_cast<std::size_t>(size - 2));
  OPENSSL_free(units);
  return bytes;
}

// JKS holds a salt, the key xor a chain of SHA-1 digests, and a digest of the password and the key.
private_key jks_key(std::string_view entry, const std::string& password) {
  constexpr std::size_t block = SHA_DIGEST_LENGTH;
  const unsigned char* der = unsigned_bytes(entry);
  const owned<X509_SIG, X509_SIG_free> sealed(d2i_X509_SIG(nullptr, &der, std::ssize(entry)));
  const ASN1_OCTET_STRING* octets = nullptr;
  if (sealed) X509_SIG_get0(sealed.get(), nullptr, &octets);
  if (octets == nullptr || ASN1_STRING_length(octets) < 2 * SHA_DIGEST_LENGTH) return nullptr;
  const std::string_view bytes(reinterpret_cast<const char*>(ASN1_STRING_get0_data(octets)),
                               static_cast<std::size_t>(ASN1_STRING_length(octets)));
  const std::string secret = utf16_password(password);
  std::string pad(bytes.substr(0, block));
  std::string key(bytes.substr(block, bytes.size() - (2 * block)));
  for (std::size_t at = 0; at < key.size(); ++at) {
    if (at % block == 0) pad = sha1_of(pad.insert(0, secret));
    key[at] = static_cast<char>(key[at] ^ pad[at % block]);
  }
  if (!bytes.ends_with(sha1_of(secret + key)))
    throw std::invalid_argument(
        "the key's password is wrong: correct ssl.key.password or ssl.keystore.password");
  der = unsigned_bytes(key);
  return private_key(d2i_AutoPrivateKey(nullptr, &der, std::ssize(key)));
}

// The certificates in a JKS file are not encrypted, because its password only signs the file.
store_contents jks_contents(std::string_view store,
                            const std::optional<std::string>& key_password) {
  constexpr std::uint32_t key_entry = 1;
  cursor input(store);
  const auto number = [&] { return input.big_endian<std::uint32_t>(); };
  input.skip(8);  // the magic number and the version
  store_contents contents;
  for (std::uint32_t entries = number(); entries > 0 && !input.has_failed(); --entries) {
    const bool has_key = number() == key_entry;
    input.skip(input.big_endian<std::uint16_t>() + 8);  // the alias and a time
    const std::string_view sealed_key = has_key ? input.bytes(number()) : "";
    const bool is_wanted = has_key && key_password && contents.key.empty() && !input.has_failed();
    if (is_wanted) contents.key = pem_of(jks_key(sealed_key, *key_password));
    const std::uint32_t chain = has_key ? number() : 1;
    for (std::uint32_t at = 0; at < chain; ++at) {
      input.skip(input.big_endian<std::uint16_t>());  // "X.509"
      const std::string_view der = input.bytes(number());
      if (input.has_failed()) break;
      const unsigned char* bytes = unsigned_bytes(der);
      const std::string pem = pem_of(certificate(d2i_X509(nullptr, &bytes, std::ssize(der))));
      // Java trusts only the first certificate in a key's chain.
      if (at == 0) contents.trusted += pem;
      if (is_wanted) contents.chain += pem;
    }
  }
  if (input.has_failed())
    throw std::invalid_argument("the store is truncated: copy the file again");
  return contents;
}

// A store may also hold certificates that have nothing to do with its key.
std::string chain_from(X509* own, const std::vector<certificate>& others) {
  std::string chain;
  const X509* last = own;
  for (std::size_t length = 0; length < others.size(); ++length) {
    const auto issuer = std::ranges::find(others, 0, [&](const certificate& each) {
      return X509_NAME_cmp(X509_get_subject_name(each.get()), X509_get_issuer_name(last));
    });
    if (issuer == others.end() || issuer->get() == last) break;
    chain += pem_of(*issuer);
    last = issuer->get();
  }
  return chain;
}

store_contents pkcs12_contents(std::string_view store, const std::string& password) {
  const unsigned char* bytes = unsigned_bytes(store);
  const owned<PKCS12, PKCS12_free> parsed(d2i_PKCS12(nullptr, &bytes, std::ssize(store)));
  // Java 8 and OpenSSL 1 encrypted certificates with RC2, which only this provider has.
  const owned<OSSL_PROVIDER, OSSL_PROVIDER_unload> legacy(
      OSSL_PROVIDER_try_load(nullptr, "legacy", 1));
  EVP_PKEY* key = nullptr;
  X509* first = nullptr;
  STACK_OF(X509)* rest = nullptr;
  const bool is_read = parsed && PKCS12_parse(parsed.get(), password.c_str(), &key, &first, &rest);
  const bool has_password =
      is_read || (parsed && PKCS12_verify_mac(parsed.get(), password.c_str(), -1) == 1);
  ERR_clear_error();
  if (parsed && !has_password)
    throw std::invalid_argument("the store's password is wrong or missing: correct it");
  if (!is_read) {
    throw std::invalid_argument(fmt::format(
        "{}: {}",
        parsed ? "the store's cipher is too old for OpenSSL, or its key has another password"
               : "the store is neither JKS, PKCS#12 nor PEM",
        convert_with_keytool));
  }
  const private_key own_key(key);
  const certificate own(first);
  std::vector<certificate> others;
  while (sk_X509_num(rest) > 0) others.emplace_back(sk_X509_pop(rest));
  sk_X509_free(rest);
  store_contents contents;
  if (own && own_key)
    contents = {.trusted = pem_of(own),
                .key = pem_of(own_key),
                .chain = pem_of(own) + chain_from(own.get(), others)};
  for (const certificate& each : others) contents.trusted += pem_of(each);
  return contents;
}

}  // namespace

store_contents read_store(const std::string& path, const std::string& password,
                          const std::optional<std::string>& key_password) {
  constexpr std::size_t limit = 1U << 20U;
  std::string store;
  try {
    store = read_small_bytes(path, limit);
    if (marked_utf16(store) != nullptr) store = text_of(store, limit);
  } catch (const std::invalid_argument& failure) {
    throw std::invalid_argument(fmt::format("{}: give a readable store", failure.what()));
  }
  if (store.find("-----BEGIN CERTIFICATE") != std::string::npos)
    return {.trusted = store, .key = store, .chain = store};
  store_contents contents = store.starts_with("\xfe\xed\xfe\xed")
                                ? jks_contents(store, key_password)
                                : pkcs12_contents(store, password);
  if (key_password ? contents.key.empty() : contents.trusted.empty())
    throw std::invalid_argument(fmt::format("the store has no {}: give one that has",
                                            key_password ? "private key" : "certificate"));
  return contents;
}

std::string rewrapped_pem(std::string_view text) {
  constexpr std::string_view dashes = "-----";
  constexpr std::size_t width = 64;
  std::string pem;
  for (std::size_t begin = text.find("-----BEGIN"); begin != std::string_view::npos;
       begin = text.find("-----BEGIN", begin + 1)) {
    const std::size_t start = text.find(dashes, begin + dashes.size());
    const std::size_t end =
        start == std::string_view::npos ? start : text.find("-----END", start + dashes.size());
    if (end == std::string_view::npos) break;
    const std::string_view label = text.substr(begin + 10, start - begin - 10);
    std::string body(text.substr(start + dashes.size(), end - start - dashes.size()));
    // An old encrypted key has header lines, which must stay as they are.
    if (body.find(':') != std::string::npos) return std::string(text);
    std::erase_if(body, [](char letter) { return letter <= ' '; });
    pem += fmt::format("-----BEGIN{}-----\n", label);
    for (std::size_t at = 0; at < body.size(); at += width) pem += body.substr(at, width) + '\n';
    pem += fmt::format("-----END{}-----\n", label);
  }
  return pem.empty() ? std::string(text) : pem;
}

}  // namespace keyway

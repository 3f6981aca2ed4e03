#include "kafka/client/config_file.hpp"
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "base/small_file.hpp"

#include "kafka/client/client.hpp"
#include "kafka/client/java_tls.hpp"
#include "support/loaded.hpp"

namespace keyway::test {
namespace {

client_config config_from(const std::string& text) {
  client_config config;
  read_config("client.properties", text_of(text, 1U << 20U), config);
  translate_java_tls(config);
  return config;
}

TEST(ConfigFile, ReadsAFileAsWindowsSavesIt) {
  const client_config config = config_from(
      "\xef\xbb\xbf# a comment\r\n\r\nbootstrap.servers = a:1,\\\r\n   "
      "b:2\r\nsasl.password=p=q#r\r\nacks: all");
  EXPECT_EQ(config.get("metadata.broker.list"), "a:1,b:2");
  EXPECT_EQ(config.get("sasl.password"), "p=q#r");
  EXPECT_EQ(config.get("acks"), "all");
}

TEST(ConfigFile, ReadsUtf16OnlyWithAByteOrderMark) {
  using namespace std::string_literals;
  const std::string little = "s\0s\0l\0.\0=\0\xe9\0\r\0\n\0"s;
  EXPECT_EQ(config_from("\xff\xfe" + little).get("ssl."), "é");
  EXPECT_EQ(config_from("\xfe\xff\0s\0s\0l\0.\0=\0\xe9"s).get("ssl."), "é");
  EXPECT_THAT(error_of([&] { config_from(little); }),
              HasSubstr("UTF-16 with no byte-order mark: save it as UTF-8"));
}

TEST(ConfigFile, TranslatesAJavaClientsLoginAndTrustStore) {
  client_config config;
  const auto notes = read_config("java.properties", R"(key.serializer=StringSerializer
sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required \
    username='password=x' password="s3 \\"cr\\\\et";
ssl.truststore.location=ca.pem
ssl.truststore.type=PEM
ssl.endpoint.identification.algorithm=
)",
                                 config);
  translate_java_tls(config);
  EXPECT_EQ(config.get("sasl.username"), "password=x");
  EXPECT_EQ(config.get("sasl.password"), R"(s3 "cr\et)");
  EXPECT_EQ(config.get("ssl.ca.location"), "ca.pem");
  EXPECT_THAT(notes, ElementsAre(HasSubstr("left out key.serializer")));
  EXPECT_NO_THROW(checked_conf(config));
}

TEST(ConfigFile, ReadsATrustStoreInUtf16AndRefusesATruncatedOne) {
  using namespace std::string_literals;
  const std::string path = testing::TempDir() + "keyway-trust-store-" + std::to_string(getpid());
  const auto certificates_in = [&](const std::string& store) {
    std::ofstream(path, std::ios::binary) << store;
    return config_from("ssl.truststore.location=" + path).get("ssl.ca.pem");
  };
  const std::string pem = "-----BEGIN CERTIFICATE-----\n";
  std::string utf16 = "\xff\xfe";
  for (const char letter : pem) utf16.append({letter, '\0'});
  EXPECT_EQ(certificates_in(utf16), pem);
  // This JKS header declares four billion entries, and none follows.
  EXPECT_THAT(error_of([&] { certificates_in("\xfe\xed\xfe\xed\0\0\0\2\xff\xff\xff\xff"s); }),
              HasSubstr("the store is truncated"));
  std::filesystem::remove(path);
}

TEST(ConfigFile, ReadsWhatJavaHasStored) {
  const client_config config = config_from(R"(bootstrap.servers=a\:1
sasl.jaas.config=PlainLoginModule required username\="u" password\="p\#\!\=";)");
  EXPECT_EQ(config.get("bootstrap.servers"), "a:1");
  EXPECT_EQ(config.get("sasl.password"), "p#!=");
}

// The passwords are those that kafka-clients 4.1 reads from these lines.
TEST(ConfigFile, TakesBackslashesAsJavaDoes) {
  for (const auto& [written, meant] : {std::pair{R"(\"p q\")", "p q"},
                                       {R"(\'p\')", "p"},
                                       {R"("a\\\"b")", "a\"b"},
                                       {R"("pa\ss")", "pass"},
                                       {R"("a\\\\")", "a\\"},
                                       {R"("a\\tb\tc")", "a\tb\tc"},
                                       {R"("caf\u00e9\uD83D\uDE00")", "caf\u00e9\U0001F600"}}) {
    const std::string login = "sasl.jaas.config=Module required username=u password=";
    EXPECT_EQ(config_from(login + written + ";").get("sasl.password"), meant) << written;
  }
  const client_config java = config_from(R"(ssl.truststore.type=PEM
ssl.truststore.location=my\ ca.pem
ssl.key.password=a\=b\\
acks=all)");
  EXPECT_EQ(java.get("ssl.ca.location"), "my ca.pem");
  EXPECT_EQ(java.get("ssl.key.password"), R"(a=b\)");
  EXPECT_EQ(java.get("acks"), "all");
  EXPECT_EQ(config_from(R"(ssl.key.password=a\=b)").get("ssl.key.password"), R"(a\=b)");
  EXPECT_EQ(config_from("sasl.password=a\\\nacks=all").get("sasl.password"), "a\\");
}

// The values are those that java.util.Properties loads from this text.
TEST(ConfigFile, SplitsLinesAsJavaDoes) {
  const client_config config = config_from(
      "client.id   a b\r\facks\t:\tall\n! no \\\nlinger.ms = \\\r\n\t7\rsasl\\.username==u\n"
      "ssl.endpoint.identification.algorithm");
  EXPECT_EQ(config.get("client.id"), "a b");
  EXPECT_EQ(config.get("acks"), "all");
  EXPECT_EQ(config.get("linger.ms"), "7");
  EXPECT_EQ(config.get("sasl.username"), "=u");
  EXPECT_EQ(config.get("ssl.endpoint.identification.algorithm"), "none");
}

TEST(ConfigFile, NamesWhatItLeavesOutUnlessThatMayBeASecret) {
  client_config config;
  const auto notes = read_config(
      "c", "interceptor.classes=a.B\nMIIEvhunter2=\nssl.protocol=TLSv1.3\nlinger.ms=9999999",
      config);
  EXPECT_THAT(notes,
              ElementsAre(HasSubstr("interceptor.classes, line 2 and linger.ms"),
                          HasSubstr("security settings, which keyway cannot apply: ssl.protocol")));
  EXPECT_THAT(config.properties(), IsEmpty());
}

TEST(ConfigFile, SaysWhenASettingForConnectingHasAPrefixOrATypo) {
  client_config config;
  EXPECT_THAT(read_config("c", "securty.protocol=SSL\nspring.kafka.bootstrap-servers=a:1", config),
              ElementsAre(AllOf(HasSubstr("securty.protocol was NOT applied as security.protocol"),
                                HasSubstr("-servers was NOT applied as bootstrap.servers"))));
  EXPECT_THAT(read_config("c", "security.protocol=SSL\nconsumer.security.protocol=SSL", config),
              ElementsAre(HasSubstr("does not need")));
}

TEST(ConfigFile, TakesAnApplicationsOwnValues) {
  const client_config config =
      config_from("debug=true\nreconnect.backoff.ms=20000\ntransactional.id=billing");
  EXPECT_EQ(config.get("debug"), std::nullopt);
  EXPECT_EQ(config.get("transactional.id"), std::nullopt);
  EXPECT_EQ(config.get("reconnect.backoff.max.ms"), "20000");
  EXPECT_THAT(error_of([] { config_from("sasl.jaas.config=M required\n  username=\"a\";"); }),
              HasSubstr("backslash"));
}

TEST(ConfigFile, NamesTheLineAndNeverItsSecret) {
  for (const std::string line : {"hunter2", "sasl.pasword hunter2=",
                                 "sasl.password=${vault:hunter2}\nconfig.providers=vault",
                                 "sasl.jaas.config=Module token=hunter2;", "sasl.pasword=hunter2",
                                 "ssl.truststore.location=hunter2.jks"}) {
    EXPECT_THAT(error_of([&] { checked_conf(config_from("acks=all\n" + line)); }),
                AllOf(HasSubstr("client.properties, line 2"), Not(HasSubstr("hunter2"))));
  }
}

}  // namespace
}  // namespace keyway::test

#include <gmock/gmock.h>
#include <zstd.h>

#include <random>

#include "kafka/direct/batch_reader.hpp"
#include "kafka/direct/crc32c.hpp"
#include "kafka/direct/sasl.hpp"
#include "kafka/direct/wire.hpp"

namespace keyway::test {
namespace {

using namespace std::string_literals;

// The first is the catalogue's check value, and the second is from RFC 3720.
TEST(Crc32c, GivesPublishedValuesAndAgreesWithItsTable) {
  EXPECT_EQ(crc32c("123456789"), 0xe3069283);
  EXPECT_EQ(crc32c(std::string(32, '\0')), 0x8a9136aa);
  std::mt19937 draw(1);
  for (std::string bytes; bytes.size() < 100; bytes += static_cast<char>(draw()))
    EXPECT_EQ(crc32c(bytes), crc32c_by_table(bytes));
}

// The exchange of RFC 7677.
TEST(Scram, ProvesThePasswordAndChecksTheServer) {
  const std::string nonce = "rOprNGfwEbeRWgbNEkqO";
  const std::string both = "r=" + nonce + "%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0";
  std::vector<std::string> sent;
  std::string verdict = "v=6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=";
  const auto server = [&](const std::string& message) {
    sent.push_back(message);
    return sent.size() % 2 == 1 ? both + ",s=W22ZaJ0SNY7soEsUEjb6gQ==,i=4096" : verdict;
  };
  const sasl_login login{.mechanism = "SCRAM-SHA-256", .username = "user", .password = "pencil"};
  log_in(login, server, nonce);
  EXPECT_THAT(sent, testing::ElementsAre(
                        "n,,n=user,r=" + nonce,
                        "c=biws," + both + ",p=dHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ="));
  verdict[3] = 'x';
  EXPECT_THROW(log_in(login, server, nonce), fetch_failure);
}

std::string batch_of(std::int64_t base, std::int32_t count, std::string_view records,
                     std::int16_t codec = 0) {
  request_body checked;
  checked.put(codec).put(count - 1).put_raw(std::string(30, '\0')).put(count).put_raw(records);
  request_body body;
  body.put(std::int32_t{0})
      .put(std::int8_t{2})
      .put(crc32c(checked.bytes()))
      .put_raw(checked.bytes());
  return request_body().put(base).put_bytes(body.bytes()).bytes();
}

// At offsets 0 and 1 of their batch, with no key and a value of one byte.
std::string two_records() { return "\x0e\0\0\0\1\2a\0\x0e\0\0\2\1\2b\0"s; }

struct batches_read {
  explicit batches_read(const std::string& bytes) {
    try {
      batch_reader().read(bytes, 0, {}, [&](std::span<const record_view> records, std::int64_t) {
        for (const record_view& record : records) offsets.push_back(record.offset);
        return true;
      });
    } catch (const fetch_failure& thrown) {
      failure = thrown.what();
      resumes_at = thrown.next_offset;
    }
  }

  std::vector<std::int64_t> offsets;
  std::string failure;
  std::int64_t resumes_at = -1;
};

TEST(BatchReader, ADamagedBatchFailsAfterWhatCameBeforeAndSaysWhereToGoOn) {
  std::string damaged = batch_of(2, 2, two_records());
  damaged.back() = '\1';
  const batches_read result(batch_of(0, 2, two_records()) + damaged +
                            batch_of(9, 2, two_records()));
  EXPECT_THAT(result.offsets, testing::ElementsAre(0, 1));
  EXPECT_THAT(result.failure, testing::HasSubstr("checksum"));
  EXPECT_EQ(result.resumes_at, 9);

  std::string old = batch_of(0, 2, two_records());
  old[16] = 1;
  EXPECT_THAT(batches_read(old).failure, testing::HasSubstr("--fetcher librdkafka"));
}

TEST(BatchReader, AHugeDeclaredLengthIsRefused) {
  const std::string huge = "\xfe\xff\xff\xff\x0f"s + std::string(1000, 'x');
  std::string packed(ZSTD_compressBound(huge.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), huge.data(), huge.size(), 1));
  EXPECT_THAT(batches_read(batch_of(0, 1, packed, 4)).failure, testing::HasSubstr("over 128 MiB"));
  EXPECT_THAT(batches_read(batch_of(0, 1, huge, 2)).failure, testing::HasSubstr("snappy"));
  EXPECT_THAT(batches_read(batch_of(0, INT32_MAX, two_records())).failure,
              testing::HasSubstr("fewer records"));
}

TEST(BatchReader, DamageBehindAGoodChecksumGivesRisingOffsetsOrAFailure) {
  std::mt19937 draw(2);
  int failures = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string records = two_records();
    records[draw() % records.size()] = static_cast<char>(draw());
    const batches_read result(
        batch_of(5, 2, records, static_cast<std::int16_t>(round % 2 == 0 ? 0 : draw() % 8)));
    if (result.failure.empty()) {
      ASSERT_THAT(result.offsets, testing::IsSubsetOf({5, 6}));
    } else {
      ASSERT_GE(result.resumes_at, 7);
      ++failures;
    }
  }
  EXPECT_GT(failures, 1000);
}

}  // namespace
}  // namespace keyway::test

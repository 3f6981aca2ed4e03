#include "keys/open.hpp"
#include "producer/keys/forms.hpp"

namespace keyway::test {
namespace {

input_options sized(const char* size_field = nullptr) {
  input_options options;
  options.with_sizes = true;
  if (size_field != nullptr) options.size_field = size_field;
  return options;
}

std::vector<std::uint64_t> bytes_in(const std::string& text, const input_options& options) {
  key_batch batch;
  detected(text, options)->next(batch);
  return batch.bytes;
}

TEST(Sizes, AreTheBytesOfKeyAndValueWithoutTheirQuoting) {
  for (const char* text :
       {"key,value\nab,\"{\"\"\u00fc\"\"}\"\n,xyz\n",
        "{\"key\":\"ab\",\"payload\":\"{\\\"\\u00fc\\\"}\"}\n{\"payload\":\"xyz\"}",
        "ab\t{\"\u00fc\"}\n\txyz\n", "Offset:1\tab\t{\"\u00fc\"}\nOffset:2\tnull\txyz\n"}) {
    EXPECT_THAT(bytes_in(text, sized()), ElementsAre(8, 3)) << text;
    EXPECT_THAT(bytes_in(text, {}), IsEmpty()) << text;
  }
}

TEST(Sizes, OfACountedRowAreItsTotal) {
  EXPECT_THAT(bytes_in("key,n,bytes\na,3,500\n", sized("bytes")), ElementsAre(500));
  input_options options = sized();
  options.count_field = "n";
  options.type = key_type::int64;
  EXPECT_THAT(bytes_in("key,n,value\n7,3,xy\n", options), ElementsAre(30));
  EXPECT_THAT(refusal_in("key,n,value\n7,1e18,xy\n", options), HasSubstr("more than 1e18"));
}

TEST(Sizes, AnInputWithoutThemIsRefusedWithTheRemedy) {
  for (const char* text : {"a\nb\n", "1 a\n", "key,n\na,1\n", "{\"key\":1}", "      1 a\n"}) {
    EXPECT_THAT(refusal_in(text, sized()), HasSubstr("--size-field")) << text;
  }
  EXPECT_THAT(error_of([] { static_cast<void>(open_keys({"gen:uuid"}, sized())); }),
              HasSubstr("gen:uuid: a generator has no record sizes"));
}

}  // namespace
}  // namespace keyway::test

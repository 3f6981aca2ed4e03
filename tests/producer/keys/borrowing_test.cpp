// With `may_borrow`, keys point into a mapping of the file.
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "keys/open.hpp"
#include "producer/keys/forms.hpp"

namespace keyway::test {
namespace {

class Borrowing : public testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directory(folder_);
    for (int number = 0; number < 60'000; ++number) {
      // One row is longer than a chunk.
      keys.emplace_back(fmt::format("key-{:0{}}", number, number == 40'000 ? 300'000 : 6));
      text += keys.back().value_or("") + '\n';
    }
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string saved(const std::string& name) {
    std::ofstream(folder_ / name) << text;
    return folder_ / name;
  }

  static std::unique_ptr<key_source> opened(const std::vector<std::string>& paths,
                                            bool may_borrow = true) {
    input_options options;
    options.may_borrow = may_borrow;
    return open_keys(paths, options);
  }

  // Returns a batch whose keys are not in its own storage.
  static key_batch first_borrowed(key_source& source) {
    for (key_batch batch; source.next(batch); batch = {}) {
      if (batch.text.empty()) return batch;
    }
    throw std::logic_error("no batch was borrowed");
  }

  key_texts keys;
  std::string text;

 private:
  std::filesystem::path folder_ = fmt::format("{}borrowing-{}", testing::TempDir(), getpid());
};

TEST_F(Borrowing, GivesEveryKey) {
  const auto source = opened({saved("keys")});
  EXPECT_TRUE(read_all(*source) == keys);
  source->finish();
}

TEST_F(Borrowing, ABatchKeepsItsFileOpenWhileLaterFilesAreRead) {
  const auto source = opened(std::vector(20, saved("keys")));
  const key_batch batch = first_borrowed(*source);
  const std::string key(batch.keys[0].text());
  for (key_batch other; source->next(other);) {
  }
  EXPECT_EQ(batch.keys[0].text(), key);
}

TEST_F(Borrowing, AFileThatIsCutShortAnywhereIsRefused) {
  for (const bool may_borrow : {true, false}) {
    for (const std::size_t size : {0UL, 250'003UL, 440'000UL, text.size() - 11}) {
      const std::string path = saved("keys");
      const auto source = opened({path}, may_borrow);
      key_batch batch;
      source->next(batch);
      std::filesystem::resize_file(path, size);
      const auto read_on = [&] {
        run_in_parallel(3, [&](unsigned, const keep_going&) { read_all(*source); });
        source->finish();
      };
      EXPECT_THAT(error_of(read_on), HasSubstr(path + ": the file was cut short")) << size;
    }
  }
}

TEST_F(Borrowing, AFileThatIsWrittenAgainMeanwhileGetsANote) {
  for (const bool is_written_again : {false, true}) {
    const std::string path = saved("keys");
    std::filesystem::last_write_time(path, std::filesystem::file_time_type());
    const auto source = opened({path});
    first_borrowed(*source);
    if (is_written_again) saved("keys");
    read_all(*source);
    source->finish();
    EXPECT_EQ(testing::Value(source->notes(), testing::Contains(HasSubstr("the file changed"))),
              is_written_again);
  }
}

TEST_F(Borrowing, KeysThatAreLostAfterTheyWereReadAreNoticedEvenIfTheFileGrowsAgain) {
  const std::string path = saved("keys");
  const auto source = opened({path});
  const key_batch batch = first_borrowed(*source);
  read_all(*source);
  std::filesystem::resize_file(path, 0);
  EXPECT_EQ(batch.keys[0].text(), std::string(10, '\0'));
  saved("keys");
  EXPECT_THAT(error_of([&] { source->finish(); }), HasSubstr("cut short"));
}

}  // namespace
}  // namespace keyway::test

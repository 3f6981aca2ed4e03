#include "commands/rehearse/key_spool.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <system_error>

namespace keyway {
namespace {

[[noreturn]] void fail() {
  throw std::system_error(
      errno, std::generic_category(),
      "cannot store the keys in a temporary file (set TMPDIR to use another folder)");
}

std::FILE* nameless_file() {
  std::string path = (std::filesystem::temp_directory_path() / "keyway-XXXXXX").string();
  const int file = mkstemp(path.data());
  if (file < 0) fail();
  unlink(path.c_str());
  std::FILE* stream = fdopen(file, "w+");
  if (stream == nullptr) fail();
  return stream;
}

}  // namespace

key_spool::key_spool(key_source& source, const progress_handler& on_progress)
    : file_(nameless_file(), std::fclose) {
  std::uint64_t records = 0;
  for (key_batch batch; source.next(batch);) {
    for (std::size_t row = 0; row < batch.keys.size(); ++row) {
      run next{.key = keys_.add(batch.keys[row], batch.count(row)), .records = 0};
      for (std::uint64_t left = batch.count(row); left > 0; left -= next.records) {
        next.records = static_cast<std::uint32_t>(
            std::min<std::uint64_t>(left, std::numeric_limits<std::uint32_t>::max()));
        if (std::fwrite(&next, sizeof next, 1, file_.get()) != 1) fail();
      }
      records += batch.count(row);
    }
    on_progress({.stage = "reading keys", .records = records, .share = source.progress()});
  }
  source.finish();
  if (std::fflush(file_.get()) != 0) fail();
  summary_ = keys_.summary();
}

void key_spool::replay(const std::function<void(key_id)>& visit) const {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) fail();
  for (run next{}; std::fread(&next, sizeof next, 1, file_.get()) == 1;) {
    for (; next.records > 0; --next.records) visit(next.key);
  }
  if (std::ferror(file_.get()) != 0) fail();
}

}  // namespace keyway

#include "cli/schema_flags.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "base/small_file.hpp"
#include "decode/avro_schema.hpp"
#include "protobuf/proto_schema.hpp"

namespace keyway {
namespace {

constexpr std::size_t largest_schema_file = 16U << 20U;

// An import is relative to the root of its project, which is the file's folder or one above it.
std::optional<std::string> imported_text(const std::string& importer, const std::string& name) {
  for (std::filesystem::path folder = std::filesystem::absolute(importer);
       folder.has_relative_path();) {
    folder = folder.parent_path();
    if (std::error_code absent; std::filesystem::is_regular_file(folder / name, absent))
      return read_small_file(folder / name);
  }
  return std::nullopt;
}

bool is_proto_text(const std::string& path, std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  return path.ends_with(".proto") ||
         (text.find_first_of("{[\"") != start && text.find("message ") != std::string_view::npos &&
          text.find("\"type\"") == std::string_view::npos);
}

}  // namespace

std::vector<argument> schema_flags::arguments() {
  return {
      single(file_flag_, "FILE", path_,
             is_for_keys_
                 ? "The keys' schema: Avro in JSON, a .proto file or a Protobuf descriptor set"
                 : "The values' schema: Avro in JSON, a .proto file or a Protobuf descriptor set"),
      single(message_flag_, "NAME", message_,
             is_for_keys_
                 ? "The keys' Protobuf message (default: the one that each key names)"
                 : "The values' Protobuf message (default: the one that each value names)")};
}

void schema_flags::load() {
  if (message_ && !path_)
    throw std::invalid_argument(fmt::format("{} needs {}: give both", message_flag_, file_flag_));
  if (!path_) return;
  words_ = {file_flag_};
  try {
    schema_ = read(*path_);
  } catch (const std::invalid_argument& failure) {
    throw std::invalid_argument(fmt::format(
        "{} {}: {}; give an Avro schema in JSON, a .proto file with its imports beside it, or the "
        "output of protoc --include_imports --descriptor_set_out",
        file_flag_, *path_, failure.what()));
  }
  if (message_) words_.insert(words_.end(), {message_flag_, *message_});
}

std::shared_ptr<const record_schema> schema_flags::read(const std::string& path) {
  std::string bytes = read_small_bytes(path, largest_schema_file);
  if (auto from_set = proto_schema_from_set(bytes, message_.value_or(""))) {
    words_.push_back(std::move(bytes));
    return from_set;
  }
  const std::string text = words_.emplace_back(text_of(std::move(bytes), largest_schema_file));
  if (!is_proto_text(path, text)) {
    if (message_)
      throw std::invalid_argument(
          fmt::format("it is not Protobuf, so leave out {}", message_flag_));
    return std::make_shared<avro_schema>(std::vector{text});
  }
  const auto imports = [&](const std::string& name) {
    std::optional<std::string> imported = imported_text(path, name);
    if (imported) words_.push_back(*imported);
    return imported;
  };
  return proto_schema_from_text(text, imports, message_.value_or(""));
}

}  // namespace keyway

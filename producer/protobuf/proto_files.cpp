#include "protobuf/proto_files.hpp"

#include <fmt/core.h>
#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <stdexcept>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "protobuf/built_in_files.hpp"

namespace keyway {
namespace {

constexpr std::size_t most_proto_files = 500;

struct first_proto_error final : pb::io::ErrorCollector, pb::DescriptorPool::ErrorCollector {
  void AddError(int line, int /*column*/, const std::string& message) override {
    if (text.empty()) text = fmt::format("line {}: {:.200}", line + 1, message);
  }
  void AddError(const std::string& /*file*/, const std::string& element,
                const pb::Message* /*source*/, ErrorLocation /*place*/,
                const std::string& message) override {
    if (text.empty()) text = fmt::format("{:.100}: {:.200}", element, message);
  }

  [[nodiscard]] std::invalid_argument in_file(const std::string& name) const {
    const std::string_view cause = std::string_view(text).substr(0, text.find_last_not_of('.') + 1);
    return std::invalid_argument(fmt::format("{}{}{}", name, name.empty() ? "" : ", ", cause));
  }

  std::string text;
};

// The library's parser recurses without a limit, and knows no editions.
void refuse_unparsable(const std::string& text) {
  constexpr int most_levels = 64;
  first_proto_error ignored;
  pb::io::ArrayInputStream input(text.data(), static_cast<int>(text.size()));
  pb::io::Tokenizer tokens(&input, &ignored);
  for (int depth = 0, count = 0; tokens.Next(); ++count) {
    const std::string& token = tokens.current().text;
    if (count == 0 && token == "edition")
      throw std::invalid_argument("keyway reads proto2 and proto3, but not editions");
    if (token == "{" || token == "<") ++depth;
    if ((token == "}" || token == ">") && depth > 0) --depth;
    if (depth > most_levels) throw std::invalid_argument("it is nested more than 64 levels deep");
  }
}

void add_messages(const pb::Descriptor& message, std::vector<const pb::Descriptor*>& all) {
  all.push_back(&message);
  for (int at = 0; at < message.nested_type_count(); ++at)
    add_messages(*message.nested_type(at), all);
}

std::vector<const pb::Descriptor*> messages_in(const pb::FileDescriptor& file) {
  std::vector<const pb::Descriptor*> all;
  for (int at = 0; at < file.message_type_count(); ++at) add_messages(*file.message_type(at), all);
  return all;
}

}  // namespace

pb::FileDescriptorProto parse_proto(const std::string& name, const std::string& text) {
  pb::FileDescriptorProto file;
  if (const auto bytes = from_base64(text); !bytes || !file.ParseFromString(*bytes)) {
    refuse_unparsable(text);
    file.Clear();
    first_proto_error error;
    pb::io::ArrayInputStream input(text.data(), static_cast<int>(text.size()));
    pb::io::Tokenizer tokens(&input, &error);
    pb::compiler::Parser parser;
    parser.RecordErrorsTo(&error);
    if (!parser.Parse(&tokens, &file) || !error.text.empty()) throw error.in_file(name);
  }
  file.set_name(name);
  return file;
}

proto_files::proto_files(const pb::FileDescriptorProto& main, const finder& find) {
  pool_.AllowUnknownDependencies();
  visited_.insert(main.name());
  main_ = add(built_in_file(main.name()).value_or(main), find);
  messages_ = messages_in(*main_);
  if (messages_.empty()) throw std::invalid_argument("it defines no message");
  std::ranges::sort(messages_, {}, &pb::Descriptor::full_name);
}

const pb::FileDescriptor* proto_files::add(const pb::FileDescriptorProto& file,
                                           const finder& find) {
  for (const std::string& name : file.dependency()) {
    if (!visited_.insert(name).second) continue;
    if (visited_.size() > most_proto_files)
      throw std::invalid_argument("it imports more than 500 files");
    std::optional<pb::FileDescriptorProto> imported = built_in_file(name);
    if (!imported) imported = find(name);
    if (imported) {
      add(*imported, find);
    } else {
      missing_.push_back(name);
    }
  }
  first_proto_error error;
  const pb::FileDescriptor* built = pool_.BuildFileCollectingErrors(file, &error);
  if (built == nullptr) throw error.in_file(file.name());
  require_known_types(*built);
  return built;
}

// The pool gives a type that it lacks a stand-in, with which no record would decode rightly.
void proto_files::require_known_types(const pb::FileDescriptor& file) const {
  for (const pb::Descriptor* message : messages_in(file)) {
    for (int at = 0; at < message->field_count(); ++at) {
      const pb::FieldDescriptor& field = *message->field(at);
      const pb::Descriptor* type = field.message_type();
      const pb::EnumDescriptor* choices = field.enum_type();
      if ((type == nullptr || pool_.FindMessageTypeByName(type->full_name()) == type) &&
          (choices == nullptr || pool_.FindEnumTypeByName(choices->full_name()) == choices)) {
        continue;
      }
      throw std::invalid_argument(fmt::format(
          "the type of {:.100} is not defined{}", field.full_name(),
          missing_.empty() ? "" : ", and these imports were not found: " + some_of(missing_)));
    }
  }
}

const pb::Descriptor* proto_files::find_message(const std::string& name) const {
  if (const pb::Descriptor* exact = pool_.FindMessageTypeByName(name)) return exact;
  const auto has_ending = [&](const pb::Descriptor* each) {
    return each->full_name().ends_with('.' + name);
  };
  return std::ranges::count_if(messages_, has_ending) == 1
             ? *std::ranges::find_if(messages_, has_ending)
             : nullptr;
}

}  // namespace keyway

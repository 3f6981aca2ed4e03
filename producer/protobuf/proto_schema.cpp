#include "protobuf/proto_schema.hpp"

#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/stubs/logging.h>

#include <algorithm>
#include <unordered_map>

#include "protobuf/message_choice.hpp"
#include "protobuf/proto_probe.hpp"

namespace keyway {
namespace {

class proto_reader final : public record_reader {
 public:
  proto_reader(const proto_files& files, const message_choice& choice, field_log& log)
      : files_(&files), choice_(&choice), log_(&log) {
    std::vector<std::string> paths;
    for (const pb::Descriptor* message : files.messages()) {
      if (choice.usual() == nullptr ? message->containing_type() == nullptr
                                    : message == choice.usual())
        std::ranges::move(field_paths_of(*message), std::back_inserter(paths));
    }
    log.note_schema(std::move(paths));
    if (choice.is_named()) static_cast<void>(prepared(*choice.usual()));
    // Until a record names its type, a field of any message may turn out to be the one meant.
    for (std::size_t at = 0; at < log.conditions().size() && !choice.is_named(); ++at) {
      for (const pb::Descriptor* message : files.messages()) {
        const field_finding finding = compile_condition(*message, log, at).finding;
        if (finding == field_finding::present) {
          log.defer(at);
        } else {
          log.note(at, finding);
        }
      }
    }
  }

  const char* check(const envelope& record) override { return open(record); }

  const char* test(const envelope& record, bool& all_hold) override {
    all_hold = false;
    if (const char* cause = open(record)) return cause;
    const std::uint64_t needed = type_->needed_sightings;
    if (!type_->tests_all && (wire_.sightings() & needed) != needed) return nullptr;
    if (const char* cause = parse()) return cause;
    all_hold = true;
    for (const std::unique_ptr<proto_probe>& probe : type_->probes) {
      if (all_hold || type_->tests_all)
        all_hold = probe && probe->matches(*type_->message, printer_) && all_hold;
    }
    return nullptr;
  }

  const char* append_json(std::string& json, const envelope& record) override {
    const char* cause = open(record);
    if (cause == nullptr) cause = parse();
    if (cause == nullptr) printer_.append_message(json, *type_->message);
    return cause;
  }

 private:
  struct prepared_type {
    const pb::Descriptor* descriptor = nullptr;
    const wire_check::layout* layout = nullptr;
    std::unique_ptr<pb::Message> message;
    std::vector<std::unique_ptr<proto_probe>> probes;
    std::uint64_t needed_sightings = 0;
    // Only a test finds out whether a field exists inside JSON, so none may then be skipped.
    bool tests_all = false;
  };

  prepared_type& prepared(const pb::Descriptor& descriptor) {
    prepared_type& type = types_[&descriptor];
    if (type.descriptor != nullptr) return type;
    type.descriptor = &descriptor;
    type.layout = &wire_.layout_of(descriptor);
    log_->note_schema(field_paths_of(descriptor));
    for (std::size_t at = 0; at < log_->conditions().size(); ++at) {
      proto_condition condition = compile_condition(descriptor, *log_, at);
      log_->note(at, condition.finding);
      const std::uint64_t bit = std::uint64_t{1} << (at % 64);
      for (auto& [field, value] : condition.needs) {
        value.bit = bit;
        wire_.watch(*field, std::move(value));
      }
      if (!condition.must_parse) type.needed_sightings |= bit;
      type.tests_all = type.tests_all || condition.has_embedded;
      type.probes.push_back(std::move(condition.probe));
    }
    return type;
  }

  const char* open(const envelope& record) {
    const pb::Descriptor* descriptor = nullptr;
    if (const char* cause = choice_->choose(record, descriptor, bytes_)) return cause;
    if (type_ == nullptr || type_->descriptor != descriptor) type_ = &prepared(*descriptor);
    wire_.start_record();
    return wire_.walk(*type_->layout, bytes_);
  }

  const char* parse() {
    // A message keeps the memory of its last record, which is worth keeping only if it is small.
    constexpr std::size_t most_reused = 4096;
    if (!type_->message || std::exchange(last_size_, bytes_.size()) > most_reused)
      type_->message.reset(factory_.GetPrototype(type_->descriptor)->New());
    const bool is_parsed =
        type_->message->ParsePartialFromArray(bytes_.data(), static_cast<int>(bytes_.size()));
    return is_parsed ? nullptr : "it is not valid Protobuf";
  }

  std::unique_ptr<pb::Message> unpacked(const std::string& name, const std::string& bytes) {
    const pb::Descriptor* type = files_->main().pool()->FindMessageTypeByName(name);
    if (type == nullptr || wire_.walk(wire_.layout_of(*type), bytes) != nullptr) return nullptr;
    std::unique_ptr<pb::Message> message(factory_.GetPrototype(type)->New());
    return message->ParsePartialFromString(bytes) ? std::move(message) : nullptr;
  }

  const proto_files* files_;
  const message_choice* choice_;
  field_log* log_;
  pb::DynamicMessageFactory factory_;
  wire_check wire_;
  proto_printer printer_{std::bind_front(&proto_reader::unpacked, this)};
  std::unordered_map<const pb::Descriptor*, prepared_type> types_;
  prepared_type* type_ = nullptr;  // This and the bytes are those of the last record.
  std::string_view bytes_;
  std::size_t last_size_ = 0;
};

class proto_schema final : public record_schema {
 public:
  proto_schema(const pb::FileDescriptorProto& main, const proto_files::finder& find,
               const std::string& message)
      : files_(main, find), choice_(files_, message) {}

  [[nodiscard]] std::unique_ptr<record_reader> reader(field_log& log) const override {
    return std::make_unique<proto_reader>(files_, choice_, log);
  }

  // Every prefix starts with a byte below 8, which would be a tag for the field 0.
  [[nodiscard]] bool rules_out_prefixes() const noexcept override { return true; }

 private:
  proto_files files_;
  message_choice choice_;
};

// keyway reports each failure itself, and the library's log would show a record's bytes.
void silence_library() {
  static const bool is_silent = (pb::SetLogHandler(nullptr), true);
  static_cast<void>(is_silent);
}

}  // namespace

std::shared_ptr<const record_schema> proto_schema_from_text(const std::string& text,
                                                            const proto_imports& imports,
                                                            const std::string& message) {
  silence_library();
  const auto find = [&](const std::string& name) {
    const std::optional<std::string> imported = imports(name);
    return imported ? std::optional(parse_proto(name, *imported)) : std::nullopt;
  };
  return std::make_shared<proto_schema>(parse_proto("", text), find, message);
}

std::shared_ptr<const record_schema> proto_schema_from_set(const std::string& bytes,
                                                           const std::string& message) {
  silence_library();
  pb::FileDescriptorSet set;
  if (!set.ParseFromString(bytes) || set.file().empty() || !set.file(0).name().ends_with(".proto"))
    return nullptr;
  const auto defines_message = [&](const pb::FileDescriptorProto& file) {
    return std::ranges::any_of(file.message_type(), [&](const pb::DescriptorProto& each) {
      return message == each.name() || message == file.package() + '.' + each.name();
    });
  };
  const auto named = std::find_if(set.file().rbegin(), set.file().rend(), defines_message);
  const auto find = [&](const std::string& name) {
    const auto file = std::find_if(set.file().begin(), set.file().end(),
                                   [&](const auto& each) { return each.name() == name; });
    return file == set.file().end() ? std::nullopt : std::optional(*file);
  };
  return std::make_shared<proto_schema>(named == set.file().rend() ? *set.file().rbegin() : *named,
                                        find, message);
}

}  // namespace keyway

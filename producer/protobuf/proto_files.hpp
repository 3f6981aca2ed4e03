// Builds the descriptors of a .proto file and of the files that it imports.
#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace keyway {

namespace pb = google::protobuf;

// Throws std::invalid_argument with the line and the cause.
[[nodiscard]] pb::FileDescriptorProto parse_proto(const std::string& name, const std::string& text);

class proto_files {
 public:
  using finder = std::function<std::optional<pb::FileDescriptorProto>(const std::string& name)>;

  // An import that `find` lacks may be left out if only options use it. Throws
  // std::invalid_argument with the cause.
  proto_files(const pb::FileDescriptorProto& main, const finder& find);

  [[nodiscard]] const pb::FileDescriptor& main() const noexcept { return *main_; }

  // Takes a full name, or the last parts of one if a single message of the main file has them.
  // Returns null if there is no such message.
  [[nodiscard]] const pb::Descriptor* find_message(const std::string& name) const;

  // Returns the main file's messages at every level, sorted by their full names.
  [[nodiscard]] const std::vector<const pb::Descriptor*>& messages() const noexcept {
    return messages_;
  }

 private:
  const pb::FileDescriptor* add(const pb::FileDescriptorProto& file, const finder& find);
  void require_known_types(const pb::FileDescriptor& file) const;

  pb::DescriptorPool pool_;
  std::set<std::string> visited_;
  std::vector<std::string> missing_;
  const pb::FileDescriptor* main_ = nullptr;
  std::vector<const pb::Descriptor*> messages_;
};

}  // namespace keyway

// Works out which of a schema's messages a record holds.
#pragma once

#include <string_view>

#include "decode/envelope.hpp"
#include "protobuf/proto_files.hpp"

namespace keyway {

// Threads: any, concurrently.
class message_choice {
 public:
  // `name` is the user's choice, or empty. `files` must outlive it. Throws std::invalid_argument
  // if there is no such message.
  message_choice(const proto_files& files, const std::string& name);

  // Returns the type of a record that does not name its own, or null if that is not clear.
  [[nodiscard]] const pb::Descriptor* usual() const noexcept { return usual_; }
  [[nodiscard]] bool is_named() const noexcept { return is_named_; }

  // Sets the record's type and its bytes after any message indexes. Returns why it failed, or null.
  [[nodiscard]] const char* choose(const envelope& record, const pb::Descriptor*& type,
                                   std::string_view& bytes) const;

 private:
  const proto_files* files_;
  const pb::Descriptor* usual_ = nullptr;
  bool is_named_;
};

}  // namespace keyway

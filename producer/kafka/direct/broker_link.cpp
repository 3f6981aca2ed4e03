#include "kafka/direct/broker_link.hpp"

#include <array>

namespace keyway {

broker_link::broker_link(const broker_address& address, const link_settings& settings,
                         const std::atomic<bool>& stop)
    : settings_(&settings), stream_(address, settings.tls, stop) {
  if (settings.login) authenticate(*settings.login);
}

cursor broker_link::ask(api kind, const request_body& body,
                        std::span<const std::string_view> rest) {
  request_body request;
  request.put(kind.key).put(kind.version).put(++requests_).put_string(settings_->client_id);
  std::size_t length = request.put_raw(body.bytes()).bytes().size();
  for (const std::string_view part : rest) length += part.size();
  stream_.send(
      request_body().put(static_cast<std::int32_t>(length)).put_raw(request.bytes()).bytes());
  for (const std::string_view part : rest) stream_.send(part);

  std::array<char, 8> head{};
  stream_.receive(head);
  cursor fields({head.data(), head.size()});
  const auto size = fields.big_endian<std::uint32_t>();
  if (fields.big_endian<std::int32_t>() != requests_ || size < sizeof(requests_))
    fail("its response is not in Kafka's protocol: check security.protocol");
  if (size > settings_->largest_response)
    fail("its response is too large: raise receive.message.max.bytes");
  const std::size_t left = size - sizeof(requests_);
  if (left > response_.size()) response_ = std::vector<char>(left + (left / 16));
  stream_.receive({response_.data(), left});
  return cursor({response_.data(), left});
}

bool broker_link::supports(api kind) {
  if (versions_.empty()) {
    cursor answer = ask(versions_api, {});
    answer.skip(2);  // an error leaves the list empty
    take_array(answer, [&] {
      auto& [lowest, highest] = versions_[answer.big_endian<std::int16_t>()];
      lowest = answer.big_endian<std::int16_t>();
      highest = answer.big_endian<std::int16_t>();
    });
  }
  const auto range = versions_.find(kind.key);
  return range != versions_.end() && range->second.first <= kind.version &&
         kind.version <= range->second.second;
}

void broker_link::authenticate(const sasl_login& login) {
  if (ask(sasl_handshake_api, request_body().put_string(login.mechanism))
          .big_endian<std::int16_t>() != 0) {
    fail("it does not accept " + login.mechanism + ": check sasl.mechanism");
  }
  log_in(login, [&](const std::string& message) {
    cursor answer = ask(sasl_authenticate_api, request_body().put_bytes(message));
    if (answer.big_endian<std::int16_t>() != 0)
      fail("it refused the login: check sasl.username and sasl.password");
    take_string(answer);  // the error's text
    return std::string(take_sized<std::int32_t>(answer));
  });
}

}  // namespace keyway

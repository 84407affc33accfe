// 64-bit FNV-1a, for digests and for seeding named random streams.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace unfog {

class Hash {
 public:
  // Hashes the bytes of a contiguous range of numbers or characters.
  template <class Range>
  Hash& add(const Range& values) {
    for (const std::byte byte : std::as_bytes(std::span(values.data(), values.size()))) {
      value_ = (value_ ^ static_cast<std::uint64_t>(byte)) * 0x100000001b3;
    }
    return *this;
  }

  [[nodiscard]] std::uint64_t get_value() const { return value_; }

 private:
  std::uint64_t value_ = 0xcbf29ce484222325;
};

}  // namespace unfog

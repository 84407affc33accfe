#include "math/serializer.h"

#include <cstdint>

#include "math/hash.h"

namespace unfog {
namespace {

std::string compute_checksum(std::string_view bytes) {
  const std::uint64_t checksum = Hash().add(bytes).get_value();
  return {reinterpret_cast<const char*>(&checksum), sizeof checksum};
}

}  // namespace

std::optional<Serializer> Serializer::open_reader(std::string_view checksummed_bytes) {
  if (checksummed_bytes.size() < sizeof(std::uint64_t)) return {};
  Serializer serializer;
  serializer.remaining_input_ =
      checksummed_bytes.substr(0, checksummed_bytes.size() - sizeof(std::uint64_t));
  if (!checksummed_bytes.ends_with(compute_checksum(*serializer.remaining_input_))) return {};
  return serializer;
}

std::string Serializer::finish_writing() && {
  return std::move(output_ += compute_checksum(output_));
}

void Serializer::serialize_bytes(void* address, std::size_t size) {
  if (remaining_input_) {
    remaining_input_->remove_prefix(remaining_input_->copy(static_cast<char*>(address), size));
  } else {
    output_.append(static_cast<const char*>(address), size);
  }
}

void Serializer::serialize(std::string& text) {
  std::size_t size = text.size();
  serialize(size);
  text.resize(size);
  serialize_bytes(text.data(), size);
}

void Serializer::serialize(Batch& batch) {
  int rows = batch.rows();
  int columns = batch.columns();
  (*this)(rows, columns);
  batch.reshape(rows, columns);
  serialize_bytes(batch.get_packets().data(), batch.get_packets().size_bytes());
}

}  // namespace unfog

// Binary serialization of a learner's state or of a view. Only the same build can read the bytes.
//
// A class lists its fields once, in `serialize(Serializer&)`, for both writing and reading. A plain
// struct may have a free function `serialize_fields(Serializer&, Item&)` instead.
#pragma once

#include <Eigen/Core>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "math/batch.h"

namespace unfog {

class Serializer {
 public:
  // Creates a writer.
  Serializer() = default;

  // Creates a reader for the output of finish_writing. Returns nullopt if the checksum does not
  // match.
  static std::optional<Serializer> open_reader(std::string_view checksummed_bytes);

  [[nodiscard]] std::string finish_writing() &&;

  template <class... Items>
  void operator()(Items&... items) {
    (serialize(items), ...);
  }

  void serialize_bytes(void* address, std::size_t size);

 private:
  void serialize(Batch& batch);
  void serialize(std::string& text);

  template <class Item>
  void serialize(std::vector<Item>& items) {
    std::size_t size = items.size();
    serialize(size);
    items.resize(size);
    if constexpr (std::is_trivially_copyable_v<Item>) {
      serialize_bytes(items.data(), size * sizeof(Item));
    } else {
      for (Item& item : items) serialize(item);
    }
  }

  template <class Scalar, int Columns>
  void serialize(Eigen::Matrix<Scalar, Eigen::Dynamic, Columns>& matrix) {
    Eigen::Index rows = matrix.rows();
    Eigen::Index columns = matrix.cols();
    (*this)(rows, columns);
    matrix.resize(rows, columns);
    serialize_bytes(matrix.data(), matrix.size() * sizeof(Scalar));
  }

  template <class Item>
  void serialize(Item& item) {
    if constexpr (std::is_trivially_copyable_v<Item>) {
      serialize_bytes(&item, sizeof item);
    } else if constexpr (requires { item.serialize(*this); }) {
      item.serialize(*this);
    } else if constexpr (requires { item.begin(); }) {
      for (auto& element : item) serialize(element);
    } else {
      serialize_fields(*this, item);
    }
  }

  std::string output_;
  std::optional<std::string_view> remaining_input_;
};

}  // namespace unfog

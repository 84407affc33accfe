#include "engine/transfer_buffers.h"

#include <cstdint>
#include <nlohmann/json.hpp>
#include <utility>

#include "view/view_serialization.h"

namespace unfog {
namespace {

constexpr std::size_t kMaxColumnCount = 500;
constexpr std::uint64_t kMaxCellCount = 40'000'000;

std::uintptr_t get_address(const void* data) { return reinterpret_cast<std::uintptr_t>(data); }

}  // namespace

Json TransferBuffers::allocate_table(const Json& request) {
  const Json& columns = request.at("columns");
  const auto row_count = request.at("rows").get<std::uint32_t>();
  if (columns.size() > kMaxColumnCount ||
      std::uint64_t{row_count} * columns.size() > kMaxCellCount) {
    throw InputError(ErrorCode::kLimitExceeded,
                     "The table has " + std::to_string(columns.size()) + " columns and " +
                         std::to_string(row_count) +
                         " rows, which exceeds the limit of 500 columns or 40,000,000 cells.");
  }
  table_ = std::make_shared<Table>();
  for (const Json& column : columns) {
    table_->names.push_back(column.at("name").get<std::string>());
    table_->is_text.push_back(column.at("text").get<bool>());
  }
  table_->values.resize(row_count, std::ssize(columns));
  return get_address(table_->values.data());
}

Json TransferBuffers::allocate_chunk(const std::string& name, std::size_t size) {
  std::string& bytes = chunks_[name];
  bytes.resize(size);
  return get_address(bytes.data());
}

CheckpointChunks TransferBuffers::take_chunks() { return std::exchange(chunks_, {}); }

Json TransferBuffers::publish_arrays(std::vector<DatasetArray> arrays) {
  arrays_ = std::move(arrays);
  Json descriptions = Json::array();
  for (const DatasetArray& array : arrays_) {
    const bool is_double = array.double_values.size() > 0;
    descriptions.push_back({{"name", array.name},
                            {"names", array.row_names},
                            {"whole", array.is_integer},
                            {"labels", array.category_names},
                            {"precise", is_double},
                            {"size", array.values.size() + array.double_values.size()},
                            {"address", is_double ? get_address(array.double_values.data())
                                                  : get_address(array.values.data())}});
  }
  return descriptions;
}

Json TransferBuffers::publish_chunks(CheckpointChunks chunks) {
  chunks_ = std::move(chunks);
  Json descriptions = Json::array();
  for (const auto& [name, bytes] : chunks_)
    descriptions.push_back(
        {{"name", name}, {"size", bytes.size()}, {"address", get_address(bytes.data())}});
  return descriptions;
}

// The description includes the fields that the host itself reads.
Json TransferBuffers::publish_view(View view) {
  Json description{{"status", view.status},
                   {"note", view.note},
                   {"progress", view.progress},
                   {"can_answer", view.can_answer},
                   {"question", view.question.empty() ? Json() : Json(view.question[0].id)},
                   {"occupied", !view.tools.empty()}};
  serialized_view_ = serialize_view(std::move(view));
  description["size"] = serialized_view_.size();
  description["address"] = get_address(serialized_view_.data());
  return description;
}

void TransferBuffers::clear_lab_data() {
  arrays_.clear();
  chunks_.clear();
}

}  // namespace unfog

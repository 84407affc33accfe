// Bulk data bypasses JSON: a reply gives its address, and the host reads or writes the module's
// memory directly.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/json.h"
#include "core/user_data.h"
#include "labs/common/capabilities.h"
#include "view/view.h"

namespace unfog {

class TransferBuffers {
 public:
  // Input. Each allocate_ function returns the address that the host writes to, and the matching
  // take_ function moves the data out. Throws InputError if the table exceeds its limits.
  Json allocate_table(const Json& request);
  std::shared_ptr<Table> take_table() { return std::move(table_); }
  Json allocate_chunk(const std::string& name, std::size_t size);
  CheckpointChunks take_chunks();

  // Output. Each stores its argument and returns a description, whose addresses are valid until the
  // next call of the same function or of clear_lab_data.
  Json publish_arrays(std::vector<DatasetArray> arrays);
  Json publish_chunks(CheckpointChunks chunks);
  Json publish_view(View view);

  // Frees the arrays and the chunks.
  void clear_lab_data();

 private:
  std::shared_ptr<Table> table_;
  std::vector<DatasetArray> arrays_;
  CheckpointChunks chunks_;
  std::string serialized_view_;
};

}  // namespace unfog

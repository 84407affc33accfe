#include "engine/operation.h"

#include <array>

#include "core/error.h"

namespace unfog {
namespace {

struct OperationName {
  Operation operation;
  std::string_view name;
};

constexpr auto kOperationNames = std::to_array<OperationName>({
    {Operation::kListLabs, "list"},
    {Operation::kAllocateTable, "stage"},
    {Operation::kSetPolicies, "policies"},
    {Operation::kOpenLab, "open"},
    {Operation::kStep, "step"},
    {Operation::kSubmitAnswer, "answer"},
    {Operation::kUndo, "undo"},
    {Operation::kHandleCommand, "nudge"},
    {Operation::kClaimJob, "claim"},
    {Operation::kSubmitJobResult, "deliver"},
    {Operation::kSaveCheckpoint, "checkpoint"},
    {Operation::kAllocateCheckpointChunk, "part"},
    {Operation::kRestoreCheckpoint, "resume"},
    {Operation::kExportReward, "export"},
    {Operation::kExportData, "data"},
    {Operation::kGetPublication, "publication"},
    {Operation::kGetView, "view"},
    {Operation::kGetSerializedView, "packed_view"},
    {Operation::kGetSnapshot, "snapshot"},
    {Operation::kGetResult, "result"},
});

}  // namespace

Operation parse_operation(std::string_view name) {
  for (const OperationName& entry : kOperationNames) {
    if (entry.name == name) return entry.operation;
  }
  throw InputError(
      ErrorCode::kUnknownName,
      "Unknown operation " + quote_text(name) + "; expected one of " +
          join_names(kOperationNames, [](const OperationName& entry) { return entry.name; }) + ".");
}

}  // namespace unfog

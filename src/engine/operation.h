// The operations that a request can name in its field "op".
#pragma once

#include <cstdint>
#include <string_view>

namespace unfog {

enum class Operation : std::uint8_t {
  kListLabs,
  kAllocateTable,
  kSetPolicies,
  kOpenLab,
  kStep,
  kSubmitAnswer,
  kUndo,
  kHandleCommand,
  kClaimJob,
  kSubmitJobResult,
  kSaveCheckpoint,
  kAllocateCheckpointChunk,
  kRestoreCheckpoint,
  kExportReward,
  kExportData,
  kGetPublication,
  kGetView,
  kGetSerializedView,
  kGetSnapshot,
  kGetResult,
};

// Throws InputError for an unknown `name`.
Operation parse_operation(std::string_view name);

}  // namespace unfog

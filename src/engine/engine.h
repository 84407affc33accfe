// The interface that hosts call, with JSON requests and replies. web/engine/types.ts declares their
// schemas.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "engine/operation.h"
#include "engine/transfer_buffers.h"
#include "labs/common/lab.h"

namespace unfog {

// Holds one experiment at a time.
class Engine {
 public:
  // The reply is one of:
  //   {"value": ...}                  success;
  //   {"error": "...", "code": "..."} invalid input, with an entry of kErrorCodeNames;
  //   {"needs": "mujoco"}             the host may load MuJoCo and retry;
  //   {"fault": "..."}                memory ran out, and the experiment was closed.
  // "error" and "needs" change no state.
  std::string handle_request(std::string_view request_text);

 private:
  Json run_operation(Operation operation, const Json& request);
  Json open_lab(const Json& request);
  Json step_lab();
  void undo_answer();

  // Throws InputError if no experiment is open, as do the next two.
  Lab& get_lab();

  // Returns null if the lab does not implement `Capability`.
  template <class Capability>
  Capability* find_capability();

  // Throws "The lab NAME `reason`." if the lab does not implement `Capability`.
  template <class Capability>
  Capability& require_capability(const char* reason);

  std::unique_ptr<Lab> lab_;
  LabContext context_;
  TransferBuffers buffers_;
};

}  // namespace unfog

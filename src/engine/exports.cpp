// The exports of the engine's Wasm module.
#include <emscripten.h>

#include <string>

#include "engine/engine.h"

// The reply stays valid until the next call.
extern "C" EMSCRIPTEN_KEEPALIVE const char* unfog_call(const char* request) {
  static unfog::Engine engine;
  static std::string reply;
  reply = engine.handle_request(request);
  return reply.c_str();
}

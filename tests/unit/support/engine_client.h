// Sends requests to the engine as the page and the command line do.
#pragma once

#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "engine/engine.h"
#include "support/test_support.h"

namespace unfog {

class EngineClient {
 public:
  Json send_request(const std::string& operation, Json request = Json::object()) {
    if (operation == "open") {
      const bool is_interactive = request.value("watched", false);
      request.erase("watched");
      request = {{"source", request},
                 {"watched", is_interactive},
                 {"participant", create_participant_id()}};
    }
    request["op"] = operation;
    const Json reply = Json::parse(engine_.handle_request(request.dump()));
    if (reply.contains("error")) {
      const auto code_index =
          std::ranges::find(kErrorCodeNames, reply.at("code").get<std::string>()) -
          kErrorCodeNames.begin();
      throw InputError(static_cast<ErrorCode>(code_index), reply["error"].get<std::string>());
    }
    return reply["value"];
  }

  Json run_until_idle() {
    while (send_request("step")["busy"].get<bool>()) {
    }
    return send_request("result");
  }

  Json run_experiment(const Json& request) {
    send_request("open", request);
    return run_until_idle();
  }

  // Uses model=simulator, which skips model training.
  Json run_teach_with_simulator(Json settings, bool is_interactive = false) {
    settings["model"] = "simulator";
    return run_experiment({{"settings", settings}, {"watched", is_interactive}});
  }

  Json get_question() { return send_request("view")["question"][0]; }

  Json answer_question(const std::string& choice) {
    send_request("answer", {{"question", get_question()["id"]}, {"choice", choice}});
    return run_until_idle();
  }

 private:
  static std::string create_participant_id() {
    static std::uint64_t count = 0;
    return "p" + format_hexadecimal(++count).substr(4);
  }

  Engine engine_;
};

}  // namespace unfog

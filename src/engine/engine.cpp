#include "engine/engine.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/error.h"
#include "engine/link.h"
#include "engine/record_file.h"
#include "engine/record_source.h"
#include "engine/registry.h"
#include "engine/replies.h"
#include "engine/user_data_parser.h"
#include "view/view_serialization.h"

namespace unfog {
namespace {

constexpr const char* kOutOfMemoryMessage = "There is not enough memory for this experiment.";

Json make_error_reply(ErrorCode code, const std::string& message) {
  return {{"error", message}, {"code", kErrorCodeNames.at(std::to_underlying(code))}};
}

Json list_labs(const Json& request) {
  Json labs = Json::array();
  if (request.contains("lab")) {
    labs.push_back(describe_lab(find_lab(request["lab"].get<std::string>())));
  } else {
    for (const LabDescriptor& lab : get_labs()) labs.push_back(describe_lab(lab));
  }
  return labs;
}

// A source that names a lab opens its latest version, so a job of an earlier one carries a link.
Json claim_job(JobSource& source, const Record& record) {
  Json job = source.claim_job();
  if (job.is_null() || record.format_version == find_lab(record.lab).format_version) return job;
  job.erase("lab");
  job["link"] = encode_link(record);
  return job;
}

void submit_answer(AnswerHandler& handler, const Json& request) {
  const double milliseconds = std::clamp(request.value("milliseconds", 0.0), 0.0, 1e9);
  handler.submit_answer(request.at("question").get<int>(), parse_choice(request.at("choice")),
                        static_cast<int>(milliseconds));
}

}  // namespace

Lab& Engine::get_lab() {
  if (!lab_) throw InputError(ErrorCode::kInvalidState, "No experiment is open.");
  return *lab_;
}

template <class Capability>
Capability* Engine::find_capability() {
  return dynamic_cast<Capability*>(&get_lab());
}

template <class Capability>
Capability& Engine::require_capability(const char* reason) {
  if (auto* const capability = find_capability<Capability>()) return *capability;
  throw InputError(ErrorCode::kInvalidState,
                   "The lab " + lab_->get_record().lab + " " + reason + ".");
}

std::string Engine::handle_request(std::string_view request_text) {
  Json reply;
  bool may_have_modified_lab = false;
  try {
    const Json request = parse_json(request_text, "The request", ErrorCode::kInvalidRequest);
    const Operation operation = parse_operation(request.at("op").get<std::string>());
    may_have_modified_lab =
        operation != Operation::kOpenLab && operation != Operation::kAllocateTable;
    reply["value"] = run_operation(operation, request);
  } catch (const std::bad_alloc&) {
    if (may_have_modified_lab) {
      lab_.reset();
      reply = {{"fault", kOutOfMemoryMessage}};
    } else {
      reply = make_error_reply(ErrorCode::kLimitExceeded, kOutOfMemoryMessage);
    }
  } catch (const InputError& error) {
    reply = make_error_reply(error.get_code(), error.what());
  } catch (const MujocoNotLoadedError&) {
    reply = {{"needs", "mujoco"}};
  } catch (const Json::exception& error) {
    reply = make_error_reply(ErrorCode::kInvalidRequest,
                             std::string("The request is malformed: ") + error.what());
  }
  return reply.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json Engine::run_operation(Operation operation, const Json& request) {
  switch (operation) {
    case Operation::kListLabs:
      return list_labs(request);
    case Operation::kAllocateTable:
      return buffers_.allocate_table(request);
    case Operation::kSetPolicies:
      context_.policies = std::make_shared<Json>(request.at("policies"));
      return {};
    case Operation::kOpenLab:
      return open_lab(request);
    case Operation::kStep:
      return step_lab();
    case Operation::kSubmitAnswer:
      submit_answer(require_capability<AnswerHandler>("asks no questions"), request);
      return {};
    case Operation::kUndo:
      undo_answer();
      return {};
    case Operation::kHandleCommand:
      require_capability<CommandHandler>("has no controls")
          .handle_command(request.at("name").get<std::string>(),
                          request.at("value").get<std::string>());
      return {};
    // Hosts offer jobs and checkpoints to every lab, so a lab without them is not an error.
    case Operation::kClaimJob:
      if (auto* const lab = find_capability<JobSource>())
        return claim_job(*lab, get_lab().get_record());
      return {};
    case Operation::kSubmitJobResult:
      if (auto* const lab = find_capability<JobSource>())
        lab->submit_job_result(request.at("result"));
      return {};
    case Operation::kSaveCheckpoint: {
      auto* const lab = find_capability<Checkpointable>();
      return buffers_.publish_chunks(lab != nullptr ? lab->save_checkpoint() : CheckpointChunks());
    }
    case Operation::kAllocateCheckpointChunk:
      return buffers_.allocate_chunk(request.at("name").get<std::string>(),
                                     request.at("size").get<std::size_t>());
    case Operation::kRestoreCheckpoint: {
      auto* const lab = find_capability<Checkpointable>();
      const CheckpointChunks chunks = buffers_.take_chunks();
      return lab != nullptr && lab->restore_checkpoint(chunks);
    }
    case Operation::kExportReward:
      return require_capability<RewardExporter>("learns no reward to export").export_reward();
    case Operation::kExportData:
      return buffers_.publish_arrays(require_capability<DataExporter>("collects no data to export")
                                         .export_data(request.value("part", "")));
    case Operation::kGetPublication:
      return build_publication(require_capability<StudyPublisher>("publishes no study"),
                               get_lab().get_record().lab);
    case Operation::kGetView:
      return view_to_json(get_lab().build_view());
    case Operation::kGetSerializedView:
      return buffers_.publish_view(get_lab().build_view());
    case Operation::kGetSnapshot:
      return build_snapshot(get_lab().get_record());
    case Operation::kGetResult:
      return build_result(get_lab());
  }
  std::unreachable();
}

Json Engine::open_lab(const Json& request) {
  const std::shared_ptr<Table> table = buffers_.take_table();
  const Json& source = request.at("source");
  auto [record, dropped_event_count] =
      load_record(source, request.value("reset_dependents", false));
  // User data persists for the next experiment. Submissions persist only in interactive mode, where
  // the page imports them incrementally.
  LabContext context = context_;
  context.is_interactive = request.value("watched", false);
  context.participant = request.value("participant", "");
  context.previous_lab = source.value("reuse", false) ? lab_.get() : nullptr;
  context.job = source.contains("job") ? std::make_shared<Json>(source["job"]) : nullptr;
  context.has_new_clips = source.contains("clips");
  if (context.has_new_clips)
    context.clips = read_clips(source["clips"], table ? std::move(*table) : Table());
  if (source.value("table", false)) context.table = table;
  if (const auto submissions = read_submissions(source); submissions || !context.is_interactive)
    context.submissions = submissions;
  const LabDescriptor& descriptor = find_lab(record.lab);
  lab_ = descriptor.create(std::move(record), context);
  context_ = std::move(context);
  buffers_.clear_lab_data();
  return {{"dropped", dropped_event_count},
          {"resumable", find_capability<Checkpointable>() != nullptr}};
}

Json Engine::step_lab() {
  Lab& lab = get_lab();
  const float display_seconds = lab.step();
  return {{"pause", display_seconds},
          {"busy", lab.is_busy()},
          {"events", lab.get_record().get_event_count()}};
}

void Engine::undo_answer() {
  const Settings previous_settings = get_lab().get_record().settings;
  require_capability<AnswerHandler>("has no answers to undo").undo();
  if (lab_->get_record().settings == previous_settings) return;
  context_.previous_lab = lab_.get();
  lab_ = find_lab(lab_->get_record().lab).create(lab_->get_record(), context_);
}

}  // namespace unfog

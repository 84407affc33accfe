// The optional interfaces of a lab. A call that does not apply throws InputError and changes no
// state.
#pragma once

#include <Eigen/Core>
#include <map>
#include <string>
#include <vector>

#include "core/json.h"
#include "core/record.h"

namespace unfog {

class AnswerHandler {
 public:
  virtual ~AnswerHandler() = default;

  virtual void submit_answer(int question, Choice choice, int milliseconds) = 0;

  // If it changes the record's settings, the caller must create the lab again from the record.
  virtual void undo() = 0;
};

// See labs/common/command.h.
class CommandHandler {
 public:
  virtual ~CommandHandler() = default;

  virtual void handle_command(const std::string& name, const std::string& value) = 0;
};

// Hands out jobs that another engine can run. The lab runs any job whose result is not submitted.
class JobSource {
 public:
  virtual ~JobSource() = default;

  // Returns a job request, or null if there is none.
  virtual Json claim_job() = 0;
  virtual void submit_job_result(const Json& result) = 0;
};

// A checkpoint, as named byte chunks. It is valid only for the same build and settings.
using CheckpointChunks = std::map<std::string, std::string>;

class Checkpointable {
 public:
  virtual ~Checkpointable() = default;

  // Returns the chunks modified since the last call. An empty chunk is to be deleted.
  virtual CheckpointChunks save_checkpoint() = 0;

  // Takes all chunks. If one is missing or corrupt, it returns false and the run restarts.
  virtual bool restore_checkpoint(const CheckpointChunks& chunks) = 0;
};

class RewardExporter {
 public:
  virtual ~RewardExporter() = default;

  // The learned reward as Python code, with test states and their expected rewards. The walker lab
  // exports its policies.
  [[nodiscard]] virtual Json export_reward() const = 0;
};

// One array of an exported dataset, with one row per name and one column per sample.
struct DatasetArray {
  std::string name;
  std::vector<std::string> row_names;
  Eigen::MatrixXf values;
  bool is_integer = false;
  std::vector<std::string> category_names;  // if not empty, `values` are indices into it
  Eigen::MatrixXd double_values;            // if not empty, replaces `values`
};

class DataExporter {
 public:
  virtual ~DataExporter() = default;

  // The collected data, for a file such as "steps.csv".
  [[nodiscard]] virtual std::vector<DatasetArray> export_data(
      const std::string& dataset_name) const = 0;
};

class StudyPublisher {
 public:
  virtual ~StudyPublisher() = default;

  // What a packed study publishes; see labs/study/publication.h.
  [[nodiscard]] virtual Json get_publication() const = 0;
};

}  // namespace unfog

#include "core/json.h"

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace unfog {
namespace {

constexpr std::size_t kMaxDepth = 16;
constexpr int kMaxValueCount = 2'500'000;
constexpr int kMaxKeyCount = 256;  // per object, since key lookup is linear

// A SAX handler that builds no values, and throws InputError at the first syntax error or exceeded
// limit.
class JsonLimitValidator final : public Json::json_sax_t {
 public:
  JsonLimitValidator(std::string_view subject, std::size_t length, ErrorCode syntax_error_code)
      : subject_(subject), length_(length), syntax_error_code_(syntax_error_code) {}

  bool null() override { return count_value(); }
  bool boolean(bool /*value*/) override { return count_value(); }
  bool number_integer(number_integer_t /*value*/) override { return count_value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return count_value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return count_value();
  }
  bool string(string_t& /*value*/) override { return count_value(); }
  bool binary(binary_t& /*value*/) override { return count_value(); }
  bool start_object(std::size_t size) override { return start_array(size); }
  bool end_object() override { return end_array(); }

  bool key(string_t& /*name*/) override {
    if (++key_counts_.back() > kMaxKeyCount)
      throw_error(ErrorCode::kLimitExceeded, "has an object with more than 256 keys");
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    if (key_counts_.size() == kMaxDepth)
      throw_error(ErrorCode::kLimitExceeded, "is nested more than 16 deep");
    key_counts_.push_back(0);
    return count_value();
  }
  bool end_array() override {
    key_counts_.pop_back();
    return true;
  }
  bool parse_error(std::size_t offset, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    throw_error(syntax_error_code_, offset > length_
                                        ? "is empty or cut short"
                                        : "is not valid JSON at byte " + std::to_string(offset));
  }

 private:
  bool count_value() {
    if (++value_count_ > kMaxValueCount)
      throw_error(ErrorCode::kLimitExceeded, "holds more than 2,500,000 values");
    return true;
  }
  [[noreturn]] void throw_error(ErrorCode code, const std::string& reason) const {
    throw InputError(code, subject_ + " " + reason + ".");
  }

  std::string subject_;
  std::size_t length_;
  ErrorCode syntax_error_code_;
  std::vector<int> key_counts_;  // of each open container
  int value_count_ = 0;
};

}  // namespace

bool is_utf8(const std::string& text) {
  const auto dump_with = [&](auto error_handler) {
    return Json(text).dump(-1, ' ', false, error_handler);
  };
  return dump_with(Json::error_handler_t::ignore) == dump_with(Json::error_handler_t::replace);
}

Json parse_json(std::string_view text, std::string_view subject, ErrorCode syntax_error_code) {
  JsonLimitValidator validator(subject, text.size(), syntax_error_code);
  Json::sax_parse(text, &validator);
  return Json::parse(text);
}

}  // namespace unfog

// The Console of the real process: its standard streams, its progress line and its signals.
#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "cli/command.hpp"

namespace gmpsim::cli {

// There is one in a process, because signals are the process's.
class Terminal final : public Console {
 public:
  explicit Terminal(bool json);
  ~Terminal() override;

  [[nodiscard]] bool json() const override { return json_; }
  void print(std::string_view text) override;
  void printJson(const nlohmann::ordered_json& document) override;
  void note(std::string_view line) override;
  void warn(const std::vector<std::string>& warnings) override;
  Progress* progress(std::string_view doing) override;
  void stopIfCancelled() override;

  // Sends what is printed to standard error from now on.
  void yieldStandardOutput();
  // Tells of a failure on standard error, and under --json in a document, unless one has been begun.
  void reportFailure(const std::string& message);

 private:
  void showProgress(const std::string& doing);
  void hideProgress();

  bool json_;
  int out_;
  bool printed_ = false;
  std::set<std::string> warned_;
  std::thread painter_;
  std::mutex mutex_;
  std::condition_variable hidden_;
  bool hide_ = false;  // under mutex_
};

}  // namespace gmpsim::cli

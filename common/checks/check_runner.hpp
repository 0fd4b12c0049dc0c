// Runs the checks side by side, so that one which fails inside takes no other with it.
#pragma once

#include <exception>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "checks/check.hpp"

namespace stridelab::checks {

class CheckRunner {
 public:
  CheckRunner(const Program& program, std::span<const ListedCheck> listed);

  // Calls step(check) for each check that has not failed. One that throws has, and is dropped.
  template <class Step>
  void for_each(Step&& step) {
    for_each_entry([&](Entry& entry) { step(*entry.check); });
  }

  // The same for those that read requests.
  template <class Step>
  void for_each_reader(Step&& step) {
    for_each_entry([&](Entry& entry) {
      if (entry.reader != nullptr) step(*entry.reader);
    });
  }

  // A sentence for each check that failed.
  [[nodiscard]] const std::vector<std::string>& failures() const { return failures_; }
  static std::string describe_failure(const std::string& part, const std::exception& error);

 private:
  struct Entry {
    std::string subject;
    std::unique_ptr<Check> check;
    RequestCheck* reader = dynamic_cast<RequestCheck*>(check.get());
  };

  template <class Step>
  void for_each_entry(Step&& step) {
    for (Entry& entry : entries_) {
      if (!entry.check) continue;
      try {
        step(entry);
      } catch (const std::exception& error) {
        entry.check.reset();
        failures_.push_back(describe_failure("The check for " + entry.subject, error));
      }
    }
  }

  std::vector<Entry> entries_;
  std::vector<std::string> failures_;
};

}  // namespace stridelab::checks

// Runs a lesson ahead of time, in every way that the window can ask for.
#pragma once

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "viewer/model/run_source.hpp"

namespace stridelab::web {

// Square, wide, tall and ragged, around the lesson's own sizes; for a lesson without rows and columns, smaller, larger
// and ragged. None repeats another, or the lesson as it is written.
std::vector<viewer::SizeChoice> other_sizes(const course::Lesson& lesson);

// A run as a page holds it.
struct PackedRun {
  std::string name;    // after its content, so that a browser's cache never holds a stale one
  std::string base64;  // of its saved file
};
PackedRun pack(const model::Run& run);

class RecordedLesson {
 public:
  using Store = std::function<void(const PackedRun&)>;

  RecordedLesson(const course::Lesson& lesson, runner::RunOptions options, bool optimized, Store store)
      : lesson_(lesson), options_(std::move(options)), optimized_(optimized), store_(std::move(store)) {}

  // A run that has been made already.
  void add_run(const course::VariantRequest& request, const model::Run& run);
  // Every step, variant and comparison. These throw course::Error if the lesson does not build.
  void add_sizes(const viewer::SizeChoice& sizes);
  // Whether the lesson's first correct variant works at these sizes.
  bool works_at(const course::Values& sizes);

  // Adds `sizes` and `runs` to the lesson's entry in course_json().
  void describe(nlohmann::json& entry) const;

 private:
  struct Stored {
    std::string name;
    bool succeeded = false;
  };

  const Stored& record(const course::VariantRequest& request);
  void record_variants(const course::Values& sizes);

  const course::Lesson& lesson_;
  runner::RunOptions options_;
  bool optimized_;
  Store store_;
  std::vector<viewer::SizeChoice> sizes_;
  std::map<course::VariantKey, Stored> runs_;
};

}  // namespace stridelab::web

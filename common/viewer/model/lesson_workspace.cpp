#include "viewer/model/lesson_workspace.hpp"

#include <utility>

#include <fmt/format.h>

namespace stridelab::viewer {

LessonWorkspace::LessonWorkspace(LessonSubject subject, std::optional<size_t> step, bool compare)
    : catalogue_(std::move(subject.catalogue)),
      source_(std::make_shared<LocalRuns>(subject.run_options)),
      timed_(subject.run_options.time_kernels) {
  if (!subject.lesson && catalogue_.lessons.empty()) throw course::Error("the course has no lessons");
  enter(subject.lesson ? std::move(*subject.lesson) : catalogue_.lessons.front());
  request_ = std::move(subject.request);
  chosen_ = request_.values;
  const course::Values wanted = values();
  if (step && *step >= lesson_.steps.size()) {
    throw OptionError(fmt::format("--step {}: {} has {} steps", *step + 1, lesson_.name, lesson_.steps.size()));
  }
  compare_ = compare;
  if (compare && mistake() == nullptr)
    throw OptionError(fmt::format("--compare: {} has no mistake to compare", lesson_.name));

  const bool asks_for_nothing = request_.variant.empty() && !subject.run && !compare;
  if (!lesson_.steps.empty() && (step || asks_for_nothing)) {
    go_to_step(step.value_or(0), step ? chosen_ : course::Values());
    if (compare) set_comparing(true);
    return;
  }
  find_step_about_variant();
  if (subject.run && !compare) {
    arrive({std::make_shared<replay::Recording>(std::move(subject.run))}, wanted, Arrival::overview);
  } else {
    load(Arrival::overview);
  }
}

LessonWorkspace::LessonWorkspace(const course::Scene& scene)
    : lesson_(scene.lesson),
      source_(std::make_shared<LocalRuns>(runner::RunOptions{.backend = trace::Backend::cpu})),
      request_{scene.run.variant, scene.step.sizes},
      compare_(scene.fix != nullptr) {
  std::vector<SharedRecording> recordings{record(*scene.run.run, {})};
  if (scene.fix != nullptr && comparing()) recordings.push_back(record(*scene.fix->run, {}));
  arrive(std::move(recordings), scene.run.values, Arrival::overview);
  stage_.show_step(scene.step, scene.focus);
}

LessonWorkspace::LessonWorkspace(course::Catalogue catalogue, std::shared_ptr<RunSource> source, Guesses& guesses)
    : catalogue_(std::move(catalogue)), source_(std::move(source)), guesses_(&guesses) {
  enter(catalogue_.lessons.at(0));
}

void LessonWorkspace::find_step_about_variant() {
  const auto about_it = std::ranges::find_if(lesson_.steps, [this](const course::Step& candidate) {
    return !candidate.prediction && &lesson_.variant(candidate.variant) == (comparing() ? mistake() : &variant());
  });
  if (about_it != lesson_.steps.end()) step_ = about_it - lesson_.steps.begin();
}

void LessonWorkspace::enter(course::Lesson lesson) {
  lesson_ = std::move(lesson);
  sources_.watch({lesson_.source()});
  texts_.watch({lesson_.manifest(), lesson_.text()});
  costs_values_.reset();
  expansions_.clear();
}

void LessonWorkspace::switch_to(const course::Lesson& lesson) {
  enter(lesson);
  stage_.clear();
  request_ = {.optimized = request_.optimized};
  chosen_.clear();
  shapes_.clear();
  last_mistake_.clear();
  build_failure_.reset();
  compare_ = false;
  step_ = 0;
}

void LessonWorkspace::open(const course::Lesson& lesson) {
  switch_to(lesson);
  if (lesson_.steps.empty()) return load(Arrival::overview);
  go_to_step(0);
}

const course::Lesson* LessonWorkspace::neighbour(int direction) const {
  const auto& lessons = catalogue_.lessons;
  const size_t index = std::ranges::find(lessons, lesson_.folder, &course::Lesson::folder) - lessons.begin();
  return index < lessons.size() && index + direction < lessons.size() ? &lessons[index + direction] : nullptr;
}

const course::Variant* LessonWorkspace::mistake() const {
  if (variant().mistake || !variant().fix.empty()) return &variant();
  const course::Variant* found = nullptr;
  for (const course::Variant& other : lesson_.variants) {
    if (other.fix == variant().name && (found == nullptr || other.name == last_mistake_)) found = &other;
  }
  return found;
}

const course::Variant* LessonWorkspace::fix() const {
  return mistake() != nullptr ? &lesson_.variant(mistake()->fix) : nullptr;
}

void LessonWorkspace::choose_variant(const std::string& name) {
  if (mistake() != nullptr) last_mistake_ = mistake()->name;
  request_.variant = name;
  request_.values = chosen_;
  load(Arrival::overview);
}

void LessonWorkspace::set_comparing(bool compare) {
  compare_ = compare;
  if (background_.busy()) return load(arrival_);
  const bool adds_the_mistake = compare && mistake() != &variant();
  load(adds_the_mistake ? Arrival::overview : Arrival::same_place);
}

course::Values LessonWorkspace::values() const {
  const course::Variant& sized = comparing() ? *mistake() : variant();
  return timed_ ? lesson_.timing_values(sized, request_.values) : lesson_.values(sized, request_.values);
}

void LessonWorkspace::set_value(const std::string& name, int64_t value) {
  const auto parameter = std::ranges::find(lesson_.parameters, name, &course::Parameter::name);
  request_.values[name] = chosen_[name] = std::clamp(value, parameter->min, parameter->max);
  rerun();
}

void LessonWorkspace::choose_sizes(const course::Values& sizes) {
  request_.values = chosen_ = sizes;
  if (step() != nullptr && on_step_variant()) request_.values.insert(step()->sizes.begin(), step()->sizes.end());
  rerun();
}

void LessonWorkspace::rerun() {
  if (background_.busy() || stage_.empty()) return load(arrival_);
  const bool untouched = stage_.cursor().revision() == step_revision_;
  load(untouched ? Arrival::step : stage_.cursor().finding() ? Arrival::overview : Arrival::same_place);
}

const course::Step* LessonWorkspace::step() const {
  return step_ < lesson_.steps.size() ? &lesson_.steps[step_] : nullptr;
}

bool LessonWorkspace::on_step_variant() const {
  const course::Variant* wanted = &lesson_.variant(step()->variant);
  return wanted == &variant() || (comparing() && (wanted == mistake() || wanted == fix()));
}

void LessonWorkspace::go_to_step(size_t index, const course::Values& sizes) {
  const auto on_screen = [this] { return std::tuple(variant().name, values(), comparing()); };
  const auto before = on_screen();
  step_ = index;
  const bool optimized = request_.optimized;
  request_ = course::request_for(*step(), chosen_, sizes);
  request_.optimized = optimized;
  compare_ = step()->view == course::View::compare;
  if (before != on_screen() || stage_.empty() || background_.busy() || !stage_.recording().run().results.complete) {
    return load(Arrival::step);
  }
  show_step();
}

void LessonWorkspace::turn_page(int direction) {
  if (direction > 0 && stage_.hides_answer() && !background_.busy()) return stage_.reveal();
  if (step_ + direction < lesson_.steps.size()) return go_to_step(step_ + direction);
  const course::Lesson* other = neighbour(direction);
  if (other == nullptr) return;
  open(*other);
  if (direction < 0 && !lesson_.steps.empty()) go_to_step(lesson_.steps.size() - 1);
}

const std::string& LessonWorkspace::expanded(const std::string& text) const {
  const auto [entry, is_new] = expansions_.try_emplace(text);
  if (is_new) {
    entry->second = stage_.empty()
                        ? course::expand_text(text, values(), nullptr)
                        : course::expand_text(text, shown_values_, &stage_.sides()[0].cursor.recording().run());
  }
  return entry->second;
}

std::vector<RunOrder> LessonWorkspace::orders() const {
  if (!comparing()) return {{.request = request_, .timed = timed_}};
  return {{.request = {mistake()->name, values(), request_.optimized}, .timed = timed_},
          {.request = {fix()->name, values(), request_.optimized}, .timed = timed_}};
}

void LessonWorkspace::load(Arrival arrival) {
  arrival_ = arrival;
  destination_.clear();
  source_->ask(background_, lesson_, orders(), [this, arrival, shapes = shapes_](std::vector<course::VariantRun> runs) {
    std::vector<SharedRecording> recordings;
    for (course::VariantRun& made : runs) {
      if (!made.run) return Background::Finish([this, build = made.build] { take_build(build); });
      recordings.push_back(record(std::move(*made.run), shapes));
    }
    return Background::Finish([this, arrival, recordings, build = runs.back().build, sizes = runs.back().values] {
      take_build(build);
      arrive(recordings, sizes, arrival);
    });
  });
}

void LessonWorkspace::arrive(std::vector<SharedRecording> recordings, course::Values values, Arrival arrival) {
  std::vector<Side> sides;
  sides.reserve(recordings.size());
  for (SharedRecording& recording : recordings) sides.push_back({replay::Cursor(std::move(recording))});
  if (sides.size() == 2) {
    sides[0].title = (mistake()->mistake ? "Mistake: " : "") + mistake()->title;
    sides[1].title = (mistake()->mistake ? "Fix: " : "") + fix()->title;
  }
  codes_.clear();
  for (const Side& side : sides) {
    const course::Variant& shown = sides.size() == 1 ? variant() : codes_.empty() ? *mistake() : *fix();
    const std::vector<trace::SourceFile>& sources = side.cursor.recording().trace().sources;
    codes_.push_back(course::variant_code(lesson_, sources.empty() ? "" : sources[0].text, shown.name, values));
  }
  shown_code_ = codes_.size() == 1 ? codes_[0] : course::code_difference(codes_[0], codes_[1]);
  stage_.show(std::move(sides), arrival == Arrival::same_place);
  stage_.emphases.labels = variant().labels;
  stage_.emphases.hides_sectors = lesson_.hides_sectors;
  shown_values_ = std::move(values);
  step_opening_.clear();
  expansions_.clear();
  if (arrival == Arrival::step && step() != nullptr) show_step();
  apply_address(std::exchange(destination_, {}), stage_);
}

void LessonWorkspace::show_step() {
  stage_.show_step(*step(), course::resolve_step(*step(), shown_values_, stage_.sides()[0].cursor.recording().run()));
  step_opening_ = address_of(stage_);
  recall_guess();
  step_revision_ = stage_.cursor().revision();
}

bool LessonWorkspace::check_files() {
  remember_guess();
  const bool text_changed = texts_.changed();
  if (!sources_.changed() && !text_changed) return false;
  attempt([this] {
    course::Lesson edited = course::load_lesson(lesson_.folder);  // the manifest's lines move with the source
    static_cast<void>(edited.values(edited.variant(request_.variant), chosen_));
    static_cast<void>(edited.values(edited.variant(request_.variant), request_.values));
    enter(std::move(edited));
    step_ = std::min(step_, std::max<size_t>(lesson_.steps.size(), 1) - 1);
    rerun();
  });
  return true;
}

std::optional<Costs> LessonWorkspace::costs() {
  if (costs_values_ != request_.values) start_costs(timed_);
  if (costs_) {
    for (Cost& row : costs_->rows) row.on_screen = row.variant == variant().name;
  }
  return costs_;
}

bool LessonWorkspace::can_measure() const {
  return source_->can_time() && !stage_.empty() && stage_.recording().trace().device.backend == trace::Backend::gpu &&
         std::ranges::any_of(lesson_.variants, [](const course::Variant& each) { return !each.timing_sizes.empty(); });
}

void LessonWorkspace::measure_on_gpu() { start_costs(true); }

void LessonWorkspace::start_costs(bool measure) {
  costs_.reset();
  costs_values_ = request_.values;
  const std::vector<RunOrder> wanted = cost_orders(lesson_, request_, measure);
  source_->ask(side_work_, lesson_, wanted,
               [this, lesson = lesson_, wanted](const std::vector<course::VariantRun>& runs) {
                 return [this, found = costs_by_variant(lesson, wanted, runs)] { costs_ = found; };
               });
}

}  // namespace stridelab::viewer

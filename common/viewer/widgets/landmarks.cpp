#include "viewer/widgets/landmarks.hpp"

namespace stridelab::viewer {
namespace {

Landmarks* collected_landmarks = nullptr;

}  // namespace

void collect_landmarks(Landmarks* landmarks) { collected_landmarks = landmarks; }

bool collecting_landmarks() { return collected_landmarks != nullptr; }

void landmark(std::string_view name, const Rect& area) {
  if (collected_landmarks != nullptr) collected_landmarks->emplace(name, area);
}

}  // namespace stridelab::viewer

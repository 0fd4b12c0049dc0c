#pragma once

#include "viewer/model/workspace.hpp"

namespace stridelab::viewer {

// A user's program, rebuilt and rerun on every save.
class ProgramWorkspace : public Workspace {
 public:
  explicit ProgramWorkspace(ProgramSubject subject);

  [[nodiscard]] std::string title() const override;
  void rerun() override;

 private:
  ProgramSubject subject_;
};

}  // namespace stridelab::viewer

// Stream capture, which keeps calls in place of doing them, and the graphs that it makes.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include "runtime/core/face.hpp"
#include "runtime/core/ordering/streams.hpp"

namespace stridelab::runtime {

class Operation;

// One captured call.
struct Node {
  enum class Kind : uint8_t { work, record, wait };
  using Work = std::function<trace::Status(Operation&, Handle stream)>;

  Kind kind = Kind::work;
  std::string function;
  std::vector<trace::SourceLocation> lines;
  uint64_t stream = 0;  // its id during the capture
  Handle event = 0;
  Work work;
};

struct Graph {
  uint64_t origin = 0;  // the id of the stream on which the capture began
  std::vector<Node> nodes;

  [[nodiscard]] size_t work_count() const;
};

// A graph that can be launched. Its branches run on streams of its own.
struct GraphRun {
  std::shared_ptr<const Graph> graph;
  std::map<uint64_t, Handle> streams;
  std::map<Handle, Handle> events;
  Handle finished = 0;  // an event: one launch waits for the one before
};

class Graphs {
 public:
  using Status = trace::Status;
  enum class State : uint8_t { none, active, invalidated };

  // All that take a call expect it to have its stream. `is_relaxed` lets the program allocate and free meanwhile.
  Status begin_capture(Operation& call, bool is_relaxed);
  Status end_capture(Operation& call, Handle& graph);
  [[nodiscard]] State state_of(const Stream& stream) const;
  [[nodiscard]] bool is_capturing() const { return !captures_.empty(); }

  // These give the call's result if it is not to be done now.
  std::optional<Status> capture(Operation& call, Node::Work work);
  std::optional<Status> capture_record(Operation& call, Handle event);
  std::optional<Status> capture_wait(Operation& call, Handle event);

  // These fail, and spoil the capture, if there is one that does not allow the call.
  Status refuse_waiting_for_all(Operation& call);
  Status refuse_waiting_for_stream(Operation& call);
  Status refuse_waiting_for_event(Operation& call, Handle event);
  Status refuse_unless_relaxed(Operation& call);
  // For a call that has failed by its own fault.
  void spoil(const Stream& stream);

  Handle add(std::shared_ptr<const Graph> graph);
  Handle add(GraphRun run);

  std::map<Handle, std::shared_ptr<const Graph>> graphs;
  std::map<Handle, std::shared_ptr<GraphRun>> runs;

 private:
  using Clock = std::map<uint64_t, size_t>;  // by stream, the number of nodes that it had made at the latest

  struct Capture {
    Graph graph;
    bool is_relaxed = false, is_spoilt = false, has_blocking_stream = false;
    std::map<uint64_t, Clock> streams;  // what each has come after
    std::map<Handle, Clock> events;
  };

  Capture* capture_of(const Stream& stream);
  std::optional<Status> add_node(Operation& call, Node node);
  Status spoil_all(Operation& call, Status status, std::string reason,
                   const std::function<bool(const Capture&)>& which);

  std::map<uint64_t, Capture> captures_;  // by origin
  Handle last_handle_ = 0x100;
};

// Does each call of the graph as an operation of its own, at the line where it was captured. Without the lock.
trace::Status launch_graph(const Dialect& dialect, Caller& caller, std::string_view function, GraphRun& run,
                           Handle stream);

}  // namespace stridelab::runtime

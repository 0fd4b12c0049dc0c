// Launching a graph.
#include "runtime/core/graphs/graphs.hpp"
#include "runtime/core/ordering/waiting.hpp"

namespace stridelab::runtime {
namespace {

// The code that launches the graph, with the lines of a captured call in front of its own.
class CapturedCaller : public Caller {
 public:
  CapturedCaller(Caller& launcher, const Node& node) : launcher_(launcher), node_(node) {}

  std::vector<trace::SourceLocation> lines() override {
    std::vector<trace::SourceLocation> all = node_.lines;
    if (const auto own = launcher_.lines(); !own.empty()) all.push_back(own.front());
    return all;
  }
  void name_allocation(Block& block, uint64_t slot) override { launcher_.name_allocation(block, slot); }
  std::string name_of_variable(uint64_t slot) override { return launcher_.name_of_variable(slot); }
  void improve_names() override { launcher_.improve_names(); }
  Block* buffer_at(host::AddressRange used) override { return launcher_.buffer_at(used); }
  Block* buffer_for_copy(host::AddressRange used, bool is_destination) override {
    return launcher_.buffer_for_copy(used, is_destination);
  }
  void crash_at(uint64_t address) override { launcher_.crash_at(address); }

 private:
  Caller& launcher_;
  const Node& node_;
};

Status run_node(Operation& call, const Node& node, GraphRun& run, Handle launch_stream) {
  Streams& streams = call.context.streams;
  Handle stream = launch_stream;
  if (node.stream != run.graph->origin) {
    const auto [branch, is_new] = run.streams.try_emplace(node.stream);
    if (is_new) {
      branch->second = streams.create_stream(false, 0);
      streams.find(branch->second)->name = "branch " + std::to_string(run.streams.size());
    }
    stream = branch->second;
  }
  if (node.kind == Node::Kind::work) return node.work(call, stream);
  Handle& event = run.events[node.event];
  if (event == 0) event = streams.create_event(false);
  return node.kind == Node::Kind::record ? record_event(call, event, stream) : make_stream_wait(call, stream, event);
}

}  // namespace

Status launch_graph(const Dialect& dialect, Caller& caller, std::string_view function, GraphRun& run, Handle stream) {
  Status status = perform(dialect, caller, function, Needs::device, [&](Operation& call) {
    if (run.finished == 0) run.finished = call.context.streams.create_event(false);
    if (!call.use_stream(stream)) return Status::invalid_handle;
    const Point before = call.context.streams.find_event(run.finished)->point;
    return before.exists() && before.stream != call.stream().id ? make_stream_wait(call, stream, run.finished)
                                                                : Status::success;
  });
  for (const Node& node : run.graph->nodes) {
    if (failed(status)) return status;
    CapturedCaller captured(caller, node);
    status = perform(dialect, captured, node.function, Needs::device,
                     [&](Operation& call) { return run_node(call, node, run, stream); });
  }
  if (failed(status)) return status;
  return perform(dialect, caller, function, Needs::device,
                 [&](Operation& call) { return record_event(call, run.finished, stream); });
}

}  // namespace stridelab::runtime

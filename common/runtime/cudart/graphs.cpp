// Stream capture, and the graphs that it makes.
#include "runtime/cudart/api.hpp"

using namespace stridelab;
using namespace stridelab::runtime;
using host::address_of;

namespace {

cudaError_t with_graph(const char* function, cudaGraph_t handle,
                       const std::function<Status(Graphs&, const std::shared_ptr<const Graph>&)>& body) {
  return api(function, Needs::device, [&](Operation& call) {
    Graphs& all = call.context.graphs;
    const auto found = all.graphs.find(address_of(handle));
    return found != all.graphs.end()
               ? body(all, found->second)
               : call.fail(Status::invalid_value, "That is no graph. Did cudaStreamEndCapture succeed?");
  });
}

cudaError_t instantiate(const char* function, cudaGraphExec_t* result, cudaGraph_t handle) {
  return with_graph(function, handle, [&](Graphs& all, const auto& graph) {
    return answer(result, reinterpret_cast<cudaGraphExec_t>(all.add(GraphRun{graph})));
  });
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return on_stream(__func__, stream, [&](Operation& call) {
    return call.context.graphs.begin_capture(call, mode == cudaStreamCaptureModeRelaxed);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return on_stream(__func__, stream, [&](Operation& call) {
    Handle made = 0;
    const Status status = call.context.graphs.end_capture(call, made);
    answer(graph, reinterpret_cast<cudaGraph_t>(made));
    return status;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return on_stream(__func__, stream,
                   [&](Operation& call) { return answer(status, call.context.graphs.state_of(call.stream())); });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  return api(__func__, Needs::device, [&](Operation& call) {
    return answer(graph, reinterpret_cast<cudaGraph_t>(call.context.graphs.add(std::make_shared<const Graph>())));
  });
}

// The nodes can be counted, but no call takes one.
cudaError_t cudaGraphGetNodes(cudaGraph_t handle, cudaGraphNode_t* nodes, size_t* count) {
  return with_graph(__func__, handle, [&](Graphs&, const auto& graph) {
    if (nodes != nullptr) refuse("cudaGraphGetNodes with an array for the nodes");
    return answer(count, graph->work_count());
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t graph, unsigned long long /*flags*/) {
  return instantiate(__func__, result, graph);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* result, cudaGraph_t graph, unsigned long long /*flags*/) {
  return instantiate(__func__, result, graph);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t newer, cudaGraphExecUpdateResultInfo* outcome) {
  return with_graph(__func__, newer, [&](Graphs& all, const auto& graph) {
    const auto run = all.runs.find(address_of(handle));
    if (run == all.runs.end()) return Status::invalid_value;
    const auto is_alike = [](const Node& one, const Node& other) {
      return one.kind == other.kind && one.function == other.function;
    };
    if (!std::ranges::equal(graph->nodes, run->second->graph->nodes, is_alike))
      refuse("cudaGraphExecUpdate with a graph of other calls");
    run->second->graph = graph;
    return answer(outcome, cudaGraphExecUpdateResultInfo{cudaGraphExecUpdateSuccess});
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t /*handle*/, cudaStream_t stream) {
  return on_stream(__func__, stream, [](Operation&) { return Status::success; });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream) {
  std::shared_ptr<GraphRun> run;
  const cudaError_t error = on_stream(__func__, stream, [&](Operation& call) {
    const auto found = call.context.graphs.runs.find(address_of(handle));
    if (found == call.context.graphs.runs.end())
      return call.fail(Status::invalid_value, "That graph was never instantiated, or has been destroyed.");
    run = found->second;
    return Status::success;
  });
  if (error != cudaSuccess) return error;
  return as_called(__func__, [&](const Dialect& dialect, Caller& caller, std::string_view function) {
    return launch_graph(dialect, caller, function, *run, handle_of(stream));
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api(__func__, Needs::device, [&](Operation& call) {
    return call.context.graphs.graphs.erase(address_of(graph)) != 0 ? Status::success : Status::invalid_value;
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t run) {
  return api(__func__, Needs::device, [&](Operation& call) {
    return call.context.graphs.runs.erase(address_of(run)) != 0 ? Status::success : Status::invalid_value;
  });
}

#include "flow/questions/formulas.hpp"
#include "wording/describe.hpp"

namespace stridelab::flow {

IndexStory find_index(Inquiry& inquiry, const Access& access) {
  IndexStory story{.access = access};
  const trace::CallIndex call = access.moment.call;
  const Tape tape = inquiry.replay(call, access.thread.block, access.thread.thread, story.gaps);
  if (!tape.code) return story;
  const Step* step = access_exactly_at(tape, access.moment);
  if (!step) {
    if (story.gaps.empty()) story.gaps = {"The thread made no access to an array at that moment."};
    return story;
  }
  ThreadWalk walk(tape, inquiry.replayer.variables(*tape.code));
  walk.advance_to(step);
  const Operation& operation = tape.operation(*step);
  const RecordedEvent& event = tape.events[step->detail];
  const uint64_t address = event.address(walk.lane());
  story.kind = event->kind;
  if (const model::ArrayShape* array = inquiry.array_at(call, event->space, address)) {
    story.cell = inquiry.cell_in(*array, address, event->block);
    if (!event->faulted)
      story.value = wording::format_value(array->element, event.batch->value(*event.event, walk.lane()));
  }
  story.line = tape.code->line(operation);
  FormulaWriter writer(inquiry, call, walk);
  story.pointer = writer.add_subscripts(operation, walk.value_in(operation.in[0]));
  story.formulas = writer.finish();
  return story;
}

}  // namespace stridelab::flow

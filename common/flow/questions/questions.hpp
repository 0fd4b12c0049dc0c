// Each is in the file of its name; Explainer says what they mean.
#pragma once

#include "flow/engine/thread_walk.hpp"
#include "flow/questions/inquiry.hpp"

namespace stridelab::flow {

ThreadState find_variables(Inquiry& inquiry, model::ThreadRef thread, trace::Moment moment);
// Where the walk stands.
ThreadState variables_of(const Inquiry& inquiry, trace::CallIndex call, const ThreadWalk& walk);

IndexStory find_index(Inquiry& inquiry, const Access& access);
Origin find_origin(Inquiry& inquiry, const Cell& cell, trace::Moment moment);
Reach find_reach(Inquiry& inquiry, const Cell& cell, trace::CallIndex from);
BlockLines find_lines(Inquiry& inquiry, trace::CallIndex launch, uint32_t block);
Absence find_absence(Inquiry& inquiry, const Cell& cell, trace::CallIndex launch, Missing missing);

// For each thread of the block, the last line of the kernel that it ran before its end. Empty if that is not known.
std::vector<trace::SourceLocation> find_last_lines(Inquiry& inquiry, trace::CallIndex launch, uint32_t block);

// Whether the kernel declares more than one extern __shared__ array, and which of them an access's address was made
// from. The name is empty if that is not known.
bool has_several_dynamic_arrays(Inquiry& inquiry, trace::CallIndex launch);
std::string find_dynamic_array(Inquiry& inquiry, const Access& access);

// The watched thread's last recorded access up to the moment, or else its first. Null if it made none.
const Step* access_at(const Tape& tape, trace::Moment moment);
// The same, but null unless it was made at just that moment.
const Step* access_exactly_at(const Tape& tape, trace::Moment moment);

// A value as that variable reads it.
Variable read_variable(const Inquiry& inquiry, trace::CallIndex call, const Name& name, uint64_t bits);

}  // namespace stridelab::flow

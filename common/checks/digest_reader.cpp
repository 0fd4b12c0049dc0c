#include "checks/digest_reader.hpp"

#include "model/live/counters.hpp"
#include "model/validation.hpp"
#include "trace/stream.hpp"

namespace stridelab::checks {

void DigestReader::validate_blocks(const trace::Digest& digest) const {
  const trace::CallIndex call = digest.head.call;
  uint32_t latest_block = 0;
  for (const trace::EventBatch& batch : digest.blocks) {
    validate(batch, program_.launch(call), program_.kernel(call));
    trace::require(batch.call == call && !batch.events.empty() && batch.events.front().block >= latest_block,
                   "a digest's blocks are out of order");
    latest_block = batch.events.back().block;
  }
}

trace::Digest::Answer DigestReader::take(const trace::Digest& digest, const ProfilePointer& profile,
                                         std::span<Counters> by_site) {
  validate_blocks(digest);
  Slot& slot = slots_[digest.head.slot];
  const bool is_repeat = digest.head.is_repeat != 0;
  trace::require(!is_repeat || (slot.profile &&
                                program_.launch(slot.profile->call).kernel == program_.launch(profile->call).kernel),
                 "a digest repeats a launch that is not known");
  digest::Summary fresh = is_repeat ? digest::Summary() : digest::summary_from(digest.summary);
  const digest::Summary& summary = is_repeat ? slot.summary : fresh;
  const std::optional<DigestedLaunch> launch = DigestedLaunch::resolve(program_, profile, summary, digest.blocks);
  bool is_accepted = launch && (!is_repeat || launch->array_by_use == slot.array_by_use);
  checks_.for_each_reader([&](const RequestCheck& check) { is_accepted = is_accepted && check.accepts(*launch); });
  using Answer = trace::Digest::Answer;
  if (!is_accepted) return Answer::refused;
  Answer answer = Answer::accepted;
  checks_.for_each_reader([&](const RequestCheck& check) {
    if (!check.accepts_repeats(*launch)) answer = Answer::accepted_this_time;
  });

  is_repeat ? profiler_.repeat(*slot.profile) : make_profile(*launch, summary);
  count(*launch, summary, by_site);
  checks_.for_each_reader([&](RequestCheck& check) { check.on_digest(*launch); });
  if (!is_repeat) slot = {std::move(fresh), launch->array_by_use, profile};
  return answer;
}

void DigestReader::make_profile(const DigestedLaunch& launch, const digest::Summary& summary) {
  launch.read_blocks([&](const Requests& requests) { profiler_.add(requests); }, false);
  for (size_t i = 0; i < summary.uses.size(); ++i) {
    trace::require(profiler_.complete(summary.uses[i].site, launch.array_by_use[i], summary.uses[i].tally),
                   "a digest shows no block of one of its accesses");
  }
}

void DigestReader::count(const DigestedLaunch& launch, const digest::Summary& summary, std::span<Counters> by_site) {
  const std::vector<trace::Site>& sites = program_.kernel(launch.profile->call).sites;
  for (const digest::SiteUse& use : summary.uses) {
    if (!sites[use.site].is_emulated) count_requests(use.kind, use.space, use.tally, by_site[use.site]);
  }
  for (const auto& [id, bytes] : launch.arrays) {
    program_.arrays[id].stored.add(bytes->written);
    program_.arrays[id].stored.add(bytes->atomic);
  }
}

}  // namespace stridelab::checks

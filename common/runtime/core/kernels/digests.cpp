#include "runtime/core/kernels/digests.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/environment.hpp"
#include "runtime/core/process/parcel_sender.hpp"
#include "runtime/core/process/process.hpp"
#include "runtime/core/process/settings.hpp"
#include "trace/detail_shares.hpp"
#include "trace/environment.hpp"

namespace stridelab::runtime {
namespace {

[[noreturn]] void stop_for_closed_file() {
  stop_run({trace::Stop::Cause::unsupported, "the program has closed a file that Stridelab needs"});
}

// Null without sockets.
std::function<uint64_t(const trace::EventSpan&)> make_parcel_sender() {
  const std::string numbers = base::environment_variable(trace::environment::parcels);
  std::vector<int> descriptors;
  for (const std::string_view number : base::split(numbers, ','))
    descriptors.push_back(base::parse_number<int>(number).value_or(-1));
  if (descriptors.empty()) return nullptr;
  return [sender = std::make_shared<ParcelSender>(descriptors)](const trace::EventSpan& contents) {
    if (const std::optional<uint64_t> parcel = sender->send(contents)) return *parcel;
    stop_for_closed_file();
  };
}

digest::Digester* make_digester() {
  namespace names = trace::environment;
  const int answers = open(base::environment_variable(names::answers).c_str(), O_RDONLY | O_CLOEXEC);
  if (answers < 0) return nullptr;
  digest::Settings settings{.tries_all = base::environment_variable(names::digest_all) == "1"};
  read_setting(names::max_detail_bytes, settings.max_detail_bytes);
  read_setting(names::plain_launch, settings.plain_launch);
  const auto ask = [answers](trace::Digest&& digest) {
    send(std::move(digest));
    trace::Digest::Answer answer{};
    if (TEMP_FAILURE_RETRY(read(answers, &answer, 1)) == 1) return answer;
    stop_for_closed_file();
  };
  const auto hold = [shares = trace::DetailShares(settings.max_detail_bytes)](std::vector<trace::EventBatch> batches) {
    outbox()->hold(std::move(batches), shares.last_launches_bytes);
  };
  return new digest::Digester(settings, {send, make_parcel_sender(), ask, hold});
}

}  // namespace

digest::Digester* digester() {
  if (!is_recording()) return nullptr;
  static digest::Digester* const made = make_digester();  // a program may call CUDA from its destructors
  return made;
}

}  // namespace stridelab::runtime

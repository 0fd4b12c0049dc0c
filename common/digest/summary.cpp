#include "digest/summary.hpp"

#include <algorithm>
#include <cstring>

namespace stridelab::digest {
namespace {

constexpr std::array byte_sets{&UsedBytes::read, &UsedBytes::read_back, &UsedBytes::written, &UsedBytes::atomic};
constexpr size_t words_of_a_use = sizeof(SiteUse) / sizeof(uint64_t);
static_assert(std::is_trivially_copyable_v<SiteUse> && sizeof(SiteUse) % sizeof(uint64_t) == 0);

}  // namespace

bool can_be_summed_up(const trace::Kernel& kernel) {
  return std::ranges::none_of(kernel.sites, [](const trace::Site& site) {
    return site.is_volatile || site.scope != trace::Scope::device || site.result >= trace::ResultUse::indirect;
  });
}

// Three lists, each after its length, in words of 64 bits.
trace::Bytes to_bytes(const Summary& summary) {
  std::vector<uint64_t> words{summary.uses.size()};
  for (const SiteUse& use : summary.uses) {
    words.resize(words.size() + words_of_a_use);
    std::memcpy(&words[words.size() - words_of_a_use], &use, sizeof use);
  }
  words.push_back(summary.arrays.size());
  for (const ArrayUse& array : summary.arrays) {
    words.push_back(array.address);
    for (const auto set : byte_sets) (array.bytes.*set).append_to(words);
  }
  words.push_back(summary.blocks_of_new_forms.size());
  words.insert(words.end(), summary.blocks_of_new_forms.begin(), summary.blocks_of_new_forms.end());
  const auto bytes = std::as_bytes(std::span(words));
  return {bytes.begin(), bytes.end()};
}

Summary summary_from(const trace::Bytes& bytes) {
  std::vector<uint64_t> storage(bytes.size() / sizeof(uint64_t));
  std::ranges::copy(std::span(bytes).first(std::span(storage).size_bytes()),
                    std::as_writable_bytes(std::span(storage)).begin());
  std::span<const uint64_t> words = storage;
  const auto take = [&](size_t count = 1) { return model::take_words(words, count).data(); };
  Summary summary;
  for (uint64_t left = *take(); left != 0; --left)
    std::memcpy(static_cast<void*>(&summary.uses.emplace_back()), take(words_of_a_use), sizeof(SiteUse));
  for (uint64_t left = *take(); left != 0; --left) {
    ArrayUse& array = summary.arrays.emplace_back(ArrayUse{*take()});
    for (const auto set : byte_sets) array.bytes.*set = model::ByteSet::take_from(words);
  }
  for (uint64_t left = *take(); left != 0; --left) summary.blocks_of_new_forms.push_back(*take());
  return summary;
}

}  // namespace stridelab::digest

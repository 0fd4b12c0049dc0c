// A set of byte offsets within one array.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace stridelab::model {

// A bitmap in chunks. A chunk that is empty, or was filled from start to end, costs no memory. Ranges exclude `end`.
class ByteSet {
 public:
  // Returns whether any of the bytes was new.
  bool add(uint64_t begin, uint64_t end) {
    uint64_t* words = pair_holding(chunks_, begin, end);
    if (words == nullptr) return !is_in_full_chunk(begin, end) && change(begin, end, true);
    const auto [low, high] = masks(begin, end);
    bool is_new = (low & ~std::exchange(words[0], words[0] | low)) != 0;
    // The second word may be in another cache line, which a scattered access should not wait for.
    if (high != 0) is_new |= (high & ~std::exchange(words[1], words[1] | high)) != 0;
    return is_new;
  }
  void remove(uint64_t begin, uint64_t end) {
    if (uint64_t* words = pair_holding(chunks_, begin, end)) {
      const auto [low, high] = masks(begin, end);
      words[0] &= ~low;
      words[1] &= ~high;
    } else {
      change(begin, end, false);
    }
  }
  // Before many scattered bytes are added, so that their cache misses overlap.
  void prefetch(uint64_t offset) const { __builtin_prefetch(pair_holding(chunks_, offset, offset + 1)); }
  void add(const ByteSet& other);
  void add(ByteSet&& other);  // quicker, since it takes over the chunks that this one lacks
  void remove(const ByteSet& other);
  void clear() {
    chunks_.clear();
    word_count_ = 0;
  }

  [[nodiscard]] bool any(uint64_t begin, uint64_t end) const { return has(begin, end, true); }
  [[nodiscard]] bool all(uint64_t begin, uint64_t end) const { return !has(begin, end, false); }
  [[nodiscard]] bool contains(uint64_t offset) const { return any(offset, offset + 1); }
  [[nodiscard]] bool any(const ByteSet& other) const;
  [[nodiscard]] bool all(const ByteSet& other) const;
  // The quickest way to all(), which may say no where that says yes.
  [[nodiscard]] bool is_in_full_chunk(uint64_t begin, uint64_t end) const {
    const uint64_t index = begin / chunk_bits;
    return begin < end && index == (end - 1) / chunk_bits && index < chunks_.size() && chunks_[index].full;
  }
  // The first offset of the range that is in the set (or is not), or else `end`.
  [[nodiscard]] uint64_t find(uint64_t begin, uint64_t end, bool present) const;
  [[nodiscard]] uint64_t count(uint64_t begin, uint64_t end) const;

  // For another process. Reading moves `words` on, and throws trace::FormatError if they are no set.
  void append_to(std::vector<uint64_t>& words) const;
  static ByteSet take_from(std::span<const uint64_t>& words);
  // No offset in the set is this large.
  [[nodiscard]] uint64_t bound() const { return chunks_.size() * chunk_bits; }

  // The memory that it takes.
  [[nodiscard]] uint64_t size_bytes() const { return chunks_.size() * sizeof(Chunk) + word_count_ * sizeof(uint64_t); }

  // Calls visit(begin, end) for each stretch of the range that is in the set (or is not).
  template <class Visit>
  void for_each_stretch(uint64_t begin, uint64_t end, bool present, Visit&& visit) const {
    while ((begin = find(begin, end, present)) != end) {
      const uint64_t stop = find(begin, end, !present);
      visit(begin, stop);
      begin = stop;
    }
  }

 private:
  static constexpr uint64_t word_bits = 64, chunk_bits = 32768, chunk_words = chunk_bits / word_bits;

  struct Chunk {
    std::vector<uint64_t> words;  // those past its end are 0
    bool full = false;            // then it has no words

    [[nodiscard]] bool is_empty() const { return !full && words.empty(); }
    [[nodiscard]] uint64_t word(size_t index) const { return index < words.size() ? words[index] : -uint64_t{full}; }
    void mark_if_full();
  };

  static uint64_t mask(uint64_t begin, uint64_t end) {
    return ~uint64_t{0} >> (word_bits - (end - begin)) << (begin % word_bits);
  }
  // Nearly every range is a warp's request of at most 128 bytes, and most lie within two words.
  static std::pair<uint64_t, uint64_t> masks(uint64_t begin, uint64_t end) {
    const uint64_t boundary = (begin / word_bits + 1) * word_bits;
    return {mask(begin, std::min(end, boundary)), end > boundary ? mask(boundary, end) : 0};
  }
  // Null unless two existing words hold the whole range.
  static auto pair_holding(auto& chunks, uint64_t begin, uint64_t end) -> decltype(chunks[0].words.data()) {
    if (begin >= end || end > (begin / word_bits + 2) * word_bits || begin / chunk_bits >= chunks.size())
      return nullptr;
    auto& words = chunks[begin / chunk_bits].words;
    const uint64_t index = begin % chunk_bits / word_bits;
    // The last word goes the slow way, which notices a chunk that has become full.
    return index + 1 < std::min(words.size(), static_cast<size_t>(chunk_words - 1)) ? &words[index] : nullptr;
  }
  [[nodiscard]] bool has(uint64_t begin, uint64_t end, bool present) const {
    const uint64_t* words = pair_holding(chunks_, begin, end);
    if (words == nullptr) return is_in_full_chunk(begin, end) ? present : find(begin, end, present) != end;
    const auto [low, high] = masks(begin, end);
    const uint64_t flip = present ? 0 : ~uint64_t{0};
    return (((words[0] ^ flip) & low) | ((words[1] ^ flip) & high)) != 0;
  }
  // Whether any byte of `other` is in this set (or is not).
  [[nodiscard]] bool has(const ByteSet& other, bool present) const;
  void change(const ByteSet& other, bool present);
  bool change(uint64_t begin, uint64_t end, bool present);
  static bool change_within(Chunk& chunk, uint64_t begin, uint64_t end, bool present);

  std::vector<Chunk> chunks_;
  uint64_t word_count_ = 0;
};

// The first `count` of them, past which it moves `words`. Throws trace::FormatError if there are fewer.
std::span<const uint64_t> take_words(std::span<const uint64_t>& words, uint64_t count);

}  // namespace stridelab::model

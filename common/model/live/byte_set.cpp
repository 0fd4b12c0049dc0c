#include "model/live/byte_set.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "base/rounding.hpp"
#include "trace/stream.hpp"

namespace stridelab::model {

void ByteSet::Chunk::mark_if_full() {
  if (words.size() == chunk_words && std::ranges::all_of(words, [](uint64_t word) { return ~word == 0; }))
    *this = {.full = true};
}

bool ByteSet::change_within(Chunk& chunk, uint64_t begin, uint64_t end, bool present) {
  if (chunk.words.empty() && chunk.full == present) return false;
  if (end - begin == chunk_bits) {
    const uint64_t wanted = present ? ~uint64_t{0} : 0;
    const bool same = chunk.words.size() == chunk_words &&
                      std::ranges::all_of(chunk.words, [&](uint64_t word) { return word == wanted; });
    chunk = {.full = present};
    return !same;
  }
  if (chunk.full) chunk = {.words = std::vector(chunk_words, ~uint64_t{0})};
  const uint64_t words_needed = base::divide_up(end, word_bits);
  if (chunk.words.size() < words_needed) chunk.words.resize(std::min(std::bit_ceil(words_needed + 1), chunk_words));

  bool changed = false;
  while (begin < end) {
    const uint64_t stop = std::min(end, (begin / word_bits + 1) * word_bits);
    uint64_t& word = chunk.words[begin / word_bits];
    const uint64_t after = present ? word | mask(begin, stop) : word & ~mask(begin, stop);
    changed = changed || after != word;
    word = after;
    begin = stop;
  }
  // A kernel fills an array roughly in order, so a chunk is often complete when its end is.
  if (present && end == chunk_bits) chunk.mark_if_full();
  return changed;
}

bool ByteSet::change(uint64_t begin, uint64_t end, bool present) {
  if (!present) end = std::min<uint64_t>(end, chunks_.size() * chunk_bits);
  if (begin >= end) return false;
  if (chunks_.size() * chunk_bits < end) chunks_.resize(base::divide_up(end, chunk_bits));
  bool changed = false;
  while (begin < end) {
    const uint64_t start = begin / chunk_bits * chunk_bits, stop = std::min(end, start + chunk_bits);
    Chunk& chunk = chunks_[begin / chunk_bits];
    word_count_ -= chunk.words.size();
    changed = change_within(chunk, begin - start, stop - start, present) || changed;
    word_count_ += chunk.words.size();
    begin = stop;
  }
  return changed;
}

void ByteSet::change(const ByteSet& other, bool present) {
  if (present && chunks_.size() < other.chunks_.size()) chunks_.resize(other.chunks_.size());
  for (size_t index = 0; index < std::min(chunks_.size(), other.chunks_.size()); ++index) {
    Chunk& chunk = chunks_[index];
    const Chunk& given = other.chunks_[index];
    if (given.is_empty() || (chunk.words.empty() && chunk.full == present)) continue;
    word_count_ -= chunk.words.size();
    if (given.full) {
      chunk = {.full = present};
      continue;
    }
    chunk.words.resize(chunk.full ? chunk_words : std::max(chunk.words.size(), given.words.size()),
                       chunk.word(chunk_words));
    chunk.full = false;
    if (present) {
      std::ranges::transform(given.words, chunk.words, chunk.words.begin(), std::bit_or{});
    } else {
      for (size_t i = 0; i < given.words.size(); ++i) chunk.words[i] &= ~given.words[i];
    }
    chunk.mark_if_full();
    word_count_ += chunk.words.size();
  }
}

void ByteSet::add(const ByteSet& other) { change(other, true); }

void ByteSet::add(ByteSet&& other) {
  if (chunks_.size() < other.chunks_.size()) chunks_.resize(other.chunks_.size());
  for (size_t index = 0; index < other.chunks_.size(); ++index) {
    if (!chunks_[index].is_empty()) continue;
    std::swap(chunks_[index], other.chunks_[index]);
    word_count_ += chunks_[index].words.size();
  }
  add(std::as_const(other));
  other.clear();
}

void ByteSet::remove(const ByteSet& other) { change(other, false); }

bool ByteSet::has(const ByteSet& other, bool present) const {
  const Chunk nothing;
  for (size_t index = 0; index < other.chunks_.size(); ++index) {
    const Chunk &chunk = index < chunks_.size() ? chunks_[index] : nothing, &asked = other.chunks_[index];
    if (asked.is_empty() || (chunk.words.empty() && chunk.full != present)) continue;
    const uint64_t flip = present ? 0 : ~uint64_t{0};
    const size_t stored_by_both = std::min(asked.words.size(), chunk.words.size());
    uint64_t found = 0;
    for (size_t i = 0; i < stored_by_both; ++i) found |= asked.words[i] & (chunk.words[i] ^ flip);
    const size_t end = asked.full ? chunk_words : asked.words.size();
    for (size_t i = stored_by_both; i < end && found == 0; ++i) found = asked.word(i) & (chunk.word(i) ^ flip);
    if (found != 0) return true;
  }
  return false;
}

bool ByteSet::any(const ByteSet& other) const { return has(other, true); }

bool ByteSet::all(const ByteSet& other) const { return !has(other, false); }

// The number of chunks, and for each the number of its words and those words. A full one has one more than any other.
void ByteSet::append_to(std::vector<uint64_t>& words) const {
  words.push_back(chunks_.size());
  for (const Chunk& chunk : chunks_) {
    words.push_back(chunk.full ? chunk_words + 1 : chunk.words.size());
    words.insert(words.end(), chunk.words.begin(), chunk.words.end());
  }
}

std::span<const uint64_t> take_words(std::span<const uint64_t>& words, uint64_t count) {
  trace::require(count <= words.size(), "a digest is cut short");
  return std::exchange(words, words.subspan(count)).first(count);
}

ByteSet ByteSet::take_from(std::span<const uint64_t>& words) {
  ByteSet set;
  for (uint64_t chunks_left = take_words(words, 1)[0]; chunks_left != 0; --chunks_left) {
    const uint64_t count = take_words(words, 1)[0];
    const std::span own = take_words(words, count > chunk_words ? 0 : count);
    set.chunks_.push_back({{own.begin(), own.end()}, count > chunk_words});
    set.word_count_ += own.size();
  }
  return set;
}

uint64_t ByteSet::find(uint64_t begin, uint64_t end, bool present) const {
  while (begin < end) {
    if (begin / chunk_bits >= chunks_.size()) return present ? end : begin;
    const Chunk& chunk = chunks_[begin / chunk_bits];
    const uint64_t index = begin % chunk_bits / word_bits;
    if (index >= chunk.words.size()) {
      if (chunk.full == present) return begin;
      begin = (begin / chunk_bits + 1) * chunk_bits;
      continue;
    }
    const uint64_t matches = (present ? chunk.words[index] : ~chunk.words[index]) >> (begin % word_bits);
    if (matches != 0) return std::min(end, begin + std::countr_zero(matches));
    begin = (begin / word_bits + 1) * word_bits;
  }
  return end;
}

uint64_t ByteSet::count(uint64_t begin, uint64_t end) const {
  uint64_t total = 0;
  for_each_stretch(begin, end, true, [&](uint64_t from, uint64_t to) { total += to - from; });
  return total;
}

}  // namespace stridelab::model

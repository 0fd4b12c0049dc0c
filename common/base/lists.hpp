// Joins vectors.
#pragma once

#include <vector>

namespace stridelab::base {

template <class Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

// No argument leads to this namespace, so a user needs `using base::operator+;`.
template <class Item>
std::vector<Item> operator+(std::vector<Item> first, const std::vector<Item>& second) {
  base::append(first, second);
  return first;
}

}  // namespace stridelab::base

#include "runner/parcel_receiver.hpp"

#include <gtest/gtest.h>

#include "trace/stream.hpp"

namespace stridelab::runner {
namespace {

using namespace std::chrono_literals;

// More than a socket holds, so that it comes in pieces.
constexpr size_t values_bytes = 3 << 20;

std::string parcel_of(uint64_t number) {
  const trace::Bytes values(values_bytes, static_cast<std::byte>(number));
  std::string bytes;
  trace::write_parcel(number, {.values = values}, [&](std::span<const std::byte> piece) {
    bytes.append(reinterpret_cast<const char*>(piece.data()), piece.size());
  });
  return bytes;
}

TEST(Parcels, AreFoundByNumberWhicheverSocketTheyTook) {
  ParcelReceiver receiver(3);
  receiver.start();
  for (uint64_t number = 9; number != 0; --number)
    ASSERT_TRUE(base::write_all(receiver.sending_descriptors()[number % 3], parcel_of(number)));
  receiver.close();
  for (uint64_t number = 1; number <= 9; ++number) {
    EXPECT_EQ(std::ranges::count(receiver.take(number, 0ms).value().values, static_cast<std::byte>(number)),
              values_bytes);
    EXPECT_FALSE(receiver.take(number, 0ms));
  }
}

TEST(Parcels, ThatAreCutShortOrDamagedAreMissed) {
  ParcelReceiver receiver(2);
  receiver.start();
  const std::vector<int> sockets = receiver.sending_descriptors();
  ASSERT_TRUE(base::write_all(sockets[0], parcel_of(1) + parcel_of(2).substr(0, 1000)));
  ASSERT_TRUE(base::write_all(sockets[1], parcel_of(3)));
  ASSERT_TRUE(base::write_all(sockets[1], "no record"));
  receiver.close();
  EXPECT_TRUE(receiver.take(1, 0ms));
  EXPECT_FALSE(receiver.take(2, 0ms));
  EXPECT_TRUE(receiver.take(3, 0ms));
}

}  // namespace
}  // namespace stridelab::runner

// cuRAND's host calls, declared with plain types. Its device calls are headers, which need nothing from us.
#include <fmt/format.h>
#include <cmath>
#include <numbers>
#include "runtime/callers.hpp"
#include "runtime/core/memory/routine.hpp"
#include "runtime/libraries/numbers.hpp"
#include "runtime/libraries/random_source.hpp"

using namespace stridelab;
using namespace stridelab::runtime;

namespace {

using RandomStatus = int;  // a curandStatus_t

struct Generator {
  RandomSource source;
  bool is_for_host = false;
  uint64_t seed = 0;
  Handle stream = legacy_stream;
};

std::pair<RandomStatus, const char*> random_status(Status status) {
  if (status == Status::success) return {0, "CURAND_STATUS_SUCCESS"};
  if (status == Status::illegal_state) return {101, "CURAND_STATUS_NOT_INITIALIZED"};
  if (status == Status::invalid_length) return {105, "CURAND_STATUS_LENGTH_NOT_MULTIPLE"};
  if (status == Status::not_initialized) return {203, "CURAND_STATUS_INITIALIZATION_FAILED"};
  return {202, "CURAND_STATUS_PREEXISTING_FAILURE"};
}

// Never destroyed, and guarded by the core's lock.
std::map<const void*, std::shared_ptr<Generator>>& generators() {
  static auto* const all = new std::map<const void*, std::shared_ptr<Generator>>;
  return *all;
}

RandomStatus random_api(const char* function, const OperationBody& body) {
  static constexpr Dialect dialect{[](Status status) { return random_status(status).second; }};
  const std::unique_ptr<Caller> caller = make_caller(function);
  return random_status(perform(dialect, *caller, function, Needs::device, body)).first;
}

RandomStatus with_generator(const char* function, const void* handle,
                            const std::function<Status(Operation&, const std::shared_ptr<Generator>&)>& body) {
  return random_api(function, [&](Operation& call) {
    const auto found = generators().find(handle);
    if (found == generators().end())
      return call.fail(Status::illegal_state, "Its generator was never created, or has been destroyed.");
    return body(call, std::shared_ptr(found->second));
  });
}

RandomStatus change_generator(const char* function, const void* handle, const std::function<void(Generator&)>& change) {
  return with_generator(function, handle, [&](Operation&, const auto& generator) {
    change(*generator);
    return Status::success;
  });
}

RandomStatus create_generator(const char* function, void** result, int type, bool is_for_host) {
  constexpr int default_type = 100, xorwow_type = 101, philox_type = 161;
  return random_api(function, [&](Operation& call) {
    if (result == nullptr) return call.fail(Status::not_initialized, "Its first argument is a null pointer.");
    if (type != default_type && type != xorwow_type && type != philox_type)
      refuse("a cuRAND generator other than XORWOW or Philox");
    const RandomSource source(type == philox_type ? RandomSource::Kind::philox : RandomSource::Kind::xorwow);
    const auto generator = std::make_shared<Generator>(source, is_for_host);
    generators()[*result = generator.get()] = generator;
    return Status::success;
  });
}

// `make` fills `group` numbers at a time.
RandomStatus generate(const char* function, const void* handle, void* output, NumberType type, size_t count,
                      size_t group, const std::function<void(RandomSource&, double*)>& make) {
  return with_generator(function, handle, [&](Operation& call, const auto& generator) {
    if (count % group != 0 && generator->source.kind() == RandomSource::Kind::xorwow)
      return call.fail(Status::invalid_length,
                       fmt::format("Normal numbers come in pairs, so their count must be even, and it is {}.", count));
    return Routine::submit(call, generator->stream, [=](Routine& routine) {
      if (generator->is_for_host) routine.make_host_wait();
      std::vector<double> numbers(count + count % group);
      for (size_t i = 0; i < count; i += group) make(generator->source, &numbers[i]);
      numbers.resize(count);
      routine.write(
          {"output", output, declared(type), RoutineOperand::Form::vector, 1, count, 1, generator->is_for_host},
          encode_numbers<double>(type, numbers));
    });
  });
}

template <size_t Count, uint32_t WordsPerNumber = 1>
std::array<uint32_t, Count> draw_words(RandomSource& source) {
  std::array<uint32_t, Count> words{};
  source.draw(words, WordsPerNumber);
  return words;
}

// Both lie in (0, 1].
float unit_float(uint32_t word) { return std::fma(static_cast<float>(word), 0x1p-32F, 0x1p-33F); }
double unit_double(uint32_t low, uint32_t high) {
  return static_cast<double>(low ^ uint64_t{high} << 21) * 0x1p-53 + 0x1p-54;
}

// By the method of Box and Muller.
RandomStatus generate_normal(const char* function, const void* handle, void* output, NumberType type, size_t count,
                             double mean, double deviation, bool is_logarithm) {
  return generate(function, handle, output, type, count, 2, [=](RandomSource& source, double* pair) {
    std::array<double, 2> unit{};
    if (type == NumberType::f32) {
      const auto words = draw_words<2>(source);
      unit = {unit_float(words[0]), unit_float(words[1])};
    } else {
      const auto words = draw_words<4, 2>(source);
      unit = {unit_double(words[0], words[1]), unit_double(words[2], words[3])};
    }
    const double radius = deviation * std::sqrt(-2 * std::log(unit[0])), angle = 2 * std::numbers::pi * unit[1];
    pair[0] = mean + radius * std::sin(angle);
    pair[1] = mean + radius * std::cos(angle);
    for (int i = 0; is_logarithm && i < 2; ++i) pair[i] = std::exp(pair[i]);
  });
}

}  // namespace

extern "C" {

RandomStatus curandCreateGenerator(void** generator, int type) {
  return create_generator(__func__, generator, type, false);
}
RandomStatus curandCreateGeneratorHost(void** generator, int type) {
  return create_generator(__func__, generator, type, true);
}

RandomStatus curandDestroyGenerator(void* handle) {
  return change_generator(__func__, handle, [&](Generator&) { generators().erase(handle); });
}

RandomStatus curandSetStream(void* handle, void* stream) {
  return change_generator(__func__, handle, [&](Generator& generator) {
    generator.stream = stream != nullptr ? host::address_of(stream) : legacy_stream;
  });
}

RandomStatus curandSetPseudoRandomGeneratorSeed(void* handle, uint64_t seed) {
  return change_generator(__func__, handle, [&](Generator& generator) {
    generator.source.restart(generator.seed = seed, generator.source.position());
  });
}

RandomStatus curandSetGeneratorOffset(void* handle, uint64_t offset) {
  return change_generator(__func__, handle,
                          [&](Generator& generator) { generator.source.restart(generator.seed, offset); });
}

RandomStatus curandGenerateSeeds(void* handle) {
  return change_generator(__func__, handle, [](Generator&) {});
}

RandomStatus curandGenerate(void* handle, unsigned* output, size_t count) {
  return generate(__func__, handle, output, NumberType::u32, count, 1,
                  [](RandomSource& source, double* number) { *number = draw_words<1>(source)[0]; });
}

RandomStatus curandGenerateUniform(void* handle, float* output, size_t count) {
  return generate(__func__, handle, output, NumberType::f32, count, 1,
                  [](RandomSource& source, double* number) { *number = unit_float(draw_words<1>(source)[0]); });
}

RandomStatus curandGenerateUniformDouble(void* handle, double* output, size_t count) {
  return generate(__func__, handle, output, NumberType::f64, count, 1, [](RandomSource& source, double* number) {
    const auto words = draw_words<2, 2>(source);
    *number = unit_double(words[0], words[1]);
  });
}

RandomStatus curandGenerateNormal(void* handle, float* output, size_t count, float mean, float deviation) {
  return generate_normal(__func__, handle, output, NumberType::f32, count, mean, deviation, false);
}
RandomStatus curandGenerateNormalDouble(void* handle, double* output, size_t count, double mean, double deviation) {
  return generate_normal(__func__, handle, output, NumberType::f64, count, mean, deviation, false);
}
RandomStatus curandGenerateLogNormal(void* handle, float* output, size_t count, float mean, float deviation) {
  return generate_normal(__func__, handle, output, NumberType::f32, count, mean, deviation, true);
}
RandomStatus curandGenerateLogNormalDouble(void* handle, double* output, size_t count, double mean, double deviation) {
  return generate_normal(__func__, handle, output, NumberType::f64, count, mean, deviation, true);
}

RandomStatus curandGetVersion(int* version) {
  constexpr int of_cuda_13 = 10400;
  return random_api(__func__, [&](Operation&) {
    if (version == nullptr) return Status::invalid_value;
    *version = of_cuda_13;
    return Status::success;
  });
}

}  // extern "C"

// Reads what `stridelab`, or a user, has put in the program's environment. These throw device::Stopped.
#pragma once

#include "base/environment.hpp"
#include "base/text.hpp"
#include "device/device.hpp"

namespace stridelab::runtime {

[[noreturn]] inline void refuse_setting(const char* name, const char* expected) {
  throw device::Stopped(
      {trace::Stop::Cause::unsupported,
       std::string(name) + " is '" + base::environment_variable(name) + "', but must be " + expected});
}

template <class Number>
void read_setting(const char* name, Number& value) {
  const std::string text = base::environment_variable(name);
  if (text.empty()) return;
  const std::optional<Number> number = base::parse_number<Number>(text);
  if (!number) refuse_setting(name, "a number");
  value = *number;
}

}  // namespace stridelab::runtime

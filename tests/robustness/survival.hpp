// What must hold for any program, however odd.
#pragma once

#include "robustness/dice.hpp"
#include "support/seeds.hpp"
#include "support/stridelab.hpp"

namespace stridelab::test {

// Gives `stridelab run` the arguments, and expects it to end by itself, with a report in which no check has failed and
// a saved run that can be played from end to end. Some of the runs are also drawn. Returns the kinds of its findings.
std::vector<std::string> expect_survival(std::vector<std::string> arguments, Dice& dice,
                                         const Invocation& invocation = {});

}  // namespace stridelab::test

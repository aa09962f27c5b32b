#pragma once

#include "field/vector/instruction_sets.hpp"
#include "field/vector/target.hpp"

OPTIMSM_BEGIN_TARGET("avx2,fma")

#include "field/vector/double_unit.hpp"
#include "field/vector/lanes.hpp"
#include "field/vector/registers_256.hpp"

namespace optimsm {

struct Avx2::Unit : DoubleUnit<Registers256> {};

}  // namespace optimsm

OPTIMSM_END_TARGET

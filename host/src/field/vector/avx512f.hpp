#pragma once

#include "field/vector/instruction_sets.hpp"
#include "field/vector/target.hpp"

OPTIMSM_BEGIN_TARGET("avx512f")

#include "field/vector/double_unit.hpp"
#include "field/vector/lanes.hpp"
#include "field/vector/registers_512.hpp"

namespace optimsm {

struct Avx512f::Unit : DoubleUnit<Registers512> {};

}  // namespace optimsm

OPTIMSM_END_TARGET

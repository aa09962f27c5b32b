#pragma once

#include "groth16/prover.hpp"
#include "optimsm.h"

struct optimsm_groth16 : optimsm::groth16::Prover {
  using Prover::Prover;
};

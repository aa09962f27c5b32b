// The field operations of the curve CURVE, for a C++ compiler or for nvcc.

#include "gpu_curves.hpp"
#include "kernels/field.hpp"

#ifndef __CUDACC__
#define __global__
#endif

using optimsm::gpu::InlineProducts;
using Value = optimsm::gpu::CURVE::Coordinate;

extern "C" __global__ void field_ops(const Value* in, Value* out) {
  const Value a = in[0], b = in[1], c = in[2], d = in[3];
  out[0] = a + b;
  out[1] = a - b;
  out[2] = -a;
  out[3] = InlineProducts::multiply(a, b);
  out[4] = InlineProducts::dot(a, b, c, d);
  out[5] = InlineProducts::square(a);
}

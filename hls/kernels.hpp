// The HLS kernels. Their arguments are in the order that platform/protocol.toml declares.
#pragma once

#include <ap_int.h>
#include <hls_burst_maxi.h>
#include <hls_stream.h>

#include "protocol.hpp"

using Word = ap_uint<optimsm::protocol::kWordBits>;

// Vitis runs the calls of a dataflow region side by side. The simulated card defines these macros
// to do the same.
#ifndef DATAFLOW_PROCESS
#define DATAFLOW_BEGIN
#define DATAFLOW_PROCESS(call) call
#define DATAFLOW_END
#endif

extern "C" {

/// Streams the tag, then one lane of the table: for each tile, the planes of `plane_mask`, in the
/// order of BlockCursor. `first_block` counts blocks of the job's group.
void point_reader(hls::burst_maxi<Word> bases, hls::stream<Word>& points, unsigned first_block,
                  unsigned tiles, unsigned planes, unsigned plane_mask, unsigned tag, unsigned lane,
                  unsigned g2);

/// Streams a command, then a word of digits for each point that a point reader streams,
/// then the checksum of the scalars. Plane l meets the digit that starts at bit l * stride +
/// offset.
void scalar_reader(hls::burst_maxi<Word> scalars, hls::stream<Word>& digits,
                   unsigned first_scalar_tile, unsigned tiles, unsigned plane_mask, unsigned window,
                   unsigned stride, unsigned offset, unsigned iterations, unsigned iteration,
                   unsigned aggregate, unsigned tag, unsigned g2);

/// Stores one job's report, which says how long it is, at the start of its slot.
void result_writer(hls::burst_maxi<Word> results, hls::stream<Word>& reports, unsigned slot);
}

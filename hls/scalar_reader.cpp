// Scalars arrive in the order of their points, but the table streams a tile plane by plane. So a
// tile's scalars are split once, kept, and recoded again for each plane.
#include "block_cursor.hpp"
#include "kernels.hpp"
#include "recode.hpp"

namespace optimsm {
namespace {

using protocol::Job;
using protocol::kLanes;
using protocol::kTilePoints;
using protocol::kTileRows;

constexpr unsigned kScalarsPerWord = protocol::kWordBits / curve::kScalarBits;
constexpr unsigned kTileWords = kTilePoints / kScalarsPerWord;
static_assert(kTilePoints % kScalarsPerWord == 0, "a tile of scalars is whole words");

struct Row {
  SplitScalar lanes[kLanes];
};

/// A scalar's share of the checksum, as platform/protocol.toml defines it.
std::uint32_t fold(const Scalar& scalar) {
#pragma HLS INLINE
  constexpr unsigned kPieceBits = protocol::trailer::kScalarChecksum.width;
  std::uint32_t folded = 0;
  for (unsigned i = 0; i < curve::kScalarBits / kPieceBits; ++i) {
#pragma HLS UNROLL
    const std::uint32_t piece = (scalar >> (i * kPieceBits)).to_uint();
    folded ^= piece << i | piece >> (kPieceBits - i) % kPieceBits;
  }
  return folded;
}

void split_scalars(hls::burst_maxi<Word> scalars, hls::stream<SplitScalar>& out,
                   hls::stream<std::uint32_t>& checksum, Job job) {
  if (job.tiles != 0) {
    scalars.read_request(static_cast<std::size_t>(job.first_scalar_tile) * kTileWords,
                         job.tiles * kTileWords);
  }
  Word word = 0;
  std::uint32_t sum = 0;
  for (unsigned i = 0; i < job.tiles * kTilePoints; ++i) {
#pragma HLS PIPELINE II = 1
    word = i % kScalarsPerWord == 0 ? scalars.read() : Word(word >> curve::kScalarBits);
    const Scalar scalar = word;
    sum += fold(scalar);
    out.write(split(scalar));
  }
  checksum.write(sum);
}

void gather_rows(hls::stream<SplitScalar>& in, hls::stream<Row>& out, Job job) {
  Row row = {};
  for (unsigned i = 0; i < job.tiles * kTileRows; ++i) {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
#pragma HLS PIPELINE II = 1
      // A shift register: constant indices let the row stay one wide word.
      for (unsigned place = 1; place < kLanes; ++place) {
#pragma HLS UNROLL
        row.lanes[place - 1] = row.lanes[place];
      }
      row.lanes[kLanes - 1] = in.read();
      if (lane == kLanes - 1) out.write(row);
    }
  }
}

void set_field(Word& word, protocol::Field field, unsigned value) {
#pragma HLS INLINE
  word |= Word(value) << field.offset;
}

Word digit_row(const Row& row, const BlockCursor cursors[kLanes], const Job& job) {
#pragma HLS INLINE
  constexpr unsigned kBits = protocol::digit::kBits;
  const Recoding recoding(job.window, job.iterations);
  ap_uint<2 * kLanes * kBits> digits = 0;
  for (unsigned lane = kLanes; lane-- > 0;) {
#pragma HLS UNROLL
    const unsigned position = cursors[lane].plane() * job.stride + job.offset;
    const std::uint64_t plain = recoding.digit_record(row.lanes[lane], 0, position);
    const std::uint64_t mapped = recoding.digit_record(row.lanes[lane], 1, position);
    digits = (digits << (2 * kBits)) | ap_uint<2 * kBits>(mapped << kBits | plain);
  }
  return digits;
}

void send_digits(hls::stream<Row>& in, hls::stream<std::uint32_t>& checksum,
                 hls::stream<Word>& digits, Job job) {
  BlockCursor cursors[kLanes];
#pragma HLS ARRAY_PARTITION variable = cursors type = complete
  for (unsigned lane = 0; lane < kLanes; ++lane) {
#pragma HLS UNROLL
    cursors[lane] = BlockCursor(job.plane_mask, lane);
  }
  const unsigned blocks = job.tiles * cursors[0].planes_per_tile();

  Word command = 0;
  set_field(command, protocol::command::kTag, job.tag);
  set_field(command, protocol::command::kRows, blocks * kTileRows * entries_per_point(job.g2));
  set_field(command, protocol::command::kIteration, job.iteration);
  set_field(command, protocol::command::kAggregate, job.aggregate);
  set_field(command, protocol::command::kG2, job.g2 != 0 ? 1 : 0);
  digits.write(command);

  Row tile[kTileRows];
#pragma HLS AGGREGATE variable = tile compact = bit
  for (unsigned block = 0; block < blocks; ++block) {
    for (unsigned i = 0; i < kTileRows; ++i) {
#pragma HLS PIPELINE II = 1
#pragma HLS DEPENDENCE variable = tile type = inter distance = kTileRows dependent = true
      const Row row = cursors[0].starts_tile() ? in.read() : tile[i];
      if (cursors[0].starts_tile()) tile[i] = row;
      digits.write(digit_row(row, cursors, job));
      for (BlockCursor& cursor : cursors) {
#pragma HLS UNROLL
        if (i == kTileRows - 1) cursor.advance();
      }
    }
  }

  Word trailer = 0;
  set_field(trailer, protocol::trailer::kScalarChecksum, checksum.read());
  digits.write(trailer);
}

// A dataflow region may hold only streams and calls, so the kernel fills in the job outside it.
void run_job(hls::burst_maxi<Word> scalars, hls::stream<Word>& digits, Job job) {
#pragma HLS DATAFLOW
  hls::stream<SplitScalar, 32> halves;
  hls::stream<Row, 2 * kTileRows> rows;  // the next tile is split while this one is sent
  hls::stream<std::uint32_t, 4> checksum;

  DATAFLOW_BEGIN;
  DATAFLOW_PROCESS(split_scalars(scalars, halves, checksum, job));
  DATAFLOW_PROCESS(gather_rows(halves, rows, job));
  DATAFLOW_PROCESS(send_digits(rows, checksum, digits, job));
  DATAFLOW_END;
}

}  // namespace
}  // namespace optimsm

// A job with tiles must name a plane: otherwise nothing would take its rows.
void scalar_reader(hls::burst_maxi<Word> scalars, hls::stream<Word>& digits,
                   unsigned first_scalar_tile, unsigned tiles, unsigned plane_mask, unsigned window,
                   unsigned stride, unsigned offset, unsigned iterations, unsigned iteration,
                   unsigned aggregate, unsigned tag, unsigned g2) {
  // clang-format off
#pragma HLS INTERFACE mode=m_axi port=scalars bundle=gmem offset=slave max_read_burst_length=64 num_read_outstanding=16
#pragma HLS INTERFACE mode=axis port=digits
#pragma HLS INTERFACE mode=ap_ctrl_chain port=return
  // clang-format on
  optimsm::protocol::Job job;
  job.first_scalar_tile = first_scalar_tile;
  job.tiles = tiles;
  job.plane_mask = plane_mask;
  job.window = window;
  job.stride = stride;
  job.offset = offset;
  job.iterations = iterations;
  job.iteration = iteration;
  job.aggregate = aggregate;
  job.tag = tag;
  job.g2 = g2;
  // NOLINTNEXTLINE(performance-unnecessary-value-param): HLS takes a memory port by value
  optimsm::run_job(scalars, digits, job);
}

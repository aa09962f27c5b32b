// A lane's memory holds tile after tile; a tile holds one block for each stored plane; a block is
// kTileRows points, packed without gaps.
#include "block_cursor.hpp"
#include "kernels.hpp"

namespace optimsm {
namespace {

constexpr unsigned kBlockWords = protocol::kTileRows * protocol::kPointBits / protocol::kWordBits;
constexpr unsigned kTagWords = protocol::kTagRows * protocol::kPointBits / protocol::kWordBits;

// Covers the memory's latency. HLS puts `latency` stages between a loop's request and its read,
// which holds one block more. A block that crosses 4 KiB is two bursts, so at most
// 2 * (kBlocksAhead + 2) are outstanding, which the port's 16 allow.
constexpr unsigned kBlocksAhead = 6;

void request_block(hls::burst_maxi<Word>& bases, BlockCursor& cursor, unsigned first_block,
                   unsigned planes) {
#pragma HLS INLINE
  const unsigned block = first_block + cursor.tile() * planes + cursor.plane();
  bases.read_request(static_cast<std::size_t>(block) * kBlockWords, kBlockWords);
  cursor.advance();
}

}  // namespace
}  // namespace optimsm

void point_reader(hls::burst_maxi<Word> bases, hls::stream<Word>& points, unsigned first_block,
                  unsigned tiles, unsigned planes, unsigned plane_mask, unsigned tag,
                  unsigned lane) {
  // clang-format off
#pragma HLS INTERFACE mode=m_axi port=bases bundle=gmem offset=slave max_read_burst_length=64 num_read_outstanding=16 latency=32
#pragma HLS INTERFACE mode=axis port=points
#pragma HLS INTERFACE mode=ap_ctrl_chain port=return
  // clang-format on
  using namespace optimsm;

  BlockCursor cursor(plane_mask, lane);
  const unsigned blocks = tiles * cursor.planes_per_tile();

  for (unsigned block = 0; block < kBlocksAhead && block < blocks; ++block) {
#pragma HLS PIPELINE II = 1
    request_block(bases, cursor, first_block, planes);
  }
  for (unsigned word = 0; word < kTagWords; ++word) {
#pragma HLS PIPELINE II = 1
    // A point begins at either half of a word.
    points.write(Word(tag) << (protocol::kWordBits / 2) | Word(tag));
  }
  for (unsigned block = 0; block < blocks; ++block) {
    for (unsigned word = 0; word < kBlockWords; ++word) {
#pragma HLS PIPELINE II = 1
      if (word == 0 && block + kBlocksAhead < blocks) {
        request_block(bases, cursor, first_block, planes);
      }
      points.write(bases.read());
    }
  }
}

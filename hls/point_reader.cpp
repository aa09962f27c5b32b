// A lane's memory holds tile after tile; a tile holds one block for each stored plane; a block is
// kTileRows points, packed without gaps.
//
// Memory is read in runs of kTileRows entries: one for a block of G1, and kG2Parts for a block of
// G2. So the requests and the loops are the same in both groups.
#include "block_cursor.hpp"
#include "kernels.hpp"

namespace optimsm {
namespace {

constexpr unsigned kRunWords = protocol::kTileRows * curve::kEntryBits / protocol::kWordBits;
constexpr unsigned kTagWords = protocol::kTagRows * curve::kEntryBits / protocol::kWordBits;

// Covers the memory's latency. HLS puts `latency` stages between a loop's request and its read,
// which holds one run more. A run that crosses 4 KiB is two bursts, so at most
// 2 * (kRunsAhead + 2) are outstanding, which the port's 16 allow.
constexpr unsigned kRunsAhead = 6;

/// Walks one lane's runs of a job.
class RunCursor {
 public:
  RunCursor(const BlockCursor& blocks, unsigned first_block, unsigned planes, unsigned parts)
      : blocks_(blocks), first_block_(first_block), planes_(planes), parts_(parts) {}

  unsigned runs_per_tile() const { return blocks_.planes_per_tile() * parts_; }

  void request_next(hls::burst_maxi<Word>& bases) {
#pragma HLS INLINE
    const unsigned block = first_block_ + blocks_.tile() * planes_ + blocks_.plane();
    bases.read_request(static_cast<std::size_t>(block * parts_ + part_) * kRunWords, kRunWords);
    const bool ends_block = part_ == parts_ - 1;
    if (ends_block) blocks_.advance();
    part_ = ends_block ? 0 : part_ + 1;
  }

 private:
  BlockCursor blocks_;
  unsigned first_block_;
  unsigned planes_;
  unsigned parts_;
  unsigned part_ = 0;
};

}  // namespace
}  // namespace optimsm

void point_reader(hls::burst_maxi<Word> bases, hls::stream<Word>& points, unsigned first_block,
                  unsigned tiles, unsigned planes, unsigned plane_mask, unsigned tag, unsigned lane,
                  unsigned g2) {
  // clang-format off
#pragma HLS INTERFACE mode=m_axi port=bases bundle=gmem offset=slave max_read_burst_length=64 num_read_outstanding=16 latency=32
#pragma HLS INTERFACE mode=axis port=points
#pragma HLS INTERFACE mode=ap_ctrl_chain port=return
  // clang-format on
  using namespace optimsm;

  RunCursor cursor(BlockCursor(plane_mask, lane), first_block, planes, entries_per_point(g2));
  const unsigned runs = tiles * cursor.runs_per_tile();

  for (unsigned run = 0; run < kRunsAhead && run < runs; ++run) {
#pragma HLS PIPELINE II = 1
    cursor.request_next(bases);
  }
  for (unsigned word = 0; word < kTagWords; ++word) {
#pragma HLS PIPELINE II = 1
    // An entry may begin at either half of a word.
    points.write(Word(tag) << (protocol::kWordBits / 2) | Word(tag));
  }
  for (unsigned run = 0; run < runs; ++run) {
    for (unsigned word = 0; word < kRunWords; ++word) {
#pragma HLS PIPELINE II = 1
      if (word == 0 && run + kRunsAhead < runs) cursor.request_next(bases);
      points.write(bases.read());
    }
  }
}

#include "uploader.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace optimsm::gpu {
namespace {

constexpr std::size_t kMostStageBytes = std::size_t{16} << 20;

/// One thread copies more slowly than the bus, so a few share a stage.
constexpr std::size_t kThreadBytes = std::size_t{4} << 20;

}  // namespace

void Records::gather(Range wanted, std::byte* to) const {
  const std::span<const std::byte> source = std::as_bytes(limbs);
  while (!wanted.empty()) {
    const std::uint64_t point = own.begin + wanted.begin / record_bytes;
    const std::size_t skipped = wanted.begin % record_bytes;
    const std::uint64_t in_a_row =
        share.hands == 1 ? own.size() : share.packet - point % share.packet;
    const std::size_t count = std::min(in_a_row * record_bytes - skipped, wanted.size());
    const std::size_t start = (share.table_point(point) - first) * record_bytes + skipped;
    to = std::ranges::copy(source.subspan(start, count), to).out;
    wanted.begin += count;
  }
}

Uploader::Uploader(std::size_t usual_bytes) {
  for (Stage& stage : stages_) stage.buffer = PinnedBuffer(std::min(usual_bytes, kMostStageBytes));
}

void Uploader::upload(Region to, const Records& from, Workers workers) {
  for (std::size_t done = 0; done < from.bytes();) {
    const Stage& stage = stages_[uses_++ % stages_.size()];
    const std::span<std::byte> pinned = stage.buffer.span();
    const Range piece{done, std::min(done + pinned.size(), from.bytes())};
    stage.sent.await(workers.progress);
    const std::vector<Range> parts = piece.cut(kThreadBytes);
    run_jobs(parts.size(), workers.threads,
             [&](std::size_t i) { from.gather(parts[i], &pinned[parts[i].begin - done]); });
    stream_.upload(to.part(done, piece.size()), pinned);
    stream_.record(stage.sent);
    done += piece.size();
  }
}

}  // namespace optimsm::gpu

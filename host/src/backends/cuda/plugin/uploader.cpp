#include "uploader.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace optimsm::gpu {
namespace {

/// One thread copies more slowly than the bus, and four do not.
constexpr std::size_t kMostLanes = 4;

// A stage is small enough to be checked while it is still in the cache.
constexpr std::size_t kLeastStageBytes = std::size_t{64} << 10;
constexpr std::size_t kMostStageBytes = std::size_t{2} << 20;

}  // namespace

void Records::gather(Range wanted, std::byte* to) const {
  const std::span<const std::byte> source = std::as_bytes(limbs);
  const std::span copied(reinterpret_cast<const Limb*>(to),
                         wanted.size() * record_bytes / sizeof(Limb));
  while (!wanted.empty()) {
    const std::uint64_t in_a_row =
        share.hands == 1 ? wanted.size() : share.packet - wanted.begin % share.packet;
    const std::size_t count = std::min(in_a_row, wanted.size());
    const std::size_t start = share.table_point(wanted.begin) - first;
    to = std::ranges::copy(source.subspan(start * record_bytes, count * record_bytes), to).out;
    wanted.begin += count;
  }
  if (scalars_of != nullptr && scalars_of->check_scalars(copied)) {
    throw InputError("a scalar is not below the group order r");
  }
}

Uploader::Uploader(std::size_t usual_bytes)
    : stage_bytes_(std::clamp(usual_bytes / (2 * kMostLanes), kLeastStageBytes, kMostStageBytes)),
      lanes_(std::min(kMostLanes, divide_up(usual_bytes, stage_bytes_))) {
  check(cudaGetDevice(&device_), "ask for the current device");
  for (Lane& lane : lanes_) {
    for (Stage& stage : lane.stages) stage.buffer = PinnedBuffer(stage_bytes_);
  }
}

void Uploader::upload(Region to, const Records& from, Workers workers) {
  const std::vector<Range> pieces = from.own.cut(stage_bytes_ / from.record_bytes);
  const std::size_t lanes = std::min({lanes_.size(), pieces.size(), std::size_t{workers.threads}});
  run_jobs(lanes, workers.threads, [&](std::size_t first) {
    check(cudaSetDevice(device_), "select it");
    Lane& lane = lanes_[first];
    for (std::size_t i = first; i < pieces.size(); i += lanes) {
      const Stage& stage = lane.stages[lane.uses++ % lane.stages.size()];
      stage.sent.await(workers.progress);
      from.gather(pieces[i], stage.buffer.span().data());
      const std::size_t skipped = (pieces[i].begin - from.own.begin) * from.record_bytes;
      stream_.upload(to.part(skipped, pieces[i].size() * from.record_bytes), stage.buffer.span());
      stream_.record(stage.sent);
    }
  });
}

}  // namespace optimsm::gpu

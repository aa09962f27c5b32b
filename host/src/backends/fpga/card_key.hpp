#pragma once

#include <cstdint>
#include <future>
#include <span>
#include <vector>

#include "backends/fpga/card_device.hpp"
#include "backends/fpga/recoding.hpp"
#include "backends/fpga/resident_table.hpp"
#include "backends/fpga/scalar_feed.hpp"

namespace optimsm::fpga {

/// One card's share of a key. It turns MSMs into jobs.
class CardKey final : public Resident {
 public:
  /// Allocates the card's memory for the share's table and scalars, and uploads nothing.
  CardKey(CardDevice& device, const Table& table, const Plan& plan, const Share& share,
          Progress& progress);
  CardKey(const CardKey&) = delete;
  CardKey& operator=(const CardKey&) = delete;
  ~CardKey() override;

  /// Uploads the share if it fits. Otherwise compute() brings it a chunk at a time.
  void preload(Workers workers);

  std::vector<Partial> compute(std::span<const Task> tasks, Workers workers) override;

 private:
  /// One task under way.
  struct Msm {
    Task task;
    Range tiles;  // of the share's own, those that it has scalars for
    Recoding recoding;
    std::vector<Range> passes;  // that this card makes in each round
    std::vector<Sum> rounds;
    CardCounters counters;
  };

  /// The tiles of the largest chunk.
  [[nodiscard]] std::uint64_t chunk_tiles() const {
    return divide_up(share_.tiles(), chunks_.size());
  }

  /// The task with its offset counted from the first of the lead's points at infinity. If its
  /// shared scalars cover the lead and the task exactly, it has all of those instead.
  [[nodiscard]] Task with_lead(const Task& task) const;

  [[nodiscard]] Msm begin(const Task& task) const;
  [[nodiscard]] Sum join_rounds(const Msm& msm) const;

  /// The chunks that the MSMs need. One that is on the card comes first.
  [[nodiscard]] std::vector<Range> chunks_for(std::span<const Msm> msms) const;

  /// Converts a chunk while the card works on the one before.
  [[nodiscard]] std::future<void> stage(Range chunk, Workers workers);

  /// All the jobs for the tiles that are on the card.
  void submit_chunk(std::span<Msm> msms, Workers workers);

  /// One round of some iterations: its jobs share the buckets, and the last one aggregates.
  void submit_pass(Msm& msm, ScalarFeed& feed, std::size_t round, Range iterations,
                   Progress& progress);

  CardDevice& device_;
  const Group& group_;
  Plan plan_;
  std::uint64_t lead_;  // points at infinity
  Share share_;
  std::vector<Range> chunks_;
  ResidentTable table_;
};

}  // namespace optimsm::fpga

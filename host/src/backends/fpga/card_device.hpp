#pragma once

#include <cstdint>
#include <memory>

#include "backends/backend.hpp"
#include "backends/fpga/job_queue.hpp"
#include "backends/fpga/scalar_banks.hpp"

namespace optimsm::fpga {

/// An open card, with what its keys have in common: the buckets, the jobs and the scalars' memory.
/// The keys may be of any of its design's groups.
class CardDevice final : public Device {
 public:
  /// Shakes hands with the card. Throws DeviceError if it is of another design or does not work.
  CardDevice(unsigned id, std::unique_ptr<Card> card, const Design& design);
  ~CardDevice() override { tidy(); }

  [[nodiscard]] std::unique_ptr<CostModel> cost_model(const Group& group) override;
  [[nodiscard]] std::unique_ptr<Resident> load(const Table& table, const Plan& plan,
                                               const Share& share, Workers workers) override;

 private:
  friend class CardKey;

  /// Makes the card fit for an MSM, whatever the last one left.
  void recover(Progress& progress);

  /// Leaves nothing of an MSM on the card: no job, no sum in a bucket, no scalar and no report.
  void tidy() noexcept;

  std::unique_ptr<Card> card_;
  Design design_;
  JobBuffers unread_;  // every kernel needs a buffer, even for a job that reads nothing
  JobQueue jobs_;
  ScalarBanks scalars_;
  std::uint64_t table_bytes_ = 0;  // that its keys hold
  bool interrupted_ = true;        // jobs may be under way, and buckets full
};

}  // namespace optimsm::fpga

#pragma once

#include <cstdint>
#include <vector>

namespace optimsm::sim {

/// docs/virtual-cards.md says what each one does.
enum class FaultKind : std::uint8_t {
  kHang,
  kDead,
  kError,
  kFlip,
  kZero,
  kStale,
  kSwap,
  kScalar,
  kTable,
  kNoMemory,
  kNoTransfer,
  kBusy,
  kLocked,
  kNoLoad,
  // The rest are upsets: one bit flips, once, inside the RTL kernel. upsets.sv has the same order.
  kDigit,
  kHalf,
  kLane,
  kLateSign,
  kLateHalf,
  kLateBucket,
  kSumBucket,
  kFull,
  kLost,
  kRepeated,
};

inline constexpr FaultKind kFirstUpset = FaultKind::kDigit;

struct Fault {
  FaultKind kind = FaultKind::kHang;
  unsigned after_jobs = 0;  // it sets in once the card has ended so many
  unsigned bit = 0;         // for the faults that have a choice of which to flip

  /// Whether it is an upset, and due in the job that follows so many.
  [[nodiscard]] bool upsets_after(unsigned jobs) const {
    return kind >= kFirstUpset && jobs == after_jobs;
  }
};

/// What $OPTIMSM_VIRTUAL_FAULTS holds for a card: entries CARD:KIND[:JOBS[:BIT]], with commas
/// between them. Throws InputError for any other text.
std::vector<Fault> faults_of(unsigned card);

}  // namespace optimsm::sim

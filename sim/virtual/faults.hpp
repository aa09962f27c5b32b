#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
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
};

struct Fault {
  FaultKind kind = FaultKind::kHang;
  unsigned after_jobs = 0;  // it sets in once the card has ended so many, and it stays
  unsigned bit = 0;         // of a result or an upload, for the faults that flip one
};

/// What $OPTIMSM_VIRTUAL_FAULTS holds for a card: entries CARD:KIND[:JOBS[:BIT]], with commas
/// between them. Throws std::invalid_argument for any other text.
std::vector<Fault> faults_of(unsigned card);

/// Flips the fault's bit, counting round the bytes if there are too few.
void flip(const Fault& fault, std::span<std::byte> bytes);

/// Does to a job's result what the fault does, if anything.
void spoil(const Fault& fault, std::span<std::byte> result, std::span<const std::byte> previous);

}  // namespace optimsm::sim

#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "field/limbs.hpp"
#include "plan/shares.hpp"
#include "runtime.hpp"

namespace optimsm::gpu {

/// The points or the scalars that go with some of a share's own points.
struct Records {
  std::span<const Limb> limbs;  // a record for each point of the table from `first` on
  std::uint64_t first;
  std::size_t record_bytes;
  const Share& share;
  Range own;

  [[nodiscard]] std::size_t bytes() const { return own.size() * record_bytes; }

  /// Copies these of their bytes.
  void gather(Range wanted, std::byte* to) const;
};

/// Copies the caller's memory to a device on a stream of its own. The host fills one pinned buffer
/// while the other is on its way.
class Uploader {
 public:
  /// `usual_bytes` is the size of a typical upload; any size works.
  explicit Uploader(std::size_t usual_bytes);

  /// Returns once `from` has been read, which may be before it has arrived.
  void upload(Region to, const Records& from, Workers workers);

  [[nodiscard]] const Stream& stream() const { return stream_; }

 private:
  struct Stage {
    PinnedBuffer buffer;
    Event sent;
  };

  std::array<Stage, 2> stages_;
  std::size_t uses_ = 0;
  Stream stream_;
};

}  // namespace optimsm::gpu

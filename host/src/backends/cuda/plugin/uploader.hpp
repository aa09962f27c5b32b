#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "curve/curve.hpp"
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
  const Curve* scalars_of = nullptr;  // if they are scalars, which are then checked

  [[nodiscard]] std::size_t bytes() const { return own.size() * record_bytes; }

  /// Copies the records of some of the share's own points. Throws InputError for a scalar that is
  /// not below r.
  void gather(Range wanted, std::byte* to) const;
};

/// Copies the caller's memory to the current device, on a stream of its own. A few threads each
/// fill one pinned buffer while their other one is on its way.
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

  struct Lane {
    std::array<Stage, 2> stages;
    std::size_t uses = 0;
  };

  int device_ = 0;
  std::size_t stage_bytes_;
  std::vector<Lane> lanes_;
  Stream stream_;
};

}  // namespace optimsm::gpu

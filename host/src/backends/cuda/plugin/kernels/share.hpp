#pragma once

#include "kernels/launches.hpp"

namespace optimsm::gpu {

/// A thread's equal share of some items, and the sum of the bucket that it is at. Items of one key
/// are neighbours.
///
/// A bucket belongs to the thread that has its first item. A thread whose share begins in the
/// middle of a bucket leaves that part in its own slot, so nothing is locked and nothing is atomic.
/// Its user has one flat loop, so that the threads of a warp add in step wherever their buckets
/// end.
template <class Sum, class Running = Sum>
class ThreadShare {
 public:
  Word begin = 0;
  Word end = 0;
  Running sum{};

  /// The threads that have a share. An empty one between two would part the slots of one bucket.
  template <class L>
  OPTIMSM_INLINE static Word shares(const L& launch, Word count) {
    return count < launch.threads ? count : launch.threads;
  }

  template <class L>
  OPTIMSM_INLINE ThreadShare(const L& launch, const Region& keys, Word count, Word thread)
      : key_(launch.none) {
    if (thread < shares(launch, count)) {
      begin = static_cast<Word>(Wide{count} * thread / shares(launch, count));
      end = static_cast<Word>(Wide{count} * (thread + 1) / shares(launch, count));
    }
    if (begin > 0 && keys.at<const Word>(begin - 1) == keys.at<const Word>(begin)) {
      key_ = keys.at<const Word>(begin);
      if (key_ != launch.none) home_ = &launch.out.sums.template at<Sum>(thread);
    }
    sum.assign(Sum{});
    if (thread < launch.threads) launch.out.keys.template at<Word>(thread) = key_;
  }

  /// Makes `sum` that of the bucket.
  OPTIMSM_INLINE void enter(const Region& buckets, Word key) {
    if (key == key_) return;
    leave();
    key_ = key;
    home_ = &buckets.at<Sum>(key);
    sum.assign(*home_);
  }

  /// Stores `sum`, which is then free to be overwritten.
  OPTIMSM_INLINE void leave() {
    if (home_ != nullptr) home_->assign(sum);
    home_ = nullptr;
  }

 private:
  Word key_;
  Sum* home_ = nullptr;
};

template <class Sum>
OPTIMSM_INLINE void run(const Join& launch, Word thread) {
  ThreadShare<Sum> share(launch, launch.in.keys, launch.slots, thread);
  for (Word slot = share.begin; slot < share.end; ++slot) {
    const Word key = launch.in.keys.at<const Word>(slot);
    const bool is_used = key != launch.none;
    if (is_used) share.enter(launch.buckets, key);
    if (Sum::kSkipsInfinity && !is_used) continue;
    share.sum.add(is_used ? launch.in.sums.at<const Sum>(slot) : Sum{});
  }
  share.leave();
}

}  // namespace optimsm::gpu

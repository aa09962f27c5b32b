#include "backends/fpga/card_device.hpp"

#include <string>
#include <utility>

#include "backends/fpga/card_key.hpp"
#include "backends/fpga/card_model.hpp"
#include "support/scrub.hpp"

namespace optimsm::fpga {

CardDevice::CardDevice(unsigned id, std::unique_ptr<Card> card, const Design& design)
    : Device({id, card->info().name, card->info().clock_mhz}),
      card_(std::move(card)),
      design_(design),
      jobs_(*card_, design),
      scalars_(*card_, jobs_) {
  for (Port port = 0; port < kResultPort; ++port) unread_[port] = card_->allocate(port, kPageBytes);
  Progress unwatched;
  recover(unwatched);
}

std::unique_ptr<CostModel> CardDevice::cost_model(const Group& group) {
  return std::make_unique<CardModel>(group.info(), design_,
                                     ResidentTable::kMostBytes - table_bytes_);
}

std::unique_ptr<Resident> CardDevice::load(const Table& table, const Plan& plan, const Share& share,
                                           Workers workers) {
  recover(workers.progress);
  std::unique_ptr<CardKey> key;
  try {
    key = std::make_unique<CardKey>(*this, table, plan, share, workers.progress);
  } catch (const DeviceError& error) {
    // A plan fits an empty card. Other keys may have left it no gap that is large enough.
    if (table_bytes_ == 0) throw;
    throw NoRoom("other keys hold " + std::to_string(table_bytes_) + " bytes of it, and " +
                 error.what());
  }
  key->preload(workers);
  return key;
}

// The buckets hold whatever an interrupted MSM left there, even one of another process. A job of no
// points empties them, and its report proves the card's design. It aggregates in G1, which reaches
// what either group left, so its sums need not be points.
void CardDevice::recover(Progress& progress) {
  if (!interrupted_) return;
  jobs_.abandon();
  Order order;
  order.job.window = protocol::kMaxWindow;
  order.job.iterations = design_.card.adders;
  order.job.aggregate = 1;
  jobs_.submit(order, unread_, [](const Report&) {}, progress);
  jobs_.finish(progress);
  interrupted_ = false;
}

void CardDevice::tidy() noexcept {
  try {
    Progress unwatched;
    if (card_->info().outlives_process) recover(unwatched);
  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): closing aborts what is left
  }
  jobs_.abandon();
  scrubbed([&] { card_->forget(); });  // kernels that unwind load their registers again
  scalars_.clear();
  jobs_.wipe_reports();
}

}  // namespace optimsm::fpga

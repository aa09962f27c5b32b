#include "fabric.hpp"

#include "board.hpp"

namespace optimsm::sim {
namespace {

class BoardFabric final : public Fabric {
 public:
  void launch(fpga::Port port, std::span<std::byte> buffer,
              std::span<const std::uint32_t> arguments) override {
    board_.launch(port, buffer, arguments);
  }
  void upset(const Fault& fault) override { board_.upset(fault); }
  [[nodiscard]] bool running(fpga::Port port) const override { return board_.running(port); }
  void run(std::uint64_t cycles) override { board_.run(cycles); }

 private:
  Board board_;
};

}  // namespace
}  // namespace optimsm::sim

void optimsm_make_fabric(std::unique_ptr<optimsm::sim::Fabric>& fabric) {
  fabric = std::make_unique<optimsm::sim::BoardFabric>();
}

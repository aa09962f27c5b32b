#include "virtual_card.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <utility>

#include "damage.hpp"

namespace optimsm::sim {
namespace {

std::string_view section(const axlf* xclbin, axlf_section_kind kind) {
  const axlf_section_header* header = xclbin::get_axlf_section(xclbin, kind);
  if (header == nullptr) refuse(EINVAL);
  return {reinterpret_cast<const char*>(xclbin) + header->m_sectionOffset, header->m_sectionSize};
}

std::vector<Addresses> banks_of(const axlf* xclbin) {
  const auto* topology =
      reinterpret_cast<const mem_topology*>(section(xclbin, ASK_GROUP_TOPOLOGY).data());
  std::vector<Addresses> banks;
  for (const mem_data& bank : std::span(&topology->m_mem_data[0], topology->m_count)) {
    banks.push_back({bank.m_base_address, bank.m_base_address + bank.m_size * 1024});
  }
  return banks;
}

std::filesystem::path own_folder() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_folder), &self);
  return std::filesystem::path(self.dli_fname).parent_path();
}

/// The UUID of the xclbin that a card holds if another process has used it.
VirtualCard::Uuid usual_uuid() {
  axlf opening{};
  std::ifstream(own_folder() / "xclbin" / "bls12-381_default.xclbin", std::ios::binary)
      .read(reinterpret_cast<char*>(&opening), sizeof opening);
  return std::to_array(opening.m_header.uuid);
}

std::unique_ptr<Fabric> load_fabric(const std::string& board) {
  const std::filesystem::path path = own_folder() / "boards" / (board + ".so");
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  std::unique_ptr<Fabric> fabric;
  reinterpret_cast<decltype(&optimsm_make_fabric)>(dlsym(library, "optimsm_make_fabric"))(fabric);
  return fabric;
}

}  // namespace

VirtualCard::VirtualCard(unsigned index)
    : faults_(faults_of(index)), marker_(index), locked_(marker_.is_set()) {
  if (locked_ || has(FaultKind::kLocked) || has(FaultKind::kBusy)) uuid_ = usual_uuid();
  std::thread(&VirtualCard::work, this).detach();
}

void VirtualCard::program(const axlf* xclbin) {
  std::unique_lock lock(mutex_);
  if (has(FaultKind::kNoLoad)) refuse(EOPNOTSUPP);
  if (locked_ || has(FaultKind::kLocked)) refuse(EDEADLK);
  const Uuid uuid = std::to_array(xclbin->m_header.uuid);
  if (uuid == uuid_ && fabric_) return;
  const bool in_use = has(FaultKind::kBusy) || std::ranges::any_of(units_, &Unit::owner);
  if (uuid != uuid_ && in_use) refuse(EBUSY);
  ended_.wait(lock, [this] { return !simulating_; });

  std::istringstream lines{std::string(section(xclbin, BITSTREAM))};
  std::string line;
  std::getline(lines, line);
  fabric_ = load_fabric(line);
  units_.clear();
  while (std::getline(lines, line)) {
    std::istringstream numbers(line);
    Unit& unit = units_.emplace_back();
    numbers >> unit.port >> unit.reach.begin >> unit.reach.end >> unit.pointer_register;
    unit.word_registers.assign(std::istream_iterator<unsigned>(numbers), {});
  }
  banks_ = banks_of(xclbin);
  uuid_ = uuid;
}

VirtualCard::Uuid VirtualCard::uuid() {
  const std::scoped_lock lock(mutex_);
  return uuid_;
}

void VirtualCard::reserve(unsigned unit, const void* owner) {
  const std::scoped_lock lock(mutex_);
  if (units_.at(unit).owner != nullptr || has(FaultKind::kBusy)) refuse(EBUSY);
  units_[unit].owner = owner;
}

void VirtualCard::release(unsigned unit, const void* owner) {
  const std::scoped_lock lock(mutex_);
  if (units_.at(unit).owner != owner) refuse(EINVAL);
  locked_ = locked_ || units_[unit].has_commands();
  units_[unit].owner = nullptr;
  units_[unit].queue.clear();
  units_[unit].running = nullptr;
}

std::uint64_t VirtualCard::allocate(unsigned bank, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (has(FaultKind::kNoMemory) || bytes >> 32 != 0) refuse(ENOMEM);
  return hbm_.allocate(banks_.at(bank), bytes);
}

void VirtualCard::free(std::uint64_t address) {
  const std::scoped_lock lock(mutex_);
  hbm_.free(address);
}

void VirtualCard::transfer(std::uint64_t address, std::size_t offset, std::span<std::byte> host,
                           bool upload) {
  const std::scoped_lock lock(mutex_);
  if (has(FaultKind::kNoTransfer)) refuse(EIO);
  const std::span<std::byte> device = std::span(*hbm_.at(address)).subspan(offset, host.size());
  std::ranges::copy(upload ? host : device, (upload ? device : host).begin());
  if (upload) damage(address, device);
}

void VirtualCard::damage(std::uint64_t address, std::span<std::byte> uploaded) const {
  const auto reaches = [&](fpga::Port port) {
    return std::ranges::any_of(units_, [&](const Unit& unit) {
      return unit.port == port && unit.reach.begin <= address && address < unit.reach.end;
    });
  };
  for (const Fault& fault : faults_) {
    const bool aimed = (fault.kind == FaultKind::kScalar && reaches(fpga::kScalarPort)) ||
                       (fault.kind == FaultKind::kTable && reaches(0));
    if (aimed && ended_jobs_ >= fault.after_jobs) flip(fault, uploaded);
  }
}

void VirtualCard::submit(ert_start_kernel_cmd* command, const void* owner) {
  const std::scoped_lock lock(mutex_);
  if (!std::has_single_bit(command->cu_mask)) refuse(EINVAL);
  Unit& unit = units_.at(std::countr_zero(command->cu_mask));
  if (unit.owner != owner) refuse(EPERM);
  command->state = ERT_CMD_STATE_QUEUED;
  unit.queue.push_back(command);
  update_marker();
  submitted_.notify_one();
}

void VirtualCard::abort(ert_start_kernel_cmd* victim, ert_abort_cmd* command) {
  const std::scoped_lock lock(mutex_);
  locked_ = true;
  if (has(FaultKind::kDead)) return;
  command->state = ERT_CMD_STATE_COMPLETED;
  for (Unit& unit : units_) {
    if (unit.running == victim) unit.running = nullptr;
    std::erase(unit.queue, victim);
  }
  end(victim, ERT_CMD_STATE_ABORT);
}

bool VirtualCard::wait(std::uint64_t& seen, std::chrono::milliseconds limit) {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, limit, [&] { return ended_commands_ != seen; });
  return std::exchange(seen, ended_commands_) != ended_commands_;
}

bool VirtualCard::has(FaultKind kind) const {
  return std::ranges::any_of(faults_, [&](const Fault& fault) {
    return fault.kind == kind && ended_jobs_ >= fault.after_jobs;
  });
}

// The clock stands still unless a result is awaited, so an idle card costs nothing.
bool VirtualCard::has_work() const {
  if (has(FaultKind::kHang) || has(FaultKind::kDead)) return false;
  const auto writer = std::ranges::find(units_, fpga::kResultPort, &Unit::port);
  return writer != units_.end() && writer->has_commands();
}

void VirtualCard::update_marker() {
  marker_.set(locked_ || std::ranges::any_of(units_, &Unit::has_commands), ended_jobs_);
}

void VirtualCard::work() {
  constexpr std::uint64_t kCyclesBetweenLooks = 64;
  for (std::unique_lock lock(mutex_);;) {
    submitted_.wait(lock, [this] { return has_work(); });
    try {
      for (Unit& unit : units_) {
        if (!unit.memory && !unit.queue.empty()) launch(unit);
      }
      simulating_ = true;
      lock.unlock();
      fabric_->run(kCyclesBetweenLooks);
      lock.lock();
      for (Unit& unit : units_) {
        if (unit.memory && !fabric_->running(unit.port)) finish(unit);
      }
    } catch (const std::exception& error) {
      if (!lock) lock.lock();
      std::fprintf(stderr, "virtual card: %s\n", error.what());
      for (Unit& unit : units_) end(unit.running, ERT_CMD_STATE_ERROR);
      faults_.push_back({.kind = FaultKind::kHang});
    }
    simulating_ = false;
    if (!has_work()) ended_.notify_all();
  }
}

void VirtualCard::launch(Unit& unit) {
  unit.running = unit.queue.front();
  unit.queue.pop_front();
  // A reader that fails starves the other kernels, which then never end.
  if (unit.port == 0 && has(FaultKind::kError)) {
    end(unit.running, ERT_CMD_STATE_ERROR);
    return;
  }
  const std::uint32_t* registers = &unit.running->data[0] + unit.running->extra_cu_masks;
  const auto read = [&](unsigned offset) { return registers[offset / sizeof *registers]; };
  const std::uint64_t address =
      read(unit.pointer_register) | std::uint64_t{read(unit.pointer_register + 4)} << 32;
  const Hbm::Block memory = hbm_.at(address);
  if (!memory || address < unit.reach.begin || address + memory->size() > unit.reach.end) {
    throw std::runtime_error("a kernel was given a buffer that its port does not reach");
  }
  unit.words.clear();
  std::ranges::transform(unit.word_registers, std::back_inserter(unit.words), read);
  fabric_->launch(unit.port, *memory, unit.words);
  for (const Fault& fault : faults_) {
    if (unit.port == fpga::kResultPort && fault.upsets_after(ended_jobs_)) fabric_->upset(fault);
  }
  unit.memory = memory;
  unit.running->state = ERT_CMD_STATE_RUNNING;
}

void VirtualCard::finish(Unit& unit) {
  const Hbm::Block memory = std::exchange(unit.memory, nullptr);
  if (unit.port == fpga::kResultPort) {
    const std::uint32_t slot = unit.words.front();
    const auto result = std::span(*memory).subspan(slot * last_result_.size(), last_result_.size());
    for (const Fault& fault : faults_) {
      if (ended_jobs_ >= fault.after_jobs) spoil(fault, result, last_result_);
    }
    std::ranges::copy(result, last_result_.begin());
    ++ended_jobs_;
  }
  end(unit.running, ERT_CMD_STATE_COMPLETED);
}

void VirtualCard::end(ert_start_kernel_cmd*& command, ert_cmd_state state) {
  if (command == nullptr) return;
  std::exchange(command, nullptr)->state = state;
  ++ended_commands_;
  update_marker();
  ended_.notify_all();
}

}  // namespace optimsm::sim

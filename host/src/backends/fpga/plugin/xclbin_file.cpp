#include "backends/fpga/plugin/xclbin_file.hpp"

#if __has_include(<xrt/detail/xclbin.h>)  // since XRT 2.19
#include <xrt/detail/xclbin.h>
#else
#include <xclbin.h>
#endif

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstddef>
#include <cstring>
#include <fstream>
#include <set>
#include <string>
#include <vector>

#include "support/errors.hpp"

namespace optimsm::fpga {
namespace {

namespace fs = std::filesystem;

/// Reads the small sections of an xclbin. XRT trusts a file's offsets, so they are checked here.
class Sections {
 public:
  explicit Sections(const fs::path& path) {
    std::error_code error;
    size_ = fs::file_size(path, error);
    if (error) throw DeviceError(error.message());
    file_.open(path, std::ios::binary);
    if (!file_) throw DeviceError(std::strerror(errno));

    constexpr std::string_view kMagic = "xclbin2";
    if (size_ < kMagic.size() || bytes(0, kMagic.size()) != kMagic) {
      throw DeviceError("it is not an xclbin");
    }
    const auto header = read<axlf_header>(offsetof(axlf, m_header));
    require(0, header.m_length);
    size_ = header.m_length;
    uuid_ = std::to_array(header.uuid);
    for (std::uint64_t i = 0; i < header.m_numSections; ++i) {
      using Header = axlf_section_header;
      headers_.push_back(read<Header>(offsetof(axlf, m_sections) + i * sizeof(Header)));
      require(headers_.back().m_sectionOffset, headers_.back().m_sectionSize);
    }
  }

  [[nodiscard]] const Uuid& uuid() const { return uuid_; }

  /// A section's bytes, or none if there is no such section.
  std::string contents(axlf_section_kind kind) {
    const auto found = std::ranges::find(headers_, kind, &axlf_section_header::m_sectionKind);
    return found == headers_.end() ? "" : bytes(found->m_sectionOffset, found->m_sectionSize);
  }

 private:
  void require(std::uint64_t offset, std::uint64_t count) const {
    if (offset > size_ || count > size_ - offset) throw DeviceError("it is cut short or damaged");
  }

  std::string bytes(std::uint64_t offset, std::uint64_t count) {
    require(offset, count);
    std::string result(count, '\0');
    file_.seekg(static_cast<std::streamoff>(offset));
    if (!file_.read(result.data(), std::ssize(result))) throw DeviceError("it cannot be read");
    return result;
  }

  template <class Record>
  Record read(std::uint64_t offset) {
    Record record;
    std::memcpy(&record, bytes(offset, sizeof record).data(), sizeof record);
    return record;
  }

  std::ifstream file_;
  std::uint64_t size_ = 0;
  Uuid uuid_{};
  std::vector<axlf_section_header> headers_;
};

/// xclbinutil writes each pair as {"key":"K","value":"V"}.
std::string_view value_of(std::string_view pairs, const std::string& key) {
  const std::string opening = '"' + key + R"(","value":")";
  const std::size_t at = pairs.find(opening);
  if (at == std::string_view::npos) {
    throw DeviceError("it has no key " + key + ", so `make hw` did not build it");
  }
  pairs.remove_prefix(at + opening.size());
  return pairs.substr(0, pairs.find('"'));
}

unsigned id_of(const auto& entries, std::string_view name) {
  for (const auto& entry : entries) {
    if (entry.name == name) return entry.id;
  }
  return 0;
}

void check_keys(std::string_view pairs, const Design& design) {
  const std::string_view digits = value_of(pairs, "optimsm_protocol");
  unsigned version = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), version);
  check_design(design, version, id_of(protocol::kCardCurves, value_of(pairs, "optimsm_curve")),
               id_of(protocol::kProfiles, value_of(pairs, "optimsm_profile")));
}

/// Kernels run on the clock of type DATA. The one of type KERNEL is a second clock, unused here.
double kernel_clock_mhz(std::string_view topology) {
  for (std::size_t at = offsetof(clock_freq_topology, m_clock_freq);
       at + sizeof(clock_freq) <= topology.size(); at += sizeof(clock_freq)) {
    clock_freq clock{};
    std::memcpy(&clock, &topology[at], sizeof clock);
    if (clock.m_type == CT_DATA) return clock.m_freq_Mhz;
  }
  return 0;
}

std::set<fs::path> candidates(const fs::path& place) {
  std::error_code error;
  if (!fs::is_directory(place, error)) return {place};
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(place, error)) {
    if (entry.path().extension() == ".xclbin") files.insert(entry.path());
  }
  if (error) throw DeviceError(place.string() + ": " + error.message());
  return files;
}

}  // namespace

XclbinFile choose_xclbin(const fs::path& place, const Design& design) {
  std::string causes;
  for (const fs::path& path : candidates(place)) {
    try {
      Sections sections(path);
      check_keys(sections.contents(KEYVALUE_METADATA), design);
      return {path, sections.uuid(), kernel_clock_mhz(sections.contents(CLOCK_FREQ_TOPOLOGY))};
    } catch (const DeviceError& error) {
      causes += path.string() + ": " + error.what() + "; ";
    }
  }
  if (causes.empty()) causes = "there is no xclbin in " + place.string() + "; ";
  throw DeviceError(causes + "`make hw CURVE=" + design.curve.name +
                    " PROFILE=" + design.profile.name +
                    "` builds the right one, and --xclbin or OPTIMSM_XCLBIN names it");
}

std::optional<XclbinFile> find_xclbin(const fs::path& place, const Uuid& uuid) {
  for (const fs::path& path : candidates(place)) {
    try {
      Sections sections(path);
      value_of(sections.contents(KEYVALUE_METADATA), "optimsm_protocol");
      if (sections.uuid() == uuid) return XclbinFile{path, uuid};
    } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): then it is not the one
    }
  }
  return std::nullopt;
}

}  // namespace optimsm::fpga

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "curve/group.hpp"
#include "support/errors.hpp"

namespace optimsm {

/// What a table holds. Plane l is 2^(l * rounds * window) times the bases, and round p of an MSM
/// pairs it with digit l * rounds + p. A shape with one plane is the bare points.
struct Shape {
  unsigned window = 0;
  unsigned planes = 0;
  unsigned rounds = 0;

  bool operator==(const Shape&) const = default;
};

/// How several devices share an MSM: each takes whole passes, or some of the points in every pass,
/// or a slice, which is some of the points in as few passes as gives all the same work.
enum class Split : std::uint8_t { kIterations, kPoints, kSlices };

struct Plan {
  Shape shape;
  unsigned iterations = 1;
  Split split = Split::kPoints;
  unsigned devices = 1;
  std::uint64_t points = 0;
  std::uint64_t chunks = 1;       // above 1, a device holds its points a part at a time
  std::uint64_t table_bytes = 0;  // on the fullest device
  std::uint64_t memory = 0;       // the most that a device may give to the table

  // As in the backend's limits.
  std::uint64_t tile = 1;
  std::uint64_t dealt_tiles = 1;
  std::uint64_t point_bytes = 0;
  unsigned pass_iterations = 1;

  unsigned doublings = 0;   // further copies of the planes, times 2, 4, ..., that a device makes
  bool fixed_work = false;  // as in the request

  /// The passes over the table in each round. The last may have fewer iterations than the others.
  [[nodiscard]] unsigned passes() const { return divide_up(iterations, pass_iterations); }

  /// What a device holds of its memory: the table, and its doubled copies.
  [[nodiscard]] std::uint64_t held_bytes() const { return table_bytes * (doublings + 1); }

  /// The bytes that one tile takes on a device, with all its planes.
  [[nodiscard]] std::uint64_t tile_bytes() const { return tile * shape.planes * point_bytes; }

  /// The most tiles that a device holds at once.
  [[nodiscard]] std::uint64_t resident_tiles() const { return table_bytes / tile_bytes(); }
};

struct PlanRequest {
  std::uint64_t points = 0;
  unsigned devices = 1;
  std::optional<std::uint64_t> memory;  // bounds the table's bytes on each device
  std::optional<unsigned> window;
  std::optional<Split> split;
  std::optional<Shape> shape;  // of a table that exists already
  bool precompute = true;      // false for a single MSM, which a table would not repay
  bool fixed_work = false;     // a zero digit costs as much as any other
  bool last_resort = false;    // a chunk may be one tile, and a table may leave planes unused
};

/// What the planner needs to know of a backend.
class CostModel {
 public:
  struct Limits {
    unsigned min_window = 0;
    unsigned max_window = 0;
    std::uint64_t memory = 0;  // that a device has free for one more table
    std::uint64_t tile = 1;    // a device holds points in multiples of this
    std::optional<std::uint64_t> point_bytes = std::nullopt;  // if not as many as on the host
    unsigned pass_iterations = 1;   // that one pass over the table serves: a card's adders
    std::uint64_t dealt_tiles = 1;  // that are dealt to a device at a time

    /// The widest window for a new table, where that is below max_window. A wider one runs only as
    /// narrower digits.
    std::optional<unsigned> widest_choice = std::nullopt;

    [[nodiscard]] unsigned widest_for_new_table() const {
      return widest_choice.value_or(max_window);
    }
    [[nodiscard]] bool takes(unsigned window) const {
      return window >= min_window && window <= max_window;
    }
  };

  virtual ~CostModel() = default;

  [[nodiscard]] virtual Limits limits() const = 0;

  /// The numbers of iterations that this window can run in.
  [[nodiscard]] virtual std::vector<unsigned> iterations(unsigned /*window*/,
                                                         unsigned /*devices*/) const {
    return {1};
  }

  /// What a plan that is otherwise complete should have as its `doublings`.
  [[nodiscard]] virtual unsigned doublings(const Plan& /*plan*/) const { return 0; }

  /// The time of one MSM on uniform scalars, in any one unit.
  [[nodiscard]] virtual double cost(const Plan& plan) const = 0;
};

/// Not even one chunk of the points fits the request's memory, or the devices'.
struct TooLittleMemory : InputError {
  TooLittleMemory(std::uint64_t memory, std::uint64_t least_bytes);

  std::uint64_t least;
};

/// The cheapest plan that meets the request. Throws InputError if there is none.
Plan choose_plan(const GroupInfo& curve, const PlanRequest& request, const CostModel& model);

}  // namespace optimsm

#include "formats/iden3.hpp"

#include <string>

#include "formats/point_encodings.hpp"
#include "support/errors.hpp"

namespace optimsm::iden3 {
namespace {

using std::to_string;

constexpr std::uint32_t kMaxPower = 31;

// The numbers of the sections.
namespace ptau {
constexpr std::uint32_t kHeader = 1, kPowers = 2, kPowersG2 = 3, kBases = 12, kBasesG2 = 13;
}
namespace zkey {
constexpr std::uint32_t kProtocol = 1, kHeader = 2, kIc = 3, kTerms = 4;
constexpr std::uint32_t kA = 5, kB1 = 6, kB2 = 7, kC = 8, kH = 9;
constexpr std::uint32_t kPlonkPowers = 14, kFflonkPowers = 16;
}  // namespace zkey
namespace wtns {
constexpr std::uint32_t kHeader = 1, kValues = 2;
}

struct Prime {
  const Curve* curve;
  unsigned bytes;
};

/// The next fields: a width, and a prime of that width.
Prime take_prime(Fields& header, const Curve* (*curve_with)(std::span<const std::byte>)) {
  const std::uint32_t bytes = header.u32();
  const Curve* curve = curve_with(header.take(bytes));
  if (curve == nullptr) {
    throw InputError("its header names the field of a curve that optimsm does not have");
  }
  return {curve, bytes};
}

std::size_t point_bytes(const Group& group) {
  return point_layout(group.info(), "montgomery", false).bytes();
}

const Group& take_group(Fields& header) {
  const auto [curve, bytes] = take_prime(header, curve_with_p);
  const Group& group = *group_on(*curve, 1);
  if (2 * std::size_t{bytes} != point_bytes(group)) {
    throw InputError("gives " + std::string(curve->name()) + " coordinates " + to_string(bytes) +
                     " bytes");
  }
  return group;
}

/// A section of points of G2. It is empty if the file lacks it, or optimsm has no G2 of the curve.
Array g2_points(const Container& file, const Group& g1, std::uint32_t section,
                std::uint64_t count) {
  const Group* g2 = group_on(g1.curve(), 2);
  if (g2 == nullptr || file.length(section) == 0) return {};
  return file.array(section, count, point_bytes(*g2), "points");
}

/// Reads a zkey's protocol, curve and sizes, and finds its sections. Leaves `header` after the
/// sizes.
ProvingKey take_key(const Container& file, Fields& header) {
  using enum ProvingKey::Protocol;
  const std::uint32_t protocol = file.fields(zkey::kProtocol).u32();
  const Group& group = take_group(header);
  if (take_prime(header, curve_with_r).curve != &group.curve()) {
    throw InputError("its header takes p from one curve and r from another");
  }
  ProvingKey key{&group, kGroth16, header.u32(), header.u32(), header.u32()};
  const auto points = [&](std::uint32_t section, std::uint64_t count) {
    return file.array(section, count, point_bytes(group), "points");
  };

  switch (protocol) {
    case static_cast<std::uint32_t>(kGroth16):
      if (key.public_values >= key.variables) {
        throw InputError("its header has " + to_string(key.public_values) +
                         " public inputs among " + to_string(key.variables) + " variables");
      }
      key.a = points(zkey::kA, key.variables);
      key.b1 = points(zkey::kB1, key.variables);
      key.b2 = g2_points(file, group, zkey::kB2, key.variables);
      key.c = points(zkey::kC, key.variables - key.public_values - 1);
      key.h = points(zkey::kH, key.domain);
      key.is_provable =
          key.b2.count != 0 && file.length(zkey::kIc) != 0 && file.length(zkey::kTerms) != 0;
      break;
    case static_cast<std::uint32_t>(kPlonk):
      key.protocol = kPlonk;
      key.powers = points(zkey::kPlonkPowers, std::uint64_t{key.domain} + 6);
      break;
    case static_cast<std::uint32_t>(kFflonk):
      key.protocol = kFflonk;
      key.powers = points(zkey::kFflonkPowers, 9 * std::uint64_t{key.domain} + 18);
      break;
    default:
      throw InputError("is a key of protocol " + to_string(protocol) +
                       ", not of Groth16 (1), PLONK (2) or fflonk (10)");
  }
  return key;
}

}  // namespace

PowersOfTau read_ptau(Input input) {
  const Container file(std::move(input), "ptau", 1);
  Fields header = file.fields(ptau::kHeader);
  const Group& group = take_group(header);
  const std::size_t stride = point_bytes(group);
  const std::uint32_t power = header.u32();
  if (power > kMaxPower) {
    throw InputError("its header claims 2^" + to_string(std::uint64_t{power} + 1) +
                     " points; the limit is 2^32");
  }
  const std::uint64_t powers = (std::uint64_t{2} << power) - 1;
  PowersOfTau setup{&group, file.array(ptau::kPowers, powers, stride, "points"), {}};
  setup.powers_g2 = g2_points(file, group, ptau::kPowersG2, std::uint64_t{1} << power);
  setup.bases_g2 = g2_points(file, group, ptau::kBasesG2, powers);
  if (file.length(ptau::kBases) == 0) return setup;

  // Newer snarkjs adds a block of 2^(power + 1) points. It lacks the highest power of tau, and so
  // is no basis, unless the file was cut from a larger ceremony's, which had that power.
  const bool has_top_block = file.length(ptau::kBases) != powers * stride;
  setup.bases = file.array(ptau::kBases, has_top_block ? 2 * powers + 1 : powers, stride, "points");
  const std::uint32_t ceremony_power = header.u32();
  if (power >= ceremony_power) setup.bases.count = powers;
  return setup;
}

ProvingKey read_zkey(Input input) {
  const Container file(std::move(input), "zkey", 1);
  Fields header = file.fields(zkey::kHeader);
  return take_key(file, header);
}

Groth16Key read_groth16_zkey(Input input) {
  const Container file(std::move(input), "zkey", 1);
  Fields header = file.fields(zkey::kHeader);
  Groth16Key key{take_key(file, header)};
  if (key.protocol != ProvingKey::Protocol::kGroth16) {
    throw InputError("is a key of PLONK or fflonk, not of Groth16");
  }
  const Curve& curve = key.group->curve();
  key.g2 = group_on(curve, 2);
  if (key.g2 == nullptr) throw InputError("optimsm has no G2 of " + std::string(curve.name()));
  key.b2 = file.array(zkey::kB2, key.variables, point_bytes(*key.g2), "points");

  const auto take = [&](const Group& group, std::vector<std::byte>& points) {
    std::ranges::copy(header.take(point_bytes(group)), std::back_inserter(points));
  };
  take(*key.group, key.fixed_g1);
  take(*key.group, key.fixed_g1);
  take(*key.g2, key.fixed_g2);
  take(*key.g2, key.gamma);
  take(*key.group, key.fixed_g1);
  take(*key.g2, key.fixed_g2);

  key.ic = file.array(zkey::kIc, key.public_values + 1, point_bytes(*key.group), "points");
  const std::uint32_t terms = file.fields(zkey::kTerms).u32();
  key.terms = file.array(zkey::kTerms, terms, kTermPlaceBytes + key.group->info().scalar_bytes(),
                         "terms", sizeof terms);
  return key;
}

Witness read_wtns(Input input) {
  const Container file(std::move(input), "wtns", 2, Contents::kSecret);
  Fields header = file.fields(wtns::kHeader);
  const auto [curve, bytes] = take_prime(header, curve_with_r);
  return {curve, bytes, file.array(wtns::kValues, header.u32(), bytes, "values")};
}

}  // namespace optimsm::iden3

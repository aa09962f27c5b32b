#include "groth16/key.hpp"

#include <algorithm>
#include <vector>

#include "engine/encodings.hpp"

namespace optimsm::groth16 {
namespace {

constexpr std::array<Points Key::*, kSets> kMembers{&Key::h, &Key::b2, &Key::a, &Key::b1, &Key::c};

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw InputError(otherwise);
}

const Group* g2_beside(const Group& g1) {
  const Group* g2 = group_on(g1.curve(), 2);
  require(g2 != nullptr, "optimsm has no G2 of " + std::string(g1.curve().name()));
  return g2;
}

/// With δ at infinity a proof would not be blinded, and with γ it would hold for any public values.
void require_finite(const Points& points, const std::string& name) {
  for (std::uint64_t i = 0; i < points.size(); ++i) {
    require(!all_zero(points.at(i)), name + " is infinity: the key is damaged");
  }
}

}  // namespace

bool lacks_contribution(const Group& g1, std::span<const std::byte> alpha) {
  std::vector<Limb> generator(g1.info().point_limbs());
  Progress unwatched;
  g1.progression(Limbs<1>{1}, Limbs<1>{0}, generator, {1, unwatched});
  return std::ranges::equal(alpha, std::as_bytes(std::span(generator)));
}

void VerifyingKey::check() const {
  const Group* g1 = alpha.group;
  const Group* g2 = g2_beside(*g1);
  require(g1->info().degree == 1 && ic.group == g1 && beta.group == g2 && gamma.group == g2 &&
              delta.group == g2,
          "beta, gamma and delta must be in G2, and alpha and ic in G1 of the same curve");
  for (const auto& [points, name] :
       {std::pair(&alpha, "alpha"), {&beta, "beta"}, {&gamma, "gamma"}, {&delta, "delta"}}) {
    require(points->size() == 1, std::string(name) + " must be one point");
    require_finite(*points, name);
  }
  require(ic.size() != 0, "ic must have a point for the constant 1");
}

void VerifyingKey::check_bound() const {
  check();
  for (std::uint64_t i = 0; i < ic.size(); ++i) {
    if (!all_zero(ic.at(i))) continue;
    if (lacks_contribution(*alpha.group, std::as_bytes(alpha.limbs))) return;
    throw InputError("ic: point " + std::to_string(i) +
                     " is infinity, so that no proof would be bound to its value: the key is "
                     "damaged, or has a hole of zeros from a download that did not finish");
  }
}

const Points& Key::operator[](Set set) const { return this->*kMembers[set]; }
Points& Key::operator[](Set set) { return this->*kMembers[set]; }

VerifyingKey Key::verifying_key() const {
  return {fixed_g1.only(0), fixed_g2.only(0), gamma, fixed_g2.only(1), ic};
}

void Key::check() const {
  const Group* g1 = a.group;
  const Group* g2 = g2_beside(*g1);
  require(g1->info().degree == 1 && fixed_g1.group == g1 && b1.group == g1 && c.group == g1 &&
              h.group == g1 && fixed_g2.group == g2 && b2.group == g2,
          "fixed_g2 and b2 must be in G2, and the other points in G1 of the same curve");
  require(fixed_g1.size() == 3 && fixed_g2.size() == 2,
          "fixed_g1 must have 3 points, and fixed_g2 2");
  require(b1.size() == a.size() && b2.size() == a.size() && c.size() < a.size(),
          "a, b1 and b2 must be equally long, and longer than c");
  require(ic.size() + c.size() == a.size(), "ic and c together must be as long as a");
  require_finite(fixed_g1, "alpha, beta or delta");
  require_finite(fixed_g2, "beta or delta");
  verifying_key().check();
}

void Key::check_subgroups(Workers workers) const {
  for (const Set set : kSections) {
    const Points& points = (*this)[set];
    if (points.is_checked) continue;
    blaming(name + ": section " + std::string(kSetNames[set]), [&] {
      const std::optional<Rejection> bad = points.group->check_subgroup(points.limbs, workers);
      if (bad) throw RejectedValue("point", *bad);
    });
  }
}

void Key::check_quotient(bool is_given) const {
  if (is_given == (circuit == nullptr)) return;
  throw InputError(name + (is_given
                               ? " has the circuit's matrices, so h must not be given, nor rows"
                               : " has no matrices to compute the quotient from, so h must be "
                                 "given to optimsm_groth16_prove()"));
}

}  // namespace optimsm::groth16

// quotient ZKEY WTNS COPIES THREADS TURNS CODE...: times the quotient of some copies of a circuit
// side by side, for quotient.py. The codes, which are values of OPTIMSM_VECTOR_CODE, take turns.
// Each line is a code, the seconds of one quotient, and a digest of it.

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

#include "groth16/circuit.hpp"

namespace optimsm {
namespace {

template <class T>
std::vector<T> section(const InputFile& file, iden3::Array array, std::size_t stride,
                       std::size_t copies) {
  const std::size_t length = array.count * stride / sizeof(T);
  std::vector<T> all(copies * length);
  for (std::size_t copy = 0; copy < copies; ++copy) {
    file.read(array.offset, std::as_writable_bytes(std::span(all).subspan(copy * length, length)));
  }
  return all;
}

void measure(std::span<char*> arguments) {
  const InputFile zkey(arguments[0]);
  const InputFile wtns(arguments[1]);
  const std::size_t copies = std::stoul(arguments[2]);
  Progress progress;
  const Workers workers{static_cast<unsigned>(std::stoul(arguments[3])), progress};

  iden3::Groth16Key key = iden3::read_groth16_zkey(iden3::Input::of(zkey));
  const iden3::Witness values = iden3::read_wtns(iden3::Input::of(wtns));
  const std::vector witness = section<Limb>(wtns, values.values, values.value_bytes, copies);
  const std::size_t stride = iden3::kTermPlaceBytes + values.value_bytes;
  std::vector terms = section<std::uint32_t>(zkey, key.terms, stride, copies);
  for (std::size_t i = 0; i < copies * key.terms.count; ++i) {
    const std::span term = std::span(terms).subspan(i * stride / sizeof terms[0]);
    term[1] += i / key.terms.count * key.domain;
    term[2] += i / key.terms.count * key.variables;
  }
  key.domain *= copies;
  key.variables *= copies;
  key.terms = {0, copies * key.terms.count};

  const std::span codes = arguments.subspan(5);
  std::vector<std::shared_ptr<const groth16::Circuit>> circuits;
  for (const char* code : codes) {
    setenv("OPTIMSM_VECTOR_CODE", code, 1);
    const iden3::Input input = iden3::Input::of(std::as_bytes(std::span(terms)));
    circuits.push_back(groth16::read_circuit(input, key, progress));
  }
  for (int turn = std::stoi(arguments[4]); turn > 0; --turn) {
    for (std::size_t i = 0; i < codes.size(); ++i) {
      const auto start = std::chrono::steady_clock::now();
      const LimbBuffer h = circuits[i]->quotient(witness, workers);
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
      const Limb digest = std::accumulate(h.limbs.begin(), h.limbs.end(), Limb{},
                                          [](Limb sum, Limb limb) { return 3 * sum + limb; });
      std::cout << codes[i] << ' ' << time.count() << ' ' << digest << '\n';
    }
  }
}

}  // namespace
}  // namespace optimsm

int main(int count, char** arguments) try {
  optimsm::measure(std::span(arguments, count).subspan(1));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

// Puts the transforms and the quotient on standard input and output, for test_polynomials.py.
// Elements are little-endian, and forms are numbered as in poly::Form.
//
//   code CURVE SIZE                        names the code that the domain gets
//   transform CURVE SIZE THREADS FROM TO   changes the form of some polynomials
//   cancel CURVE SIZE THREADS FROM TO      the same for one, but stops at its first tile of results
//   quotient CURVE SIZE THREADS VARIABLES  takes a witness and a zkey's terms
//   terms CURVE SIZE THREADS VARIABLES     takes the same, and gives the terms back
//
// It aborts if a transform frees a buffer that it has not wiped.

#include <malloc.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "groth16/circuit.hpp"
#include "poly/domain_of.hpp"

namespace {
std::atomic<bool> holds_secrets{false};
}

// Only a Buffer is aligned like this.
void* operator new(std::size_t size, std::align_val_t alignment) {
  void* block = memalign(static_cast<std::size_t>(alignment), size);
  return std::memset(block, 0, malloc_usable_size(block));
}

void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  const std::string_view bytes(static_cast<char*>(block), malloc_usable_size(block));
  if (holds_secrets && bytes.find_first_not_of('\0') != std::string_view::npos) std::abort();
  std::free(block);
}

namespace optimsm {
namespace {

poly::Domain domain_on(std::string_view curve, std::size_t size) {
  if (curve == "bn254") return poly::domain_of<Bn254Curve::Scalar>(size);
  if (curve == "bls12-381") return poly::domain_of<Bls12_381Curve::Scalar>(size);
  return poly::domain_of<Mnt4_298Curve::Scalar>(size);
}

void print(std::span<const std::byte> bytes) {
  std::cout << std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

std::vector<Limb> limbs_of(std::span<const std::byte> bytes) {
  std::vector<Limb> limbs(bytes.size() / sizeof(Limb));
  std::ranges::copy(bytes, std::as_writable_bytes(std::span(limbs)).begin());
  return limbs;
}

void use_circuit(std::span<const std::string> words, std::span<const std::byte> input,
                 Workers workers) {
  iden3::Groth16Key key{{.group = &find_group(words[1]),
                         .protocol = iden3::ProvingKey::Protocol::kGroth16,
                         .variables = static_cast<std::uint32_t>(std::stoul(words[4])),
                         .public_values = 0,
                         .domain = static_cast<std::uint32_t>(std::stoul(words[2]))}};
  const std::size_t width = key.group->info().scalar_bytes();
  const std::size_t stride = iden3::kTermPlaceBytes + width;
  key.terms = {key.variables * width, (input.size() - key.variables * width) / stride};
  const auto circuit = groth16::read_circuit(iden3::Input::of(input), key, workers.progress);
  if (words[0] == "terms") {
    circuit->write_terms(print);
  } else {
    print(std::as_bytes(circuit->quotient(limbs_of(input.first(key.terms.offset)), workers).limbs));
  }
}

void answer(std::span<const std::string> words) {
  const poly::Domain domain = domain_on(words[1], std::stoul(words[2]));
  if (words[0] == "code") return print(std::as_bytes(std::span(domain.code())));

  const std::string text = (std::ostringstream() << std::cin.rdbuf()).str();
  const std::span input = std::as_bytes(std::span(text));
  Progress progress;
  const Workers workers{static_cast<unsigned>(std::stoul(words[3])), progress};
  if (words[0] == "quotient" || words[0] == "terms") return use_circuit(words, input, workers);

  const auto from = static_cast<poly::Form>(std::stoi(words[4]));
  const auto to = static_cast<poly::Form>(std::stoi(words[5]));
  std::vector limbs = limbs_of(input);
  holds_secrets = true;
  if (words[0] == "cancel") {
    const auto read = [&](poly::Tile& tile) { tile.load(0, limbs); };
    domain.transform(from, to, 1, read, [&](poly::Tile&) { progress.cancel(); }, workers);
  }
  domain.transform(from, to, limbs, workers);
  if (progress.done() != progress.total()) throw std::logic_error("the progress is not complete");
  print(std::as_bytes(std::span(limbs)));
}

}  // namespace
}  // namespace optimsm

int main(int count, char** arguments) try {
  std::ios::sync_with_stdio(false);
  optimsm::answer(std::vector<std::string>(arguments + 1, arguments + count));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

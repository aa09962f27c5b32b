// witness_user POINTS CURVE BACKEND THREADS: a caller of the C interface that takes commands on its
// standard input, and answers each with a status. It keeps no copy of a witness or of a result.
//
//   open | close                  makes an engine, or frees the newest
//   msm FILE                      computes on the newest
//   prove ZKEY WTNS PROOF PUBLIC  makes a prover, a proof, and frees the prover

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include "optimsm.h"

namespace {

struct Mapping {
  explicit Mapping(const std::string& path) : size(std::filesystem::file_size(path)) {
    const int file = open(path.c_str(), O_RDONLY);
    data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
  }
  ~Mapping() { munmap(data, size); }

  std::size_t size;
  void* data;
};

std::string next() {
  std::string word;
  std::cin >> word;
  return word;
}

optimsm_status msm(optimsm_engine* engine) {
  constexpr std::uint32_t kWidth = 32;
  const Mapping file(next());
  const optimsm_scalars scalars{file.data, file.size / kWidth, 0, kWidth, 0};
  std::array<char, 256> result{};
  const optimsm_status status =
      optimsm_msm(engine, &scalars, 1, "xy", 0, result.data(), result.size(), nullptr);
  explicit_bzero(result.data(), result.size());
  return status;
}

optimsm_status prove(const optimsm_options& options) {
  const auto [zkey, wtns, proof, values] = std::array{next(), next(), next(), next()};
  optimsm_groth16* prover = nullptr;
  optimsm_groth16_load(zkey.c_str(), &options, &prover, nullptr);
  const optimsm_status status = optimsm_groth16_prove_files(prover, wtns.c_str(), proof.c_str(),
                                                            values.c_str(), nullptr, nullptr);
  optimsm_groth16_free(prover);
  return status;
}

}  // namespace

int main(int /*count*/, char** arguments) try {
  const Mapping points(arguments[1]);
  optimsm_options options{};
  options.size = sizeof options;
  options.backend = arguments[3];
  options.threads = std::stoi(arguments[4]);
  options.flags = OPTIMSM_SKIP_SUBGROUP_CHECK | OPTIMSM_NO_PRECOMPUTE | OPTIMSM_VERIFY;

  std::vector<optimsm_engine*> engines;
  for (std::string command; std::cin >> command;) {
    optimsm_status status = OPTIMSM_OK;
    if (command == "open") {
      status = optimsm_engine_create(arguments[2], "montgomery", 0, points.data, points.size,
                                     &options, &engines.emplace_back(), nullptr);
    } else if (command == "close") {
      optimsm_engine_free(engines.back());
      engines.pop_back();
    } else {
      status = command == "msm" ? msm(engines.back()) : prove(options);
    }
    std::cout << status << '\n' << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

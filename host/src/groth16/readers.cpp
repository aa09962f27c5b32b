#include "groth16/readers.hpp"

#include <algorithm>

#include "curve/first_rejection.hpp"
#include "groth16/holes.hpp"
#include "groth16/key_file.hpp"
#include "support/files.hpp"

namespace optimsm::groth16 {
namespace {

using SharedFile = std::shared_ptr<const InputFile>;

constexpr const char* kInMemory = "the zkey";

/// The parts that a verifier needs too.
Key read_start(const iden3::Input& input, const iden3::Groth16Key& header, Workers workers) {
  const auto part = [&](const char* name, const Group& group, const iden3::Input& from,
                        iden3::Array array) {
    return blaming(name,
                   [&] { return read_points(group, from, array, Validation::kSubgroup, workers); });
  };
  Key key;
  key.fixed_g1 =
      part("alpha, beta and delta in G1", *header.group, iden3::Input::of(header.fixed_g1), {0, 3});
  key.fixed_g2 =
      part("beta and delta in G2", *header.g2, iden3::Input::of(header.fixed_g2), {0, 2});
  key.gamma = part("gamma", *header.g2, iden3::Input::of(header.gamma), {0, 1});
  key.ic = part("section ic", *header.group, input, header.ic);
  return key;
}

iden3::Groth16Key zkey_header(const iden3::Input& zkey) {
  std::string start(std::min<std::uint64_t>(zkey.size, kKeyMagic.size()), '\0');
  zkey.read(0, std::as_writable_bytes(std::span(start)));
  if (start == kTableMagic) throw InputError("is a table of one section, and not a whole key");
  if (start == kKeyMagic) throw InputError("is a saved key, which is opened by its path");
  return iden3::read_groth16_zkey(zkey);
}

Key read_whole_zkey(const iden3::Input& input, Validation validation, Workers workers) {
  const iden3::Groth16Key header = zkey_header(input);
  check_domain(header);
  Key key = read_start(input, header, workers);
  const std::array<iden3::Array, kSets> arrays{header.h, header.b2, header.a, header.b1, header.c};
  for (const iden3::Array array : arrays) workers.progress.expect(array.count);
  std::vector<Stretch> sets;
  for (const Set set : kSections) {
    workers.progress.retract(arrays[set].count);
    key[set] = blaming("section " + std::string(kSetNames[set]), [&] {
      const Group& group = set == kB2 ? *header.g2 : *header.group;
      return read_points(group, input, arrays[set], validation, workers);
    });
    sets.push_back({kSetNames[set], key[set]});
  }
  key.circuit = read_circuit(input, header, workers.progress);
  key.check();
  key.verifying_key().check_bound();
  refuse_holes(input, header, sets, workers.progress, key.circuit.get());
  return key;
}

/// Unlike a zkey, a saved key has checksums, so this need not look for holes in it.
Key read_saved_key(const SharedFile& file, Validation validation, Workers workers) {
  const iden3::Input input = iden3::Input::of(*file);
  const KeyFile saved(file);
  saved.check_fixed_points(workers.progress);
  Key key = read_start(input, saved.header(), workers);
  for (const Set set : kSections) {
    key.saved[set] = saved.table(set);
    key[set] = key.saved[set]->first_plane({0, key.saved[set]->size()}, validation, workers);
  }
  key.check();
  if (saved.header().is_provable) {
    check_domain(saved.header());
    saved.check_terms(workers.progress);
    key.circuit = read_circuit(input, saved.header(), workers.progress);
  }
  return key;
}

iden3::Groth16Key header_of(const SharedFile& file, Progress& progress) {
  if (!file->starts_with(kKeyMagic)) return zkey_header(iden3::Input::of(*file));
  const KeyFile saved(file);
  saved.check_fixed_points(progress);
  return saved.header();
}

/// Decodes a piece at a time, so that the file's bytes are never all in memory beside the values.
LimbBuffer read_values(const iden3::Input& wtns, const iden3::Witness& header, std::uint64_t count,
                       bool reduce, Workers workers) {
  constexpr std::size_t kPiece = 2048;
  const std::size_t width = header.value_bytes;
  const std::size_t limbs = header.curve->r().size();
  LimbBuffer values(count * limbs, Contents::kSecret);
  const auto bad = first_rejection(count, kPiece, workers.threads, [&](auto begin, auto end) {
    workers.progress.advance(0);
    const Buffer<std::byte> piece((end - begin) * width, Contents::kSecret);
    wtns.read(header.values.offset + begin * width, piece.span());
    return header.curve->decode_scalars(piece.span(), width,
                                        {.bytes = header.value_bytes, .reduce = reduce},
                                        values.limbs.subspan(begin * limbs, (end - begin) * limbs));
  });
  if (bad) throw RejectedValue("scalar", *bad);
  return values;
}

}  // namespace

Key read_key(const std::string& path, Validation validation, Workers workers) {
  return blaming(path, [&] {
    const SharedFile file = std::make_shared<InputFile>(path);
    Key key = file->starts_with(kKeyMagic)
                  ? read_saved_key(file, validation, workers)
                  : read_whole_zkey(iden3::Input::of(*file), validation, workers);
    file->check_unchanged();
    key.name = path;
    return key;
  });
}

Key read_key(std::span<const std::byte> zkey, Validation validation, Workers workers) {
  return blaming(kInMemory,
                 [&] { return read_whole_zkey(iden3::Input::of(zkey), validation, workers); });
}

iden3::Groth16Key read_key_header(const std::string& path) {
  Progress unwatched;
  return blaming(path, [&] { return header_of(std::make_shared<InputFile>(path), unwatched); });
}

iden3::Groth16Key read_key_header(std::span<const std::byte> zkey) {
  return blaming(kInMemory, [&] { return zkey_header(iden3::Input::of(zkey)); });
}

VerifyingKey read_verifying_key(const std::string& path, Workers workers) {
  return blaming(path, [&] {
    const SharedFile file = std::make_shared<InputFile>(path);
    const iden3::Groth16Key header = header_of(file, workers.progress);
    VerifyingKey key = read_start(iden3::Input::of(*file), header, workers).verifying_key();
    file->check_unchanged();
    key.check_bound();
    return key;
  });
}

LimbBuffer read_witness(const iden3::Input& wtns, const Prover& prover, Progress& progress) {
  const iden3::Witness header = iden3::read_wtns(wtns);
  const Group& group = *prover.key().a.group;
  if (header.curve != &group.curve()) {
    throw InputError("is for the curve " + std::string(header.curve->name()) +
                     ", and the key for " + std::string(group.curve().name()));
  }
  prover.check_length(header.values.count);
  const Workers workers{prover.threads(), progress};
  // No verifier takes a public value that is not reduced.
  read_values(wtns, header, prover.key().ic.size(), false, workers);
  LimbBuffer witness = read_values(wtns, header, header.values.count, true, workers);
  prover.check_witness(witness.limbs, progress);
  return witness;
}

LimbBuffer read_witness(const std::string& wtns, const Prover& prover, Progress& progress) {
  return blaming(wtns, [&] {
    const InputFile file(wtns);
    LimbBuffer witness = read_witness(iden3::Input::of(file), prover, progress);
    file.check_unchanged();
    return witness;
  });
}

}  // namespace optimsm::groth16

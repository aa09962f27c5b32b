// Proving keys, provers and verifiers.

#include "binding.hpp"
#include "groth16/documents.hpp"
#include "groth16/key_file.hpp"
#include "groth16/readers.hpp"

namespace optimsm::python {
namespace {

using OpenProver = std::unique_ptr<groth16::Prover, CloseDevices>;

py::tuple prove(groth16::Prover& prover, const py::buffer& scalars, Name name, Report report) {
  const Bytes witness(scalars);
  const auto [proof, documents] = watched(report, [&](Progress& progress) {
    const groth16::Proof made = prover.prove({.witness = witness.limbs(), .name = name}, progress);
    return std::pair(
        made, groth16::to_json(prover.key(), made.points, prover.public_values(witness.limbs())));
  });
  return py::make_tuple(documents.proof, documents.public_values, proof.stages, proof.warnings);
}

/// The proof is in the encoding xy, and the values are little-endian.
std::optional<std::string> objection(groth16::Verifier& verifier, const py::buffer& proof,
                                     const py::buffer& values, unsigned width) {
  const Bytes points(proof);
  const Bytes records(values);
  return watched(py::none(), [&](Progress& progress) {
    return verifier.objection(points.bytes(), {verifier.key(), "xy", false},
                              {records.bytes(), width}, {.bytes = width}, progress);
  });
}

void bind_verifier(py::module_& module) {
  using namespace groth16;
  py::class_<Verifier>(module, "Verifier")
      .def(py::init([](Name path, unsigned threads) {
        return watched(py::none(), [&](Progress& progress) {
          return std::make_unique<Verifier>(read_verifying_key(path, {threads, progress}), threads,
                                            progress);
        });
      }))
      .def(py::init([](const std::array<Bases, 5>& parts, unsigned threads) {
        const auto part = [&](std::size_t i) { return parts.at(i).table.planes.front(); };
        const VerifyingKey key{part(0), part(1), part(2), part(3), part(4)};
        key.check_bound();
        Progress unwatched;
        return std::make_unique<Verifier>(key, threads, unwatched);
      }))
      .def_property_readonly(
          "curve", [](const Verifier& verifier) { return verifier.key().ic.group->info().name; })
      .def("objection", objection);
}

/// Computes one table at a time, and needs no device that has a model.
void precompute_key(const groth16::Key& key, const EngineOptions& options, AtomicFile& file,
                    Report report) {
  watched(report, [&](Progress& progress) {
    const std::array shapes = groth16::shapes_for_file(key, options, progress);
    const auto work_of = [&](groth16::Set set) { return shapes[set].planes * key[set].size(); };
    for (const groth16::Set set : groth16::kSections) progress.expect(work_of(set));
    const auto table_of = [&](groth16::Set set) {
      progress.retract(work_of(set));
      return precompute(key[set], shapes[set], {options.threads, progress});
    };
    groth16::write_key(key, table_of, file, progress);
  });
}

void bind_key_file(py::module_& module) {
  using namespace groth16;
  py::class_<KeyFile>(module, "KeyFile")
      .def(py::init([](Name path) { return KeyFile(std::make_shared<InputFile>(path)); }))
      .def_property_readonly("version", &KeyFile::version)
      .def_property_readonly("header",
                             [](const KeyFile& file) -> iden3::ProvingKey { return file.header(); })
      .def_property_readonly("tables",
                             [](const KeyFile& file) {
                               py::dict tables;
                               for (const Set set : kSections) {
                                 tables[py::str(kSetNames[set])] = *file.table(set);
                               }
                               return tables;
                             })
      .def("verify", [](const KeyFile& file, unsigned threads, Report report) {
        watched(report, [&](Progress& progress) { file.verify({threads, progress}); });
      });
  module.def("precompute_key", precompute_key);
}

}  // namespace

void bind_groth16(py::module_& module) {
  using namespace groth16;
  py::class_<Stage>(module, "Stage")
      .def_readonly("name", &Stage::name)
      .def_readonly("backend", &Stage::backend)
      .def_readonly("seconds", &Stage::seconds)
      .def_readonly("cycles", &Stage::cycles)
      .def_readonly("clock_mhz", &Stage::clock_mhz);

  py::class_<DeviceHealth>(module, "DeviceHealth")
      .def_readonly("working", &DeviceHealth::working)
      .def_readonly("failures", &DeviceHealth::failures);

  py::class_<Key>(module, "Key")
      .def(py::init([](Name path, bool validate, unsigned threads, Report report) {
        return watched(report, [&](Progress& progress) {
          return read_key(path, to_validation(validate), {threads, progress});
        });
      }))
      .def_property("name", nullptr, [](Key& key, Name name) { key.name = name; })
      .def_property_readonly("curve", [](const Key& key) { return key.a.group->info().name; })
      .def_property_readonly("variables", [](const Key& key) { return key.a.size(); })
      .def_property_readonly("public_values", &Key::public_values)
      .def_property_readonly("domain", [](const Key& key) { return key.h.size(); });

  py::class_<Prover, OpenProver>(module, "Prover")
      .def(py::init([](const Key& key, const EngineOptions& options, Report report) {
        return watched(report, [&](Progress& progress) {
          return OpenProver(new Prover(key, options, progress));
        });
      }))
      .def_property_readonly("backend", [](const Prover& prover) { return prover.backend().name; })
      .def_property_readonly("warnings", &Prover::warnings)
      .def("health", [](const Prover& prover) { return prover.tables().health(); })
      .def("read_witness",
           [](const Prover& prover, Name path) {
             return watched(py::none(), [&](Progress& progress) {
               return read_witness(path, prover, progress);
             });
           })
      .def("decode_witness",
           [](const Prover& prover, const py::buffer& wtns) {
             const Bytes input(wtns);
             return watched(py::none(), [&](Progress& progress) {
               return read_witness(iden3::Input::of(input.bytes()), prover, progress);
             });
           })
      .def("prove", prove)
      .def("check_subgroups",
           [](const Prover& prover, Report report) {
             watched(report, [&](Progress& progress) {
               prover.key().check_subgroups({prover.threads(), progress});
             });
           })
      .def("save", [](const Prover& prover, AtomicFile& file, Report report) {
        watched(report, [&](Progress& progress) { write_key(prover, file, progress); });
      });
  bind_key_file(module);
  bind_verifier(module);
}

}  // namespace optimsm::python

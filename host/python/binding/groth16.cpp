// Proving keys and provers.

#include "binding.hpp"
#include "groth16/snarkjs.hpp"

namespace optimsm::python {
namespace {

using OpenProver = std::unique_ptr<groth16::Prover, CloseDevices>;

py::tuple prove(groth16::Prover& prover, const py::buffer& scalars, Report report) {
  const Bytes witness(scalars);
  const groth16::Proof proof = watched(report, [&](Progress& progress) {
    return prover.prove(witness.limbs(), std::nullopt, progress);
  });
  const groth16::Documents documents = groth16::to_json(prover.key(), proof, witness.limbs());
  return py::make_tuple(documents.proof, documents.public_values, proof.stages, proof.warnings);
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

  py::class_<Key>(module, "Key")
      .def(py::init([](Name path, bool validate, unsigned threads, Report report) {
        return watched(report, [&](Progress& progress) {
          return read_key(path, validate ? Validation::kSubgroup : Validation::kCurve,
                          {threads, progress});
        });
      }))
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
      .def("read_witness",
           [](const Prover& prover, Name path) {
             return watched(py::none(), [&](Progress& progress) {
               return read_witness(path, prover, progress);
             });
           })
      .def("check_witness",
           [](const Prover& prover, const py::buffer& values) {
             Progress unwatched;
             prover.check_witness(Bytes(values).limbs(), unwatched);
           })
      .def("prove", prove);
}

}  // namespace optimsm::python

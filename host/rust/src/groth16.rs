//! Groth16 proofs for the keys and circuits of ark-groth16.

use std::{marker::PhantomData, path::Path, ptr, slice};

use ark_ec::pairing::Pairing;
use ark_ff::Zero;
use ark_groth16::r1cs_to_qap::{LibsnarkReduction, R1CSToQAP};
use ark_groth16::{Groth16, Proof, ProvingKey, VerifyingKey};
use ark_poly::GeneralEvaluationDomain;
use ark_relations::gr1cs::{
    ConstraintSynthesizer, ConstraintSystem, OptimizationGoal, R1CS_PREDICATE_LABEL,
    SynthesisError, SynthesisMode,
};
use ark_std::rand::{Rng, SeedableRng, rngs::StdRng};
use zeroize::{Zeroize, Zeroizing};

use crate::{Cancel, Error, Options, Point, Result, ffi};
use crate::{error::checked, group::Group, key::Key, strings::lasting};

/// A proving key with its tables, resident on a backend. Threads may use it at once.
///
/// `Q` is the reduction to a QAP that the key was made for.
pub struct Prover<E: Pairing, Q = LibsnarkReduction> {
    key: Key,
    g1: Group<E::G1Affine>,
    g2: Group<E::G2Affine>,
    verifying_key: VerifyingKey<E>,
    reduction: PhantomData<fn() -> Q>,
}

impl<E: Pairing> Prover<E>
where
    E::G1Affine: Point<Scalar = E::ScalarField>,
    E::G2Affine: Point,
{
    /// Checks the key's points and precomputes their tables, on BN254 or BLS12-381.
    pub fn new(key: &ProvingKey<E>, options: &Options) -> Result<Self> {
        Self::with_reduction(key, options)
    }

    /// Opens a key that was saved with its tables, or snarkjs's zkey.
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::load_with_reduction(path, options)
    }
}

impl<E: Pairing, Q: R1CSToQAP> Prover<E, Q>
where
    E::G1Affine: Point<Scalar = E::ScalarField>,
    E::G2Affine: Point,
{
    /// The same for a key of another reduction, such as one that ark-circom has read from a zkey.
    pub fn with_reduction(key: &ProvingKey<E>, options: &Options) -> Result<Self> {
        let (g1, g2) = (Group::find()?, Group::find()?);
        let fixed_g1 = [key.vk.alpha_g1, key.beta_g1, key.delta_g1];
        let fixed_g2 = [key.vk.beta_g2, key.vk.delta_g2];
        let arrays = [
            g1.points(&fixed_g1),
            g2.points(&fixed_g2),
            g1.points(&key.a_query),
            g1.points(&key.b_g1_query),
            g2.points(&key.b_g2_query),
            g1.points(&key.l_query),
            g1.points(&key.h_query),
            g2.points(slice::from_ref(&key.vk.gamma_g2)),
            g1.points(&key.vk.gamma_abc_g1),
        ];
        let [fixed_g1, fixed_g2, a, b1, b2, c, h, gamma, ic] =
            arrays.each_ref().map(|array| &raw const array.described);
        let described = ffi::optimsm_groth16_key {
            size: size_of::<ffi::optimsm_groth16_key>(),
            fixed_g1,
            fixed_g2,
            a,
            b1,
            b2,
            c,
            h,
            gamma,
            ic,
        };
        // SAFETY: both structs, and all that they point to, outlive the call.
        let key = Key::open(options, |native, raw, message| unsafe {
            ffi::optimsm_groth16_new(&described, native, raw, message)
        })?;
        Self::holding(key, g1, g2)
    }

    /// Like [`Prover::load`], for a key of another reduction. A file does not record its reduction.
    pub fn load_with_reduction(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let (g1, g2) = (Group::find()?, Group::find()?);
        Self::holding(Key::load(path.as_ref(), options)?, g1, g2)
    }

    /// Writes the whole key with its tables. A file of that name stays whole until the new one is.
    ///
    /// One that is read-only, or may be a key of another format, a setup or a witness, is an error.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.key.save(path.as_ref(), None)
    }

    /// Like [`Self::save`], but stops soon after `cancel` is triggered, and then writes no file.
    pub fn save_cancellable(&self, path: impl AsRef<Path>, cancel: &Cancel) -> Result<()> {
        self.key.save(path.as_ref(), Some(cancel))
    }

    /// The key that verifies its proofs.
    pub fn verifying_key(&self) -> &VerifyingKey<E> {
        &self.verifying_key
    }

    fn holding(key: Key, g1: Group<E::G1Affine>, g2: Group<E::G2Affine>) -> Result<Self> {
        // SAFETY: the name lasts as long as the process.
        let (found, wanted) = (unsafe { lasting(key.info.curve) }, g1.name());
        if found != wanted {
            return Err(Error::Input(format!(
                "the key is for the curve {found:?}, not {wanted:?}"
            )));
        }
        if E::G1Affine::ENCODING != E::G2Affine::ENCODING {
            return Err(Error::Input("the types of G1 and G2 must have one encoding".into()));
        }
        let mut prover =
            Self { key, g1, g2, verifying_key: VerifyingKey::default(), reduction: PhantomData };
        prover.verifying_key = prover.exported()?;
        Ok(prover)
    }

    fn exported(&self) -> Result<VerifyingKey<E>> {
        let (raw, inputs) = (self.key.raw, self.key.info.public_values as usize + 1);
        let (g1, g2) = (self.g1.size(), self.g2.size());
        let mut bytes = vec![0u8; (1 + inputs) * g1 + 3 * g2];
        let (encoding, room) = (E::G1Affine::ENCODING.as_ptr(), bytes.len());
        let points = bytes.as_mut_ptr().cast();
        // SAFETY: the prover is open, and there is so much room.
        checked(&self.key.warn, |message| unsafe {
            ffi::optimsm_groth16_export_verifying_key(raw, encoding, 0, points, room, message)
        })?;
        let in_g2 = |index: usize| Point::from_encoded(&bytes[g1 + index * g2..][..g2]);
        Ok(VerifyingKey {
            alpha_g1: Point::from_encoded(&bytes[..g1]),
            beta_g2: in_g2(0),
            gamma_g2: in_g2(1),
            delta_g2: in_g2(2),
            gamma_abc_g1: bytes[g1 + 3 * g2..].chunks(g1).map(Point::from_encoded).collect(),
        })
    }

    /// Synthesises the circuit and proves it. arkworks computes the quotient, unless the key came
    /// from a zkey, and the library verifies the proof.
    ///
    /// The library blinds the proof from the operating system's generator. `rng` rerandomises it
    /// on top of that, so a weak one does no harm, and a seeded one does not fix the proof.
    pub fn prove(
        &self,
        circuit: impl ConstraintSynthesizer<E::ScalarField>,
        rng: &mut impl Rng,
    ) -> Result<Proof<E>> {
        self.prove_circuit(circuit, rng, None)
    }

    /// Like [`Self::prove`], but the MSMs stop soon after `cancel` is triggered. arkworks first
    /// finishes the synthesis and the quotient. The prover stays usable.
    pub fn prove_cancellable(
        &self,
        circuit: impl ConstraintSynthesizer<E::ScalarField>,
        rng: &mut impl Rng,
        cancel: &Cancel,
    ) -> Result<Proof<E>> {
        self.prove_circuit(circuit, rng, Some(cancel))
    }

    fn prove_circuit(
        &self,
        circuit: impl ConstraintSynthesizer<E::ScalarField>,
        rng: &mut impl Rng,
        cancel: Option<&Cancel>,
    ) -> Result<Proof<E>> {
        let system = ConstraintSystem::new_ref();
        system.set_optimization_goal(OptimizationGoal::Constraints);
        system.set_mode(SynthesisMode::Prove {
            construct_matrices: true,
            generate_lc_assignments: false,
        });
        let synthesis = circuit.generate_constraints(system.clone()).map(|()| system.finalize());
        let mut system = system.borrow_mut().ok_or(SynthesisError::MissingCS)?;
        let values = &mut system.assignments;
        let witness =
            Zeroizing::new([&values.instance_assignment[..], &values.witness_assignment].concat());
        values.witness_assignment.zeroize();

        synthesis?;
        let proof = if self.key.info.has_matrices == 0 {
            let h = Zeroizing::new(Q::witness_map_from_matrices::<_, GeneralEvaluationDomain<_>>(
                &system.to_matrices()?[R1CS_PREDICATE_LABEL],
                system.num_instance_variables(),
                system.num_constraints(),
                &witness,
            )?);
            let h = trimmed(&h, self.key.info.h_points as usize)?;
            self.prove_values(&witness, Some(h), cancel)?
        } else {
            self.prove_values(&witness, None, cancel)?
        };
        // arkworks draws until it has factors that it can use, which a stuck generator never gives.
        let mut stream = StdRng::from_seed(rng.r#gen());
        Ok(Groth16::<E, Q>::rerandomize_proof(&self.verifying_key, &proof, &mut stream))
    }

    fn prove_values(
        &self,
        witness: &[E::ScalarField],
        h: Option<&[E::ScalarField]>,
        cancel: Option<&Cancel>,
    ) -> Result<Proof<E>> {
        let mut bytes = vec![0u8; 2 * self.g1.size() + self.g2.size()];
        let (witness, h) = (self.g1.scalars(witness, 0), h.map(|h| self.g1.scalars(h, 0)));
        let request = ffi::optimsm_groth16_request {
            size: size_of::<ffi::optimsm_groth16_request>(),
            witness: &witness,
            h: h.as_ref().map_or(ptr::null(), ptr::from_ref),
            encoding: E::G1Affine::ENCODING.as_ptr(),
            proof: bytes.as_mut_ptr().cast(),
            proof_size: bytes.len(),
            cancel: Cancel::raw(cancel),
            compressed: 0,
            reserved: 0,
        };
        // SAFETY: the request, and all that it points to, outlives the call.
        checked(&self.key.warn, |message| unsafe {
            ffi::optimsm_groth16_prove(self.key.raw, &request, message)
        })?;
        let (a, rest) = bytes.split_at(self.g1.size());
        let (b, c) = rest.split_at(self.g2.size());
        Ok(Proof {
            a: Point::from_encoded(a),
            b: Point::from_encoded(b),
            c: Point::from_encoded(c),
        })
    }
}

/// arkworks's own reduction gives one coefficient more than the key has points.
fn trimmed<F: Zero>(h: &[F], points: usize) -> Result<&[F]> {
    let (h, top) = h
        .split_at_checked(points)
        .filter(|(_, top)| top.len() <= 1)
        .ok_or_else(|| Error::Input("the key is for a circuit of another size".into()))?;
    if top.iter().all(Zero::is_zero) { Ok(h) } else { Err(SynthesisError::Unsatisfiable.into()) }
}

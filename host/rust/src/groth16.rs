//! Groth16 proofs for the keys and circuits of ark-groth16.

use std::{marker::PhantomData, ptr, slice};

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

use crate::error::checked;
use crate::point::{Encoded, Group};
use crate::{Cancel, Error, Options, Point, Result, Warn, ffi};

/// A proving key with its tables, resident on a backend. Threads may use it at once.
///
/// `Q` is the reduction to a QAP that the key was made for.
pub struct Prover<E: Pairing, Q = LibsnarkReduction> {
    raw: *mut ffi::optimsm_groth16,
    g1: Group<E::G1Affine>,
    g2: Group<E::G2Affine>,
    verifying_key: VerifyingKey<E>,
    quotient_len: usize,
    warn: Warn,
    reduction: PhantomData<Q>,
}

// SAFETY: the library lets any thread use or free a prover, and locks it itself.
unsafe impl<E: Pairing, Q> Send for Prover<E, Q> {}
// SAFETY: likewise.
unsafe impl<E: Pairing, Q> Sync for Prover<E, Q> {}

impl<E: Pairing> Prover<E>
where
    E::G1Affine: Point<Scalar = E::ScalarField>,
    E::G2Affine: Point,
{
    /// Checks the key's points and precomputes their tables, on BN254 or BLS12-381.
    pub fn new(key: &ProvingKey<E>, options: &Options) -> Result<Self> {
        Self::with_reduction(key, options)
    }
}

impl<E: Pairing, Q: R1CSToQAP> Prover<E, Q>
where
    E::G1Affine: Point<Scalar = E::ScalarField>,
    E::G2Affine: Point,
{
    /// The same for a key of another reduction, such as one that ark-circom has read from a zkey.
    pub fn with_reduction(key: &ProvingKey<E>, options: &Options) -> Result<Self> {
        let mut prover = Self {
            raw: ptr::null_mut(),
            g1: Group::find()?,
            g2: Group::find()?,
            verifying_key: key.vk.clone(),
            quotient_len: key.h_query.len(),
            warn: options.warn.clone(),
            reduction: PhantomData,
        };
        let fixed_g1 = [key.vk.alpha_g1, key.beta_g1, key.delta_g1];
        let fixed_g2 = [key.vk.beta_g2, key.vk.delta_g2];
        let arrays = [
            prover.g1.points(&fixed_g1),
            prover.g2.points(&fixed_g2),
            prover.g1.points(&key.a_query),
            prover.g1.points(&key.b_g1_query),
            prover.g2.points(&key.b_g2_query),
            prover.g1.points(&key.l_query),
            prover.g1.points(&key.h_query),
            prover.g2.points(slice::from_ref(&key.vk.gamma_g2)),
            prover.g1.points(&key.vk.gamma_abc_g1),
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
        options.lend(|native| {
            // SAFETY: both structs, and all that they point to, outlive the call.
            checked(&prover.warn, |message| unsafe {
                ffi::optimsm_groth16_new(&described, native, &mut prover.raw, message)
            })
        })?;
        Ok(prover)
    }

    /// Synthesises the circuit and proves it. arkworks computes the quotient, and the library
    /// verifies the proof.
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
        let matrices = synthesis.and_then(|()| system.to_matrices());
        let values = &mut system.assignments;
        let witness =
            Zeroizing::new([&values.instance_assignment[..], &values.witness_assignment].concat());
        values.witness_assignment.zeroize();

        let h = Zeroizing::new(Q::witness_map_from_matrices::<_, GeneralEvaluationDomain<_>>(
            &matrices?[R1CS_PREDICATE_LABEL],
            system.num_instance_variables(),
            system.num_constraints(),
            &witness,
        )?);
        let proof = self.prove_values(&witness, &h, cancel)?;
        // arkworks draws until it has factors that it can use, which a stuck generator never gives.
        let mut stream = StdRng::from_seed(rng.r#gen());
        Ok(Groth16::<E, Q>::rerandomize_proof(&self.verifying_key, &proof, &mut stream))
    }

    fn prove_values(
        &self,
        witness: &[E::ScalarField],
        h: &[E::ScalarField],
        cancel: Option<&Cancel>,
    ) -> Result<Proof<E>> {
        // arkworks's own reduction gives one coefficient more than the key has points.
        let (h, top) = h
            .split_at_checked(self.quotient_len)
            .filter(|(_, top)| top.len() <= 1)
            .ok_or_else(|| Error::Input("the key is for a circuit of another size".into()))?;
        if !top.iter().all(Zero::is_zero) {
            return Err(SynthesisError::Unsatisfiable.into());
        }
        let mut bytes = vec![0u8; 2 * self.g1.size() + self.g2.size()];
        let (witness, h) = (self.g1.scalars(witness, 0), self.g1.scalars(h, 0));
        let request = ffi::optimsm_groth16_request {
            size: size_of::<ffi::optimsm_groth16_request>(),
            witness: &witness,
            h: &h,
            encoding: E::G1Affine::ENCODING.as_ptr(),
            proof: bytes.as_mut_ptr().cast(),
            proof_size: bytes.len(),
            cancel: Cancel::raw(cancel),
            compressed: 0,
            reserved: 0,
        };
        // SAFETY: the request, and all that it points to, outlives the call.
        checked(&self.warn, |message| unsafe {
            ffi::optimsm_groth16_prove(self.raw, &request, message)
        })?;
        let (a, rest) = bytes.split_at(self.g1.size());
        let (b, c) = rest.split_at(self.g2.size());
        Ok(Proof { a: Encoded::decode(a), b: Encoded::decode(b), c: Encoded::decode(c) })
    }
}

impl<E: Pairing, Q> Drop for Prover<E, Q> {
    fn drop(&mut self) {
        // SAFETY: no call can be running, and a null prover is ignored.
        unsafe { ffi::optimsm_groth16_free(self.raw) }
    }
}

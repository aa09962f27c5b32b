//! Races ark-groth16's prover against ours, and prints the best seconds of each.

use std::time::Instant;

use ark_bn254::{Bn254, Fr};
use ark_ff::Field;
use ark_groth16::{Groth16, prepare_verifying_key};
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
use ark_std::test_rng;
use optimsm::{Options, groth16::Prover};

const CONSTRAINTS: usize = (1 << 16) - 2;
const TURNS: usize = 5;

/// Each value is the square of the one before, so all but the first few are as wide as the field.
struct Squares;

impl ConstraintSynthesizer<Fr> for Squares {
    fn generate_constraints(self, system: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
        let mut value = Fr::from(3);
        let mut x = system.new_input_variable(|| Ok(value))?;
        for _ in 0..CONSTRAINTS {
            let square = system.new_witness_variable(|| Ok(*value.square_in_place()))?;
            system.enforce_r1cs_constraint(|| x.into(), || x.into(), || square.into())?;
            x = square;
        }
        Ok(())
    }
}

pub fn race() -> Result<(), Box<dyn std::error::Error>> {
    let rng = &mut test_rng();
    let key = Groth16::<Bn254>::generate_random_parameters_with_reduction(Squares, rng)?;
    let prover = Prover::new(&key, &Options { backend: "cpu".into(), ..Options::default() })?;
    let verifying_key = prepare_verifying_key(&key.vk);
    let mut best = [f64::INFINITY; 2];
    for turn in 0..2 * TURNS {
        let began = Instant::now();
        let proof = match turn % 2 {
            0 => Groth16::<Bn254>::create_random_proof_with_reduction(Squares, &key, rng)?,
            _ => prover.prove(Squares, rng)?,
        };
        best[turn % 2] = best[turn % 2].min(began.elapsed().as_secs_f64());
        assert!(Groth16::<Bn254>::verify_proof(&verifying_key, &proof, &[Fr::from(3)])?);
    }
    println!("{} {}", best[0], best[1]);
    Ok(())
}

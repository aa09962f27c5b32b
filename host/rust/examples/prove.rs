//! Proves knowledge of a secret whose repeated square is public, and has arkworks verify that.
//!
//! Its argument is the backend, which is `auto` unless one is given.

use ark_bn254::{Bn254, Fr};
use ark_ff::Field;
use ark_groth16::{Groth16, prepare_verifying_key};
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
use ark_std::rand::rngs::OsRng;
use optimsm::{Options, groth16::Prover};

const SQUARINGS: usize = 100;

#[derive(Clone, Copy)]
struct Squares(Fr);

impl ConstraintSynthesizer<Fr> for Squares {
    fn generate_constraints(self, system: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
        let mut value = self.0;
        let mut x = system.new_witness_variable(|| Ok(value))?;
        for step in 1..=SQUARINGS {
            value.square_in_place();
            let square = match step {
                SQUARINGS => system.new_input_variable(|| Ok(value))?,
                _ => system.new_witness_variable(|| Ok(value))?,
            };
            system.enforce_r1cs_constraint(|| x.into(), || x.into(), || square.into())?;
            x = square;
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let circuit = Squares(Fr::from(3));
    let key = Groth16::<Bn254>::generate_random_parameters_with_reduction(circuit, &mut OsRng)?;

    let backend = std::env::args().nth(1).unwrap_or("auto".into());
    let prover = Prover::new(&key, &Options { backend, ..Options::default() })?;
    let proof = prover.prove(circuit, &mut OsRng)?;

    let public = (0..SQUARINGS).fold(circuit.0, |value, _| value.square());
    let verifying_key = prepare_verifying_key(&key.vk);
    println!("verified: {}", Groth16::<Bn254>::verify_proof(&verifying_key, &proof, &[public])?);
    Ok(())
}

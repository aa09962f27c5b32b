//! Proves with ark-circom or taceo-groth16 for contenders.py, which describes the exchange.

use std::io::{self, BufReader};
use std::{env, error::Error, fs, fs::File, time::Instant};

use ark_bn254::{Bn254, Fr};
use ark_groth16::Proof;
use ark_std::{UniformRand, rand::rngs::OsRng};
use taceo_circom_types::{CheckElement, Witness, groth16};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Answers each request with the time that `prove` takes, given the two blinding scalars.
fn serve(prove: impl Fn(Fr, Fr) -> Outcome<Proof<Bn254>>) -> Outcome<()> {
    for request in io::stdin().lines() {
        let began = Instant::now();
        let proof = prove(Fr::rand(&mut OsRng), Fr::rand(&mut OsRng))?;
        let elapsed = began.elapsed();
        fs::write(request?, serde_json::to_vec(&groth16::Proof::from(proof))?)?;
        println!("{:.9}", elapsed.as_secs_f64());
    }
    Ok(())
}

fn serve_ark_circom(mut zkey: BufReader<File>, witness: &[Fr]) -> Outcome<()> {
    type Prover = ark_groth16::Groth16<Bn254, ark_circom::CircomReduction>;
    let (key, index) = ark_circom::read_zkey(&mut zkey)?;
    let (inputs, constraints) = (index.num_instance_variables, index.num_constraints);
    let matrices = [index.a, index.b, index.c];
    serve(|r, s| {
        Ok(Prover::create_proof_with_reduction_and_matrices(
            &key,
            r,
            s,
            &matrices,
            inputs,
            constraints,
            witness,
        )?)
    })
}

/// It checks no point of the key, which is its fastest setting.
fn serve_taceo(zkey: BufReader<File>, witness: &[Fr]) -> Outcome<()> {
    use taceo_groth16::{CircomReduction, Groth16};
    let (matrices, key) = groth16::Zkey::<Bn254>::from_reader(zkey, CheckElement::No)?.into();
    serve(|r, s| Ok(Groth16::<Bn254>::prove::<CircomReduction>(&key, r, s, &matrices, witness)?))
}

fn main() -> Outcome<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [prover, zkey, wtns] = &arguments[..] else {
        return Err("usage: rust-provers ark-circom|taceo-groth16 ZKEY WTNS".into());
    };
    let zkey = BufReader::new(File::open(zkey)?);
    let witness = Witness::<Fr>::from_reader(BufReader::new(File::open(wtns)?))?.values;
    match prover.as_str() {
        "ark-circom" => serve_ark_circom(zkey, &witness),
        "taceo-groth16" => serve_taceo(zkey, &witness),
        _ => Err(format!("there is no prover {prover}").into()),
    }
}

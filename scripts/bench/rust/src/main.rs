//! Times the MSM of blst, arkworks or our crate for scripts/bench/peers.py, which describes the
//! exchange.

mod groth16;

use std::{env, error::Error, fs, io, time::Duration, time::Instant};

use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ec::{CurveGroup, VariableBaseMSM};
use ark_ff::{BigInteger, Field, PrimeField};
use blst::{MultiPoint, min_pk, min_sig};

const COUNT_BYTES: usize = 4;
const SCALAR_BYTES: usize = 32;
const SCALAR_BITS: usize = 255;

type Outcome = Result<(), Box<dyn Error>>;

/// Answers each request with the time and the encoded sum that `msm` gives for its scalars.
fn serve(msm: impl Fn(&[u8]) -> (Duration, Vec<u8>)) -> Outcome {
    for request in io::stdin().lines() {
        let (elapsed, sum) = msm(&fs::read(request?)?);
        println!("{:.9} {}", elapsed.as_secs_f64(), hex::encode(sum));
    }
    Ok(())
}

/// The safe wrapper calls a point a public key: of G1 in `min_pk`, and of G2 in `min_sig`.
macro_rules! serve_blst {
    ($scheme:ident, $affine:ty, $points:expr) => {{
        let decode = |record| $scheme::PublicKey::deserialize(record).expect("a point").into();
        let bases: Vec<$affine> = $points.chunks(size_of::<$affine>()).map(decode).collect();
        serve(|scalars| {
            let began = Instant::now();
            let sum = bases[..scalars.len() / SCALAR_BYTES].mult(scalars, SCALAR_BITS);
            let elapsed = began.elapsed();
            (elapsed, $scheme::AggregatePublicKey::from(sum).to_public_key().serialize().to_vec())
        })
    }};
}

fn serve_arkworks<C: SWCurveConfig>(points: &[u8], is_ours: bool) -> Outcome {
    type Prime<F> = <F as Field>::BasePrimeField;
    let width = Prime::<C::BaseField>::MODULUS_BIT_SIZE.div_ceil(8) as usize;
    let half = width * C::BaseField::extension_degree() as usize;
    let coordinate = |bytes: &[u8]| {
        let parts = bytes.rchunks(width).map(Prime::<C::BaseField>::from_be_bytes_mod_order);
        C::BaseField::from_base_prime_field_elems(parts).expect("a coordinate")
    };
    let decode =
        |xy: &[u8]| Affine::new_unchecked(coordinate(&xy[..half]), coordinate(&xy[half..]));
    let bases: Vec<Affine<C>> = points.chunks(2 * half).map(decode).collect();
    let options = optimsm::Options { backend: "cpu".into(), ..Default::default() };
    let engine = is_ours.then(|| optimsm::Engine::new(&bases, &options)).transpose()?;
    serve(|bytes| {
        let scalars: Vec<_> =
            bytes.chunks(SCALAR_BYTES).map(C::ScalarField::from_le_bytes_mod_order).collect();
        let began = Instant::now();
        let sum = match &engine {
            Some(engine) => engine.msm(&scalars).expect("a sum"),
            None => Projective::msm_unchecked(&bases[..scalars.len()], &scalars),
        };
        let elapsed = began.elapsed();
        let sum = sum.into_affine();
        let parts = [sum.y, sum.x].map(|c| c.to_base_prime_field_elements().collect::<Vec<_>>());
        (elapsed, parts.concat().iter().rev().flat_map(|p| p.into_bigint().to_bytes_be()).collect())
    })
}

fn main() -> Outcome {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [library, curve, path] = &arguments[..] else {
        return match arguments.concat().as_str() {
            "groth16" => groth16::race(),
            _ => Err("usage: rust-peers (blst|arkworks|optimsm CURVE POINTS | groth16)".into()),
        };
    };
    let (points, is_ours) = (&fs::read(path)?[COUNT_BYTES..], library == "optimsm");
    match (library.as_str(), curve.as_str()) {
        ("blst", "bls12-381") => serve_blst!(min_pk, blst::blst_p1_affine, points),
        ("blst", _) => serve_blst!(min_sig, blst::blst_p2_affine, points),
        (_, "bls12-381") => serve_arkworks::<ark_bls12_381::g1::Config>(points, is_ours),
        (_, "bls12-381-g2") => serve_arkworks::<ark_bls12_381::g2::Config>(points, is_ours),
        (_, "bn254") => serve_arkworks::<ark_bn254::g1::Config>(points, is_ours),
        (_, "bn254-g2") => serve_arkworks::<ark_bn254::g2::Config>(points, is_ours),
        _ => Err(format!("there is no curve {curve}").into()),
    }
}

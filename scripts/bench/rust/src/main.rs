//! Times the MSM of blst or arkworks for scripts/bench/peers.py, which describes the exchange.

use std::{env, fs, io, time::Duration, time::Instant};

use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ec::{CurveGroup, VariableBaseMSM};
use ark_ff::{BigInteger, PrimeField};
use blst::{MultiPoint, blst_p1_affine, min_pk};

const COUNT_BYTES: usize = 4;
const SCALAR_BYTES: usize = 32;

/// Answers each request with the time and the encoded sum that `msm` gives for its scalars.
fn serve(msm: impl Fn(&[u8]) -> (Duration, Vec<u8>)) -> io::Result<()> {
    for request in io::stdin().lines() {
        let (elapsed, sum) = msm(&fs::read(request?)?);
        println!("{:.9} {}", elapsed.as_secs_f64(), hex::encode(sum));
    }
    Ok(())
}

fn serve_blst(points: &[u8]) -> io::Result<()> {
    const POINT_BYTES: usize = 96;
    const SCALAR_BITS: usize = 255;
    // The safe wrapper calls a point of G1 a public key.
    let decode = |record| min_pk::PublicKey::deserialize(record).expect("a point").into();
    let bases: Vec<blst_p1_affine> = points.chunks(POINT_BYTES).map(decode).collect();
    serve(|scalars| {
        let began = Instant::now();
        let sum = bases[..scalars.len() / SCALAR_BYTES].mult(scalars, SCALAR_BITS);
        let elapsed = began.elapsed();
        (elapsed, min_pk::AggregatePublicKey::from(sum).to_public_key().serialize().to_vec())
    })
}

fn serve_arkworks<C: SWCurveConfig<BaseField: PrimeField>>(points: &[u8]) -> io::Result<()> {
    let width = C::BaseField::MODULUS_BIT_SIZE.div_ceil(8) as usize;
    let coordinate = C::BaseField::from_be_bytes_mod_order;
    let decode =
        |xy: &[u8]| Affine::new_unchecked(coordinate(&xy[..width]), coordinate(&xy[width..]));
    let bases: Vec<Affine<C>> = points.chunks(2 * width).map(decode).collect();
    serve(|bytes| {
        let scalars: Vec<_> =
            bytes.chunks(SCALAR_BYTES).map(C::ScalarField::from_le_bytes_mod_order).collect();
        let began = Instant::now();
        let sum = Projective::msm_unchecked(&bases[..scalars.len()], &scalars);
        let elapsed = began.elapsed();
        let sum = sum.into_affine();
        (elapsed, [sum.x, sum.y].map(|value| value.into_bigint().to_bytes_be()).concat())
    })
}

fn main() -> io::Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let read = |path| fs::read(path).map(|mut bytes| bytes.split_off(COUNT_BYTES));
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["blst", "bls12-381", points] => serve_blst(&read(points)?),
        ["arkworks", "bls12-381", points] => {
            serve_arkworks::<ark_bls12_381::g1::Config>(&read(points)?)
        }
        ["arkworks", "bn254", points] => serve_arkworks::<ark_bn254::g1::Config>(&read(points)?),
        _ => Err(io::Error::other("usage: rust-peers blst|arkworks CURVE POINTS")),
    }
}

//! halo2curves's points, whose raw bytes are the encoding `montgomery`.

use std::ffi::CStr;

use halo2curves::group::{ff::Field, prime::PrimeCurveAffine};
use halo2curves::{bls12381, bn256, grumpkin, pasta, serde::SerdeObject};

use crate::point::{Encoded, Point};

macro_rules! points {
    ($($affine:ty),*) => {$(
        impl Point for $affine {
            type Scalar = <Self as PrimeCurveAffine>::Scalar;
            type Sum = <Self as PrimeCurveAffine>::Curve;
        }

        impl Encoded for $affine {
            const ENCODING: &CStr = c"montgomery";

            fn encode(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_raw_bytes());
            }

            fn decode(bytes: &[u8]) -> Self {
                Self::from_raw_bytes_unchecked(bytes)
            }

            fn samples() -> [Self; 3] {
                let once = Self::generator();
                [Self::identity(), once, (once + once).into()]
            }

            fn scalar_sample() -> (<Self as Point>::Scalar, Vec<u8>) {
                let two = <Self as Point>::Scalar::from(2);
                (two, two.pow([256 + 1]).to_bytes().to_vec())
            }
        }
    )*};
}

points!(
    bn256::G1Affine,
    bn256::G2Affine,
    bls12381::G1Affine,
    bls12381::G2Affine,
    grumpkin::G1Affine,
    pasta::PallasAffine,
    pasta::VestaAffine
);

//! arkworks's points, in the encoding `xy`: big-endian, with c1 before c0, and zeros at infinity.

use std::ffi::CStr;

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ff::{BigInteger, Field, PrimeField};

use crate::Point;

type Prime<C> = <<C as ark_ec::CurveConfig>::BaseField as Field>::BasePrimeField;

fn width<C: SWCurveConfig>() -> usize {
    Prime::<C>::MODULUS_BIT_SIZE.div_ceil(8) as usize
}

// SAFETY: an element of arkworks's fields is an array of limbs, so a point with the size of its
// coordinates has no room for padding.
unsafe impl<C: SWCurveConfig> Point for Affine<C> {
    type Scalar = C::ScalarField;
    type Sum = Projective<C>;

    const ENCODING: &CStr = c"xy";

    fn append_encoded(&self, bytes: &mut Vec<u8>) {
        let (x, y) = self.xy().unwrap_or_default();
        for coordinate in [x, y] {
            let parts: Vec<_> = coordinate.to_base_prime_field_elements().collect();
            for part in parts.iter().rev() {
                let limbs = part.into_bigint().to_bytes_be();
                bytes.extend(&limbs[limbs.len() - width::<C>()..]);
            }
        }
    }

    fn from_encoded(bytes: &[u8]) -> Self {
        if bytes.iter().all(|&byte| byte == 0) {
            return Self::identity();
        }
        let coordinate = |half: &[u8]| {
            let parts = half.rchunks(width::<C>()).map(Prime::<C>::from_be_bytes_mod_order);
            C::BaseField::from_base_prime_field_elems(parts).expect("the group has that degree")
        };
        let (x, y) = bytes.split_at(bytes.len() / 2);
        Self::new_unchecked(coordinate(x), coordinate(y))
    }

    fn sample_points() -> [Self; 3] {
        [Self::identity(), C::GENERATOR, (C::GENERATOR + C::GENERATOR).into()]
    }

    fn scalar_two() -> C::ScalarField {
        C::ScalarField::from(2)
    }
}

//! Point types that the crate does not know. The first is the sample in docs/rust.md.

use std::{ffi::CStr, marker::PhantomData};

use halo2curves::bn256::{Fr, G1, G1Affine};
use halo2curves::group::{ff::Field, prime::PrimeCurveAffine};
use halo2curves::{msm::msm_best, serde::SerdeObject};
use optimsm::{Error, Point};

#[derive(Clone, Copy)]
struct Base(G1Affine);

// SAFETY: the scalar and the point are nothing but 64-bit limbs.
unsafe impl optimsm::Point for Base {
    type Scalar = Fr;
    type Sum = Self;
    const ENCODING: &std::ffi::CStr = c"montgomery";

    fn append_encoded(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.0.to_raw_bytes());
    }
    fn from_encoded(bytes: &[u8]) -> Self {
        Self(G1Affine::from_raw_bytes_unchecked(bytes))
    }
    fn sample_points() -> [Self; 3] {
        let g = G1Affine::generator();
        [G1Affine::identity(), g, (g + g).into()].map(Self)
    }
    fn scalar_two() -> Fr {
        Fr::from(2)
    }
}

fn inputs() -> ([G1Affine; 3], [Fr; 3]) {
    let g = G1Affine::generator();
    ([g, G1Affine::identity(), (g + g).into()], [-Fr::ONE, Fr::ONE, Fr::from(7).invert().unwrap()])
}

#[test]
fn a_wrapper_gives_the_sum_of_its_library() {
    let (bases, scalars) = inputs();
    let Base(sum) = optimsm::msm(&bases.map(Base), &scalars).unwrap();
    assert_eq!(G1::from(sum), msm_best(&scalars, &bases));
}

/// How a test's type differs from [`Base`].
trait Quirk: Copy + Send + Sync {
    const ENCODING: &CStr = c"montgomery";
    const SAMPLES: [usize; 3] = [0, 1, 2];
    const PLACE_OF_TWO: usize = 0;
}

/// Has padding, so its points must be converted. Its scalars are plain integers.
#[derive(Clone, Copy)]
struct Padded<Q>(Base, #[expect(dead_code)] u8, PhantomData<Q>);

impl<Q> From<Base> for Padded<Q> {
    fn from(base: Base) -> Self {
        Self(base, 0, PhantomData)
    }
}

// SAFETY: bytes have no padding, and the point is larger than its coordinates.
unsafe impl<Q: Quirk> Point for Padded<Q> {
    type Scalar = [u8; 32];
    type Sum = Self;
    const ENCODING: &CStr = Q::ENCODING;

    fn append_encoded(&self, bytes: &mut Vec<u8>) {
        self.0.append_encoded(bytes);
    }
    fn from_encoded(bytes: &[u8]) -> Self {
        Base::from_encoded(bytes).into()
    }
    fn sample_points() -> [Self; 3] {
        Q::SAMPLES.map(|index| Base::sample_points()[index].into())
    }
    fn scalar_two() -> [u8; 32] {
        std::array::from_fn(|index| if index == Q::PLACE_OF_TWO { 2 } else { 0 })
    }
}

/// The sum of [`inputs`] on a type with that quirk.
macro_rules! sum_with {
    ($($constant:item)?) => {{
        #[derive(Clone, Copy)]
        struct Its;
        impl Quirk for Its { $($constant)? }
        let (bases, scalars) = inputs();
        let bases = bases.map(|point| Padded::<Its>::from(Base(point)));
        optimsm::msm(&bases, &scalars.map(|each| each.to_bytes())).map(|sum| G1::from(sum.0.0))
    }};
}

#[test]
fn padded_points_and_plain_scalars_work() {
    let (bases, scalars) = inputs();
    assert_eq!(sum_with!(), Ok(msm_best(&scalars, &bases)));
}

#[test]
fn a_type_that_is_described_wrongly_is_refused() {
    for (sum, cause) in [
        (sum_with! { const ENCODING: &CStr = c"xy"; }, "no group"),
        (sum_with! { const ENCODING: &CStr = c"unheard-of"; }, "no group"),
        (sum_with! { const SAMPLES: [usize; 3] = [0, 0, 0]; }, "no group"),
        (sum_with! { const SAMPLES: [usize; 3] = [2, 1, 2]; }, "no group"),
        (sum_with! { const SAMPLES: [usize; 3] = [0, 2, 1]; }, "no group"),
        (sum_with! { const PLACE_OF_TWO: usize = 31; }, "is not little-endian"),
    ] {
        assert!(matches!(&sum, Err(Error::Input(text)) if text.contains(cause)), "{sum:?}");
    }
}

//! Compares sums with another library's MSM. examples/halo2 uses this too.

use std::{any::Any, fmt::Debug};

use optimsm::{Engine, Options, Point, msm_if_known};

const COUNT: usize = 12;

pub fn compare<P: Any + Point<Scalar: Any, Sum: Any + Debug + PartialEq>>(
    bases: &[P; COUNT],
    scalars: &[P::Scalar; COUNT],
    their_msm: fn(&[P::Scalar], &[P]) -> P::Sum,
    backends: &[&str],
) {
    let theirs = |count: usize| Ok(their_msm(&scalars[..count], &bases[..count]));
    assert_eq!(optimsm::msm(bases, scalars), theirs(COUNT));
    assert_eq!(msm_if_known(bases, scalars), Some(theirs(COUNT)));
    assert_eq!(optimsm::msm(&bases[..0], &[]), theirs(0));
    assert!(optimsm::msm(&bases[..3], scalars).is_err());
    for &backend in backends {
        let options = Options { backend: backend.into(), ..Options::default() };
        let engine = Engine::new(bases, &options).unwrap();
        for count in [2, 3, COUNT] {
            assert_eq!(engine.msm(&scalars[..count]), theirs(count));
        }
    }
}

/// Each library has the traits of its own release, so no function can make the inputs of all.
macro_rules! check {
    ($affine:ty, $their_msm:expr, $($backend:literal),*) => {{
        let (g, infinity) = (<$affine>::generator(), <$affine>::identity());
        let [zero, one] = [0, 1].map(<$affine as optimsm::Point>::Scalar::from);
        let twice = (g + g).into();
        // The first two terms cancel. Each inverse is as long as a scalar can be.
        let bases = [g, g, twice, infinity, infinity, g, -g, twice, twice, g, -g, twice];
        let mut scalars = std::array::from_fn(|i| <$affine as optimsm::Point>::Scalar::from(i as u64 + 2).invert().unwrap());
        scalars[..4].copy_from_slice(&[one, -one, -one, one]);
        (scalars[5], scalars[7]) = (zero, scalars[8]);
        crate::sums::compare::<$affine>(&bases, &scalars, $their_msm, &[$($backend),*]);
    }};
}

//! Sums against halo2curves's own.

use ark_std::test_rng;
use halo2curves::group::{Curve, Group, ff::Field};
use halo2curves::{CurveAffine, bls12381, bn256, grumpkin, msm::msm_best, pasta};
use optimsm::{Engine, Options, Point};

fn check<P>(backends: &[&str])
where
    P: CurveAffine + Point<Scalar = P::ScalarExt, Sum = P::CurveExt>,
{
    let g = P::generator();
    let bases = [g, P::identity(), -g, (g + g).to_affine()];
    let mut rng = test_rng();
    let scalars = bases.map(|_| P::ScalarExt::random(&mut rng));
    let want = msm_best(&scalars, &bases);
    assert_eq!(optimsm::msm(&bases, &scalars), Ok(want));
    assert_eq!(optimsm::msm(&bases[..0], &[]), Ok(P::CurveExt::identity()));
    assert!(optimsm::msm(&bases[..3], &scalars).is_err());
    for &backend in backends {
        let options = Options { backend: backend.into(), ..Options::default() };
        let engine = Engine::new(&bases, &options).unwrap();
        assert_eq!(engine.msm(&scalars), Ok(want));
        assert_eq!(engine.msm(&scalars[..2]), Ok(msm_best(&scalars[..2], &bases[..2])));
    }
}

#[test]
fn every_group() {
    check::<bn256::G1Affine>(&["cpu", "sim"]);
    check::<bls12381::G1Affine>(&["cpu", "sim"]);
    check::<bn256::G2Affine>(&["cpu"]);
    check::<bls12381::G2Affine>(&["cpu"]);
    check::<grumpkin::G1Affine>(&["cpu"]);
    check::<pasta::PallasAffine>(&["cpu"]);
    check::<pasta::VestaAffine>(&["cpu"]);
}

//! Sums against those of halo2's curve libraries. examples/halo2 has those of the provers.

#[macro_use]
mod sums;

use std::{iter::Sum, ops::Mul};

use optimsm::{Error, msm_if_known};

#[test]
fn halo2curves() {
    use halo2curves::group::{ff::Field, prime::PrimeCurveAffine};
    use halo2curves::{bls12381, bn256, grumpkin, msm::msm_best, pasta};

    check!(bn256::G1Affine, msm_best, "cpu", "sim");
    check!(bls12381::G1Affine, msm_best, "cpu", "sim");
    check!(bn256::G2Affine, msm_best, "cpu");
    check!(bls12381::G2Affine, msm_best, "cpu");
    check!(grumpkin::G1Affine, msm_best, "cpu");
    check!(pasta::PallasAffine, msm_best, "cpu");
    check!(pasta::VestaAffine, msm_best, "cpu");
}

#[test]
fn halo2curves_axiom() {
    use halo2curves_axiom::group::prime::PrimeCurveAffine;
    use halo2curves_axiom::msm::msm_best;
    use halo2curves_axiom::{bls12_381, bn256, grumpkin};

    check!(bn256::G1Affine, msm_best, "cpu", "sim");
    check!(bn256::G2Affine, msm_best, "cpu", "sim");
    check!(bls12_381::G1Affine, msm_best, "cpu");
    check!(bls12_381::G2Affine, msm_best, "cpu");
    check!(grumpkin::G1Affine, msm_best, "cpu");
}

fn term_by_term<P: Copy + Mul<S, Output: Sum>, S: Copy>(scalars: &[S], bases: &[P]) -> P::Output {
    bases.iter().zip(scalars).map(|(&base, &scalar)| base * scalar).sum()
}

#[test]
fn pasta_curves() {
    use pasta_curves::group::{ff::Field, prime::PrimeCurveAffine};

    check!(pasta_curves::EpAffine, term_by_term, "cpu");
    check!(pasta_curves::EqAffine, term_by_term, "cpu");
}

#[test]
fn pasta_curves_0_6() {
    use pasta_curves_0_6::group::{CurveAffine, ff::Field};

    check!(pasta_curves_0_6::EpAffine, term_by_term, "cpu");
    check!(pasta_curves_0_6::EqAffine, term_by_term, "cpu");
}

#[test]
fn generic_code_gets_none_for_other_types_and_an_error_for_bad_points() {
    use halo2curves_axiom::bn256::{Fq, Fr, G1, G1Affine};
    use halo2curves_axiom::secp256k1::{self, Secp256k1, Secp256k1Affine};

    let (g, other) = ([G1Affine::generator()], [Secp256k1Affine::generator()]);
    assert_eq!(msm_if_known::<_, _, Secp256k1>(&other, &[secp256k1::Fq::one()]), None);
    assert_eq!(msm_if_known::<_, _, G1>(&g, &[Fq::one()]), None);
    assert_eq!(msm_if_known::<_, _, G1Affine>(&g, &[Fr::one()]), None);
    let off_the_curve = [G1Affine { x: Fq::one(), y: Fq::one() }];
    let sum = msm_if_known::<_, _, G1>(&off_the_curve, &[Fr::one()]);
    assert!(matches!(sum, Some(Err(Error::Input(text))) if text.contains("not on the curve")));
}

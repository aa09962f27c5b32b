//! Sums against those of halo2-axiom and of Zcash's halo2_proofs, on the types that they export.

#[macro_use]
#[path = "../../../tests/sums/mod.rs"]
mod sums;

#[test]
fn halo2_axiom() {
    use halo2_axiom::arithmetic::{Field, best_multiexp};
    use halo2_axiom::halo2curves::group::prime::PrimeCurveAffine;
    use halo2_axiom::halo2curves::{bls12_381, bn256, grumpkin, pasta};

    check!(bn256::G1Affine, best_multiexp, "cpu", "sim");
    check!(bn256::G2Affine, best_multiexp, "cpu", "sim");
    check!(bls12_381::G1Affine, best_multiexp, "cpu");
    check!(bls12_381::G2Affine, best_multiexp, "cpu");
    check!(grumpkin::G1Affine, best_multiexp, "cpu");
    check!(pasta::EqAffine, best_multiexp, "cpu");
}

#[test]
fn zcash_0_3() {
    use halo2_proofs::arithmetic::{Field, best_multiexp};
    use halo2_proofs::pasta::{EpAffine, EqAffine, group::prime::PrimeCurveAffine};

    check!(EpAffine, best_multiexp, "cpu");
    check!(EqAffine, best_multiexp, "cpu");
}

#[test]
fn zcash_0_4() {
    use halo2_proofs_0_4::arithmetic::{Field, best_multiexp};
    use halo2_proofs_0_4::pasta::{EpAffine, EqAffine, group::CurveAffine};

    check!(EpAffine, best_multiexp, "cpu");
    check!(EqAffine, best_multiexp, "cpu");
}

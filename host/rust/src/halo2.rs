//! The points of the curve libraries that halo2's provers use.

use std::any::Any;

use crate::{Point, Result};

/// Like [`crate::msm`], for generic code that cannot ask for [`Point`], such as halo2's
/// `best_multiexp`.
///
/// It is `None` unless `P` is a point of one of halo2's curve libraries whose feature is on, and `S`
/// and `R` are that point's scalar and sum.
pub fn msm_if_known<P: Any, S: Any, R: Any>(bases: &[P], scalars: &[S]) -> Option<Result<R>> {
    let libraries = [
        #[cfg(feature = "halo2")]
        curves::msm,
        #[cfg(feature = "halo2curves-axiom")]
        axiom::msm,
        #[cfg(feature = "pasta_curves")]
        pasta::msm,
        #[cfg(feature = "pasta_curves_0_6")]
        pasta_0_6::msm,
    ];
    libraries.into_iter().find_map(|msm| msm(bases, scalars))
}

type Msm<P, S, R> = fn(&[P], &[S]) -> Result<R>;

/// The MSM on `Known`, if `P`, `S` and `R` are its types.
fn msm_as<Known, P: Any, S: Any, R: Any>(bases: &[P], scalars: &[S]) -> Option<Result<R>>
where
    Known: Any + Point<Scalar: Any, Sum: Any>,
{
    let msm: Msm<Known, Known::Scalar, Known::Sum> = crate::msm;
    let msm = (&msm as &dyn Any).downcast_ref::<Msm<P, S, R>>()?;
    Some(msm(bases, scalars))
}

/// Implements [`Point`] for one library's types, each with the name of its encoding.
///
/// The libraries have the same traits, but from crates or releases of their own. So this names
/// `CurveAffine` and its supertraits as the calling module has imported them.
macro_rules! points {
    ($($affine:ty: $encoding:ident),*) => {
        $(
            // SAFETY: a field's element is an array of limbs. A point is two of them, or larger.
            unsafe impl crate::Point for $affine {
                type Scalar = <Self as CurveAffine>::ScalarExt;
                type Sum = <Self as CurveAffine>::CurveExt;

                points!(@$encoding);

                fn sample_points() -> [Self; 3] {
                    let once = Self::generator();
                    [Self::identity(), once, (once + once).into()]
                }

                fn scalar_two() -> <Self as crate::Point>::Scalar {
                    2.into()
                }
            }
        )*

        pub fn msm<P: 'static, S: 'static, R: 'static>(
            bases: &[P],
            scalars: &[S],
        ) -> Option<crate::Result<R>> {
            None$(.or_else(|| super::msm_as::<$affine, P, S, R>(bases, scalars)))*
        }
    };
    (@montgomery) => {
        const ENCODING: &std::ffi::CStr = c"montgomery";

        fn append_encoded(&self, bytes: &mut Vec<u8>) {
            bytes.extend(self.to_raw_bytes());
        }

        fn from_encoded(bytes: &[u8]) -> Self {
            Self::from_raw_bytes_unchecked(bytes)
        }
    };
    (@zcash) => {
        const ENCODING: &std::ffi::CStr = c"zcash";

        fn append_encoded(&self, bytes: &mut Vec<u8>) {
            bytes.extend(self.to_uncompressed_be());
        }

        fn from_encoded(bytes: &[u8]) -> Self {
            let bytes = bytes.try_into().expect("it is one point");
            Self::from_uncompressed_unchecked_be(bytes).unwrap()
        }
    };
    (@xy) => {
        const ENCODING: &std::ffi::CStr = c"xy";

        fn append_encoded(&self, bytes: &mut Vec<u8>) {
            let both = self.coordinates().unwrap_or(Default::default());
            for coordinate in [both.x(), both.y()] {
                bytes.extend(coordinate.to_repr().iter().rev());
            }
        }

        fn from_encoded(bytes: &[u8]) -> Self {
            let (x, y) = bytes.split_at(bytes.len() / 2);
            let [x, y] = [x, y].map(|half| {
                PrimeField::from_repr(std::array::from_fn(|i| half[half.len() - 1 - i])).unwrap()
            });
            Self::from_xy(x, y).unwrap()
        }
    };
}

#[cfg(feature = "halo2")]
mod curves {
    use halo2curves::{CurveAffine, group::prime::PrimeCurveAffine, serde::SerdeObject};
    use halo2curves::{bls12381, bn256, grumpkin, pasta};

    points!(
        bn256::G1Affine: montgomery,
        bn256::G2Affine: montgomery,
        bls12381::G1Affine: montgomery,
        bls12381::G2Affine: montgomery,
        grumpkin::G1Affine: montgomery,
        pasta::PallasAffine: montgomery,
        pasta::VestaAffine: montgomery
    );
}

#[cfg(feature = "halo2curves-axiom")]
mod axiom {
    use halo2curves_axiom::{CurveAffine, group::prime::PrimeCurveAffine, serde::SerdeObject};
    use halo2curves_axiom::{bls12_381, bn256, grumpkin};

    points!(
        bn256::G1Affine: montgomery,
        bn256::G2Affine: montgomery,
        bls12_381::G1Affine: zcash,
        bls12_381::G2Affine: zcash,
        grumpkin::G1Affine: montgomery
    );
}

#[cfg(feature = "pasta_curves")]
mod pasta {
    use pasta_curves::group::{ff::PrimeField, prime::PrimeCurveAffine};
    use pasta_curves::{arithmetic::CurveAffine, pallas, vesta};

    points!(pallas::Affine: xy, vesta::Affine: xy);
}

#[cfg(feature = "pasta_curves_0_6")]
mod pasta_0_6 {
    use pasta_curves_0_6::group::{CurveAffine as _, ff::PrimeField};
    use pasta_curves_0_6::{arithmetic::CurveAffine, pallas, vesta};

    points!(pallas::Affine: xy, vesta::Affine: xy);
}

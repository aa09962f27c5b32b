//! Multi-scalar multiplication and Groth16 proofs on Alveo U55C cards, GPUs and CPUs, with the
//! types of arkworks and of halo2's curve libraries, or with circom's files.
//!
//! ```
//! # #[cfg(feature = "arkworks")] {
//! use ark_bn254::{Fr, G1Affine};
//! use ark_ec::AffineRepr;
//!
//! let g = G1Affine::generator();
//! let sum = optimsm::msm(&[g, g], &[Fr::from(2), Fr::from(3)])?;
//! assert_eq!(sum, g * Fr::from(5));
//! # }
//! # Ok::<(), optimsm::Error>(())
//! ```

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

#[cfg(feature = "arkworks")]
mod arkworks;
mod cancel;
pub mod circom;
mod engine;
mod error;
#[allow(dead_code, non_camel_case_types)] // generated from all of optimsm.h, with its names
mod ffi;
#[cfg(feature = "arkworks")]
pub mod groth16;
mod group;
#[cfg(any(feature = "halo2", feature = "pasta_curves", feature = "pasta_curves_0_6"))]
mod halo2;
mod key;
mod options;
mod origin;
mod point;
mod strings;

pub use cancel::Cancel;
pub use engine::{Engine, msm};
pub use error::{Error, Result};
#[cfg(any(feature = "halo2", feature = "pasta_curves", feature = "pasta_curves_0_6"))]
pub use halo2::msm_if_known;
pub use options::{Options, Warn};
pub use origin::{Origin, Role};
pub use point::Point;

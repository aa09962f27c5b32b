//! Multi-scalar multiplication and Groth16 proofs on Alveo U55C cards, GPUs and CPUs, with the
//! types of arkworks, or under the feature `halo2` those of halo2curves.
//!
//! ```
//! use ark_bn254::{Fr, G1Affine};
//! use ark_ec::AffineRepr;
//!
//! let g = G1Affine::generator();
//! let sum = optimsm::msm(&[g, g], &[Fr::from(2), Fr::from(3)])?;
//! assert_eq!(sum, g * Fr::from(5));
//! # Ok::<(), optimsm::Error>(())
//! ```

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod arkworks;
mod cancel;
mod engine;
mod error;
#[allow(dead_code, non_camel_case_types)] // generated from all of optimsm.h, with its names
mod ffi;
pub mod groth16;
#[cfg(feature = "halo2")]
mod halo2;
mod options;
mod point;

pub use cancel::Cancel;
pub use engine::{Engine, msm};
pub use error::{Error, Result};
pub use options::{Options, Warn};
pub use point::Point;

//! Where a table's points came from.

use crate::{Error, Result, ffi, strings::written};

/// Where an engine's points came from, and so which scalars go with them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The format that they were read from, such as `zkey`. It is empty for points from memory.
    pub format: String,
    /// Their section of that file, or empty.
    pub section: String,
    /// What they are for.
    pub role: Role,
    /// The length of the whole section.
    pub section_points: usize,
    /// The index in the section of the first point.
    pub first: usize,
}

/// What points are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// An array, or powers of tau. Any scalars multiply any part.
    Plain,
    /// A Lagrange basis, which an MSM must use whole.
    Lagrange,
    /// A proving key's section `h`, which takes no witness.
    Quotient,
    /// A proving key's section that takes a witness's values.
    Witness {
        /// The index of the value that the section's first point takes.
        begin: usize,
    },
    /// Ethereum's Lagrange basis, in a blob's order.
    Blob,
}

impl Origin {
    pub(crate) fn from_native(origin: &ffi::optimsm_origin) -> Result<Self> {
        let role = match origin.role {
            ffi::OPTIMSM_ROLE_PLAIN => Role::Plain,
            ffi::OPTIMSM_ROLE_LAGRANGE => Role::Lagrange,
            ffi::OPTIMSM_ROLE_QUOTIENT => Role::Quotient,
            ffi::OPTIMSM_ROLE_WITNESS => Role::Witness { begin: origin.witness_begin as usize },
            ffi::OPTIMSM_ROLE_BLOB => Role::Blob,
            role => return Err(Error::Input(format!("the role {role} is newer than this crate"))),
        };
        Ok(Self {
            format: written(&origin.format),
            section: written(&origin.section),
            role,
            section_points: origin.section_points as usize,
            first: origin.first as usize,
        })
    }
}

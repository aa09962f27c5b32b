//! What a call can fail with.

use std::{ffi::CStr, fmt};

use ark_relations::gr1cs::SynthesisError;

use crate::{Warn, ffi};

/// The result of a call.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. No message shows a scalar.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The points, the scalars or the options are at fault.
    Input(String),
    /// A device is missing or has failed.
    Device(String),
    /// The host's memory ran out.
    OutOfMemory,
    /// The circuit could not be synthesised, or its witness does not satisfy it.
    Synthesis(SynthesisError),
    /// A bug in the library.
    Internal(String),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(text) | Self::Device(text) | Self::Internal(text) => text.fmt(formatter),
            Self::OutOfMemory => "out of memory".fmt(formatter),
            Self::Synthesis(error) => error.fmt(formatter),
        }
    }
}

impl std::error::Error for Error {}

impl From<SynthesisError> for Error {
    fn from(error: SynthesisError) -> Self {
        Self::Synthesis(error)
    }
}

/// Gives `call` a message to fill, and turns its status into a result.
pub(crate) fn checked(warn: &Warn, call: impl FnOnce(*mut ffi::Message) -> i32) -> Result<()> {
    let mut message: ffi::Message = [0; _];
    let status = call(&mut message);
    let text = CStr::from_bytes_until_nul(&message).unwrap_or_default().to_string_lossy();
    match status {
        ffi::OK if text.is_empty() => {}
        ffi::OK => warn(&text),
        ffi::INPUT_ERROR => return Err(Error::Input(text.into())),
        ffi::DEVICE_ERROR => return Err(Error::Device(text.into())),
        ffi::OUT_OF_MEMORY => return Err(Error::OutOfMemory),
        _ => return Err(Error::Internal(text.into())),
    }
    Ok(())
}

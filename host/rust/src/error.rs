//! What a call can fail with.

use std::fmt;

#[cfg(feature = "arkworks")]
use ark_relations::gr1cs::SynthesisError;

use crate::{Warn, ffi, strings::written};

/// The result of a call.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. No message shows a scalar.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The points, the scalars, a file or the options are at fault.
    Input(String),
    /// A device is missing or has failed.
    Device(String),
    /// The host's memory ran out.
    OutOfMemory,
    /// The call was stopped through its [`crate::Cancel`].
    Cancelled,
    /// The circuit could not be synthesised, or its witness does not satisfy it.
    #[cfg(feature = "arkworks")]
    Synthesis(SynthesisError),
    /// A bug in the library.
    Internal(String),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(text) | Self::Device(text) | Self::Internal(text) => text.fmt(formatter),
            Self::OutOfMemory => "out of memory".fmt(formatter),
            Self::Cancelled => "cancelled".fmt(formatter),
            #[cfg(feature = "arkworks")]
            Self::Synthesis(error) => error.fmt(formatter),
        }
    }
}

impl std::error::Error for Error {}

#[cfg(feature = "arkworks")]
impl From<SynthesisError> for Error {
    fn from(error: SynthesisError) -> Self {
        Self::Synthesis(error)
    }
}

/// Gives `call` a message to fill, and turns its status into a result.
pub(crate) fn checked(
    warn: &Warn,
    call: impl FnOnce(*mut ffi::optimsm_message) -> ffi::optimsm_status,
) -> Result<()> {
    let mut message = ffi::optimsm_message { text: [0; _] };
    let status = call(&mut message);
    let text = written(&message.text);
    match status.cast_unsigned() {
        ffi::OPTIMSM_OK if text.is_empty() => {}
        ffi::OPTIMSM_OK => warn(&text),
        ffi::OPTIMSM_INPUT_ERROR => return Err(Error::Input(text)),
        ffi::OPTIMSM_DEVICE_ERROR => return Err(Error::Device(text)),
        ffi::OPTIMSM_OUT_OF_MEMORY => return Err(Error::OutOfMemory),
        ffi::OPTIMSM_CANCELLED => return Err(Error::Cancelled),
        _ => return Err(Error::Internal(text)),
    }
    Ok(())
}

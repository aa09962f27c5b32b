//! The library's Groth16 prover, which the crate's provers hold.

use std::{mem, path::Path, ptr};

use crate::{Cancel, Options, Result, Warn, error::checked, ffi, strings::c_path};

/// A proving key with its tables, resident on a backend.
pub(crate) struct Key {
    pub raw: *mut ffi::optimsm_groth16,
    pub info: ffi::optimsm_groth16_info,
    pub warn: Warn,
}

// SAFETY: the library lets any thread use or free a prover, and locks it itself. The strings of
// `info` never change.
unsafe impl Send for Key {}
// SAFETY: likewise.
unsafe impl Sync for Key {}

impl Key {
    /// `make` is one of the library's functions that make a prover, less its first arguments.
    pub fn open(
        options: &Options,
        make: impl FnOnce(
            &ffi::optimsm_options,
            &mut *mut ffi::optimsm_groth16,
            *mut ffi::optimsm_message,
        ) -> ffi::optimsm_status,
    ) -> Result<Self> {
        let size = size_of::<ffi::optimsm_groth16_info>();
        // SAFETY: the struct has only integers and pointers, which may all be zero.
        let info = ffi::optimsm_groth16_info { size, ..unsafe { mem::zeroed() } };
        let mut key = Self { raw: ptr::null_mut(), info, warn: options.warn.clone() };
        options.lend(|native| checked(&key.warn, |message| make(native, &mut key.raw, message)))?;
        // SAFETY: the prover is open.
        checked(&key.warn, |message| unsafe {
            ffi::optimsm_groth16_describe(key.raw, &mut key.info, message)
        })?;
        Ok(key)
    }

    pub fn load(path: &Path, options: &Options) -> Result<Self> {
        let path = c_path(path)?;
        // SAFETY: the path and the options outlive the call.
        Self::open(options, |native, raw, message| unsafe {
            ffi::optimsm_groth16_load(path.as_ptr(), native, raw, message)
        })
    }

    pub fn save(&self, path: &Path, cancel: Option<&Cancel>) -> Result<()> {
        let path = c_path(path)?;
        // SAFETY: the prover is open, and the path and the token outlive the call.
        checked(&self.warn, |message| unsafe {
            ffi::optimsm_groth16_save(self.raw, path.as_ptr(), Cancel::raw(cancel), message)
        })
    }
}

impl Drop for Key {
    fn drop(&mut self) {
        // SAFETY: no call can be running, and a null prover is ignored.
        unsafe { ffi::optimsm_groth16_free(self.raw) }
    }
}

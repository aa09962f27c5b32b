//! Stopping a call from another thread.

use std::{ptr, sync::Arc};

use crate::ffi;

/// Lets one thread stop the calls of others, which then give [`crate::Error::Cancelled`].
///
/// Clones share one trigger. It stays triggered, so make a new one for new work.
#[derive(Clone)]
pub struct Cancel(Arc<Token>);

struct Token(*mut ffi::optimsm_cancel);

// SAFETY: the library lets any thread use, trigger or free a token.
unsafe impl Send for Token {}
// SAFETY: likewise.
unsafe impl Sync for Token {}

impl Cancel {
    /// Makes one that has not been triggered. Panics if memory has run out.
    pub fn new() -> Self {
        // SAFETY: the call has no preconditions.
        let raw = unsafe { ffi::optimsm_cancel_new() };
        assert!(!raw.is_null(), "out of memory");
        Self(Arc::new(Token(raw)))
    }

    /// Returns at once. The calls that have this handle stop soon, unless they finish first.
    pub fn trigger(&self) {
        // SAFETY: the token lives as long as any clone does.
        unsafe { ffi::optimsm_cancel_trigger(self.0.0) }
    }

    /// The library's token, which is valid while the handle is borrowed, or null for no handle.
    pub(crate) fn raw(cancel: Option<&Self>) -> *mut ffi::optimsm_cancel {
        cancel.map_or(ptr::null_mut(), |cancel| cancel.0.0)
    }
}

impl Default for Cancel {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        // SAFETY: each call borrows a clone, so none can be running when the last is dropped.
        unsafe { ffi::optimsm_cancel_free(self.0) }
    }
}

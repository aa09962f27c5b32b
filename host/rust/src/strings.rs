//! Strings on their way to and from the library.

use std::ffi::{CStr, CString, c_char};
use std::{os::unix::ffi::OsStrExt, path::Path};

use crate::{Error, Result};

pub(crate) fn c_path(path: &Path) -> Result<CString> {
    CString::new(path.as_os_str().as_bytes())
        .map_err(|_| Error::Input("the path has a zero byte".into()))
}

/// The name of a curve or a backend.
///
/// # Safety
///
/// `name` must end in a zero byte, and last as long as the process.
pub(crate) unsafe fn lasting(name: *const c_char) -> &'static str {
    // SAFETY: the caller vouches for it.
    unsafe { CStr::from_ptr(name) }.to_str().unwrap_or_default()
}

/// The text that the library has written into `room`, up to its zero byte.
pub(crate) fn written(room: &[c_char]) -> String {
    let bytes: Vec<_> = room.iter().map(|&each| each as u8).take_while(|&each| each != 0).collect();
    String::from_utf8_lossy(&bytes).into()
}

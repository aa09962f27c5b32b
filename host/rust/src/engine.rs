//! MSMs, with or without bases that stay resident.

use std::ffi::{CStr, c_void};
use std::ptr;

use crate::error::checked;
use crate::point::Group;
use crate::{Error, Options, Point, Result, Warn, ffi};

/// The sum of `scalars[i] * bases[i]`, on the first backend that is usable. Builds no table.
///
/// Slices of unequal lengths are an error.
pub fn msm<P: Point>(bases: &[P], scalars: &[P::Scalar]) -> Result<P::Sum> {
    if bases.len() != scalars.len() {
        let (bases, scalars) = (bases.len(), scalars.len());
        return Err(Error::Input(format!("there are {scalars} scalars for {bases} points")));
    }
    Engine::new(bases, &Options { precompute: false, ..Options::default() })?.msm(scalars)
}

/// Bases with their table, resident on a backend. Threads may share it, and their calls take turns.
pub struct Engine<P: Point> {
    raw: *mut c_void,
    group: Group<P>,
    warn: Warn,
}

// SAFETY: the library lets any thread use or free an engine, and locks it itself.
unsafe impl<P: Point> Send for Engine<P> {}
// SAFETY: likewise.
unsafe impl<P: Point> Sync for Engine<P> {}

impl<P: Point> Engine<P> {
    /// Checks the bases and precomputes their table. It keeps no reference to them.
    pub fn new(bases: &[P], options: &Options) -> Result<Self> {
        let mut engine =
            Self { raw: ptr::null_mut(), group: Group::find()?, warn: options.warn.clone() };
        let points = engine.group.points(bases);
        options.lend(|native| {
            // SAFETY: both structs, and all that they point to, outlive the call.
            checked(&engine.warn, |message| unsafe {
                ffi::optimsm_engine_new(&points.described, native, &mut engine.raw, message)
            })
        })?;
        Ok(engine)
    }

    /// The name of the backend that it runs on.
    pub fn backend(&self) -> &'static str {
        // SAFETY: the engine is open, and its backend's name lasts as long as the process.
        let name = unsafe { CStr::from_ptr(ffi::optimsm_engine_backend(self.raw)) };
        name.to_str().unwrap_or_default()
    }

    /// The sum of `scalars[i] * bases[i]`.
    ///
    /// Fewer scalars than bases multiply the first bases. More scalars are an error.
    pub fn msm(&self, scalars: &[P::Scalar]) -> Result<P::Sum> {
        Ok(self.msm_batch(&[(scalars, 0)])?.remove(0))
    }

    /// One sum for each pair of scalars and the index of the base that the first multiplies.
    pub fn msm_batch(&self, batch: &[(&[P::Scalar], usize)]) -> Result<Vec<P::Sum>> {
        let items: Vec<_> =
            batch.iter().map(|&(scalars, offset)| self.group.scalars(scalars, offset)).collect();
        let mut sums = vec![0; items.len() * self.group.size()];
        // SAFETY: the items point into `batch`, and each length is that of its array.
        checked(&self.warn, |message| unsafe {
            let (encoding, room) = (P::ENCODING.as_ptr(), sums.len());
            let (first, results) = (items.as_ptr(), sums.as_mut_ptr());
            ffi::optimsm_msm(self.raw, first, items.len(), encoding, 0, results, room, message)
        })?;
        Ok(sums.chunks(self.group.size()).map(|bytes| P::decode(bytes).into()).collect())
    }
}

impl<P: Point> Drop for Engine<P> {
    fn drop(&mut self) {
        // SAFETY: no call can be running, and a null engine is ignored.
        unsafe { ffi::optimsm_engine_free(self.raw) }
    }
}

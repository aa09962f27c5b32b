//! MSMs, with or without bases that stay resident.

use std::{ffi::CStr, ptr};

use crate::error::checked;
use crate::point::Group;
use crate::{Cancel, Error, Options, Point, Result, Warn, ffi};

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
    raw: *mut ffi::optimsm_engine,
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

    /// Like [`Self::msm`], but stops soon after `cancel` is triggered. The engine stays usable.
    pub fn msm_cancellable(&self, scalars: &[P::Scalar], cancel: &Cancel) -> Result<P::Sum> {
        Ok(self.msm_batch_cancellable(&[(scalars, 0)], cancel)?.remove(0))
    }

    /// For each item `(scalars, offset)`, the sum of `scalars[i] * bases[offset + i]`.
    pub fn msm_batch(&self, batch: &[(&[P::Scalar], usize)]) -> Result<Vec<P::Sum>> {
        self.run(batch, None)
    }

    /// Like [`Self::msm_batch`], but stops soon after `cancel` is triggered.
    pub fn msm_batch_cancellable(
        &self,
        batch: &[(&[P::Scalar], usize)],
        cancel: &Cancel,
    ) -> Result<Vec<P::Sum>> {
        self.run(batch, Some(cancel))
    }

    fn run(&self, batch: &[(&[P::Scalar], usize)], cancel: Option<&Cancel>) -> Result<Vec<P::Sum>> {
        let items: Vec<_> =
            batch.iter().map(|&(scalars, offset)| self.group.scalars(scalars, offset)).collect();
        let mut sums = vec![0u8; items.len() * self.group.size()];
        let request = ffi::optimsm_request {
            size: size_of::<ffi::optimsm_request>(),
            batch: items.as_ptr(),
            batch_count: items.len(),
            encoding: P::ENCODING.as_ptr(),
            results: sums.as_mut_ptr().cast(),
            results_size: sums.len(),
            cancel: Cancel::raw(cancel),
            compressed: 0,
            reserved: 0,
        };
        // SAFETY: the request, and all that it points to, outlives the call.
        checked(&self.warn, |message| unsafe {
            ffi::optimsm_engine_run(self.raw, &request, message)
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

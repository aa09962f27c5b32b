//! MSMs, with or without bases that stay resident.

use std::{mem, path::Path, ptr};

use crate::error::checked;
use crate::group::Group;
use crate::strings::{c_path, lasting};
use crate::{Cancel, Error, Options, Origin, Point, Result, Warn, ffi};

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
        Self::in_group(Group::find()?, bases, options)
    }

    pub(crate) fn in_group(group: Group<P>, bases: &[P], options: &Options) -> Result<Self> {
        let points = group.points(bases);
        // SAFETY: both structs, and all that they point to, outlive the call.
        Self::open(group, options, |native, raw, message| unsafe {
            ffi::optimsm_engine_new(&points.described, native, raw, message)
        })
    }

    /// Opens a table file. A table of another group than `P`'s is an error.
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let name = c_path(path.as_ref())?;
        // SAFETY: the path and the options outlive the call.
        let engine = Self::open(Group::find()?, options, |native, raw, message| unsafe {
            ffi::optimsm_engine_load(name.as_ptr(), native, raw, message)
        })?;
        // SAFETY: the engine is open, and its curve's name lasts as long as the process.
        let found = unsafe { lasting(ffi::optimsm_engine_curve(engine.raw)) };
        let (path, wanted) = (path.as_ref().display(), engine.group.name());
        if found != wanted {
            return Err(Error::Input(format!("{path}: the table is for {found}, not {wanted}")));
        }
        Ok(engine)
    }

    /// `make` is one of the library's functions that make an engine, less its first argument.
    fn open(
        group: Group<P>,
        options: &Options,
        make: impl FnOnce(
            &ffi::optimsm_options,
            &mut *mut ffi::optimsm_engine,
            *mut ffi::optimsm_message,
        ) -> ffi::optimsm_status,
    ) -> Result<Self> {
        let mut engine = Self { raw: ptr::null_mut(), group, warn: options.warn.clone() };
        let Self { raw, warn, .. } = &mut engine;
        options.lend(|native| checked(warn, |message| make(native, raw, message)))?;
        Ok(engine)
    }

    /// Writes a table file. A file of that name stays whole until the new one is.
    ///
    /// One that is read-only, or may be a key, a setup or a witness, is an error.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = c_path(path.as_ref())?;
        // SAFETY: the engine is open, and the path outlives the call.
        checked(&self.warn, |message| unsafe {
            ffi::optimsm_engine_save(self.raw, path.as_ptr(), message)
        })
    }

    /// The name of the backend that it runs on.
    pub fn backend(&self) -> &'static str {
        // SAFETY: the engine is open, and its backend's name lasts as long as the process.
        unsafe { lasting(ffi::optimsm_engine_backend(self.raw)) }
    }

    /// The number of bases.
    pub fn points(&self) -> usize {
        // SAFETY: the engine is open.
        unsafe { ffi::optimsm_engine_points(self.raw) as usize }
    }

    /// Where the bases came from, which a table file records.
    pub fn origin(&self) -> Result<Origin> {
        let size = size_of::<ffi::optimsm_origin>();
        // SAFETY: the struct has only integers, which may all be zero.
        let mut origin = ffi::optimsm_origin { size, ..unsafe { mem::zeroed() } };
        // SAFETY: the engine is open.
        checked(&self.warn, |message| unsafe {
            ffi::optimsm_engine_origin(self.raw, &mut origin, message)
        })?;
        Origin::from_native(&origin)
    }

    /// The sum of `scalars[i] * bases[i]`.
    ///
    /// Fewer scalars than bases multiply the first bases, unless their [`Origin`] takes them all.
    /// More scalars are an error, except that a proving key's section takes its whole witness.
    pub fn msm(&self, scalars: &[P::Scalar]) -> Result<P::Sum> {
        Ok(self.msm_batch(&[(scalars, 0)])?.remove(0))
    }

    /// Like [`Self::msm`], but stops soon after `cancel` is triggered. The engine stays usable.
    pub fn msm_cancellable(&self, scalars: &[P::Scalar], cancel: &Cancel) -> Result<P::Sum> {
        Ok(self.msm_batch_cancellable(&[(scalars, 0)], cancel)?.remove(0))
    }

    /// The MSM of a circuit's whole witness, of which a proving key's section takes its own part.
    ///
    /// A witness of another length, or a table of the section `h`, is an error.
    pub fn msm_witness(&self, witness: &[P::Scalar]) -> Result<P::Sum> {
        self.msm_meant_as(ffi::OPTIMSM_WITNESS, witness, 0)
    }

    /// The sum of `scalars[i] * bases[offset + i]`, which uses a part of the bases on purpose.
    ///
    /// Ethereum's basis and a proving key's section allow that. Another Lagrange basis does not.
    pub fn msm_part(&self, scalars: &[P::Scalar], offset: usize) -> Result<P::Sum> {
        self.msm_meant_as(ffi::OPTIMSM_PART, scalars, offset)
    }

    fn msm_meant_as(&self, intent: u32, scalars: &[P::Scalar], offset: usize) -> Result<P::Sum> {
        let mut item = self.group.scalars(scalars, offset);
        item.flags |= intent;
        Ok(P::from_encoded(&self.encoded_sums(&[item], None)?).into())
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
        let sums = self.encoded_sums(&items, cancel)?;
        Ok(sums.chunks(self.group.size()).map(|bytes| P::from_encoded(bytes).into()).collect())
    }

    /// The items' scalars must still be borrowed.
    pub(crate) fn encoded_sums(
        &self,
        items: &[ffi::optimsm_scalars],
        cancel: Option<&Cancel>,
    ) -> Result<Vec<u8>> {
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
        })
        .map_err(|error| match error {
            // The library's advice is for callers in C.
            Error::Input(text) => {
                Error::Input(text.replace("set the flag OPTIMSM_PART", "call msm_part"))
            }
            other => other,
        })?;
        Ok(sums)
    }
}

impl<P: Point> Drop for Engine<P> {
    fn drop(&mut self) {
        // SAFETY: no call can be running, and a null engine is ignored.
        unsafe { ffi::optimsm_engine_free(self.raw) }
    }
}

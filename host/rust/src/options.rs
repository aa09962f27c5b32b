//! How an engine or a prover is set up.

use std::{ffi::CString, os::unix::ffi::OsStrExt, path::PathBuf, ptr, sync::Arc};

use crate::{Cancel, Error, Result, ffi};

/// Receives a warning, such as that a card failed and others took over. The result is still right.
pub type Warn = Arc<dyn Fn(&str) + Send + Sync>;

/// The choices of the command line's flags. Later releases may add some, so end a literal with
/// `..Options::default()`. A zero leaves that choice to the library.
#[derive(Clone)]
pub struct Options {
    /// `auto`, `fpga`, `cuda`, `cpu`, `sim`, `sim-exact` or `cuda-emu`.
    pub backend: String,
    /// The card's design: `default`, `small`, `large` or `paper`.
    pub profile: String,
    /// The card's binary, or a folder of them. If it is empty, `$OPTIMSM_XCLBIN` names them.
    pub xclbin: PathBuf,
    /// How devices share an MSM: `auto`, `iterations`, `points` or `slices`.
    pub split: String,
    /// How many devices to take, of those that are free.
    pub devices: u32,
    /// The devices to take instead, unless this is empty.
    pub device_ids: Vec<u32>,
    /// The most CPU threads.
    pub threads: u32,
    /// The bits of a digit.
    pub window: u32,
    /// The most bytes of tables on each device.
    pub memory: u64,
    /// Whether to build a table, which repays itself over many calls.
    pub precompute: bool,
    /// Whether to check that the points are in the subgroup. One outside it gives a wrong sum.
    pub validate: bool,
    /// Whether the CPU computes each sum again. A mismatch is an [`Error::Device`].
    pub verify: bool,
    /// Whether a GPU does the same additions for any scalars. Other backends refuse this.
    pub fixed_work: bool,
    /// Stops the making of the engine or the prover, and none of its later calls.
    pub cancel: Option<Cancel>,
    /// By default, warnings go to standard error.
    pub warn: Warn,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            backend: "auto".into(),
            profile: "default".into(),
            xclbin: PathBuf::new(),
            split: "auto".into(),
            devices: 0,
            device_ids: Vec::new(),
            threads: 0,
            window: 0,
            memory: 0,
            precompute: true,
            validate: true,
            verify: false,
            fixed_work: false,
            cancel: None,
            warn: Arc::new(|text| eprintln!("optimsm: warning: {text}")),
        }
    }
}

impl Options {
    /// Lends `call` the library's struct, whose strings live until it returns.
    pub(crate) fn lend(
        &self,
        call: impl FnOnce(&ffi::optimsm_options) -> Result<()>,
    ) -> Result<()> {
        let text = |bytes: &[u8]| {
            CString::new(bytes).map_err(|_| Error::Input("an option has a zero byte".into()))
        };
        let backend = text(self.backend.as_bytes())?;
        let profile = text(self.profile.as_bytes())?;
        let xclbin = text(self.xclbin.as_os_str().as_bytes())?;
        let split = text(self.split.as_bytes())?;
        let (device_ids, devices) = match self.device_ids.len() {
            0 => (ptr::null(), self.devices),
            count => (self.device_ids.as_ptr(), count.try_into().unwrap_or(u32::MAX)),
        };
        let flag = |is_set: bool, bit: u32| u32::from(is_set) * bit;
        call(&ffi::optimsm_options {
            size: size_of::<ffi::optimsm_options>(),
            backend: backend.as_ptr(),
            profile: profile.as_ptr(),
            xclbin: xclbin.as_ptr(),
            split: split.as_ptr(),
            device_ids,
            devices,
            threads: self.threads,
            window: self.window,
            flags: flag(!self.validate, ffi::OPTIMSM_SKIP_SUBGROUP_CHECK)
                | flag(!self.precompute, ffi::OPTIMSM_NO_PRECOMPUTE)
                | flag(self.verify, ffi::OPTIMSM_VERIFY)
                | flag(self.fixed_work, ffi::OPTIMSM_FIXED_WORK),
            memory: self.memory,
            cancel: Cancel::raw(self.cancel.as_ref()),
        })
    }
}

//! Groth16 proofs from snarkjs's keys and circom's witnesses, with no circuit in Rust.

use std::path::Path;

use crate::strings::{lasting, written};
use crate::{Cancel, Options, Result, error::checked, ffi, key::Key};

/// A proof, as the texts of the two files that `snarkjs groth16 verify` takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// The text of `proof.json`.
    pub proof_json: String,
    /// The text of `public.json`.
    pub public_json: String,
}

/// A zkey with its tables, resident on a backend. Threads may use it at once.
pub struct Prover(Key);

impl Prover {
    /// Opens snarkjs's zkey and precomputes its tables, or opens a key that was saved from a zkey.
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Key::load(path.as_ref(), options).map(Self)
    }

    /// Like [`Self::load`], from the bytes of a zkey. It keeps no reference to them.
    pub fn from_zkey(zkey: &[u8], options: &Options) -> Result<Self> {
        // SAFETY: the bytes and the options outlive the call.
        let key = Key::open(options, |native, raw, message| unsafe {
            ffi::optimsm_groth16_load_bytes(zkey.as_ptr().cast(), zkey.len(), native, raw, message)
        })?;
        Ok(Self(key))
    }

    /// Writes the whole key with its tables. A file of that name stays whole until the new one is.
    ///
    /// One that is read-only, or may be a key of another format, a setup or a witness, is an error.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.0.save(path.as_ref(), None)
    }

    /// Like [`Self::save`], but stops soon after `cancel` is triggered, and then writes no file.
    pub fn save_cancellable(&self, path: impl AsRef<Path>, cancel: &Cancel) -> Result<()> {
        self.0.save(path.as_ref(), Some(cancel))
    }

    /// The name of the key's curve, `bn254` or `bls12-381`.
    pub fn curve(&self) -> &'static str {
        // SAFETY: the library's names last as long as the process.
        unsafe { lasting(self.0.info.curve) }
    }

    /// The name of the backend that computes the sums in G1.
    pub fn backend(&self) -> &'static str {
        // SAFETY: likewise, and a key that is loaded has a backend.
        unsafe { lasting(self.0.info.backend) }
    }

    /// The length of a witness, with the constant 1.
    pub fn variables(&self) -> usize {
        self.0.info.variables as usize
    }

    /// The number of public values, without the constant 1.
    pub fn public_values(&self) -> usize {
        self.0.info.public_values as usize
    }

    /// The length of the quotient.
    pub fn h_points(&self) -> usize {
        self.0.info.h_points as usize
    }

    /// Proves the witness in the bytes of a wtns, and verifies the proof.
    ///
    /// The library blinds the proof from the operating system's generator. It wipes its own copies
    /// of the witness, and leaves `wtns` to you.
    pub fn prove(&self, wtns: &[u8]) -> Result<Proof> {
        self.run(wtns, None)
    }

    /// Like [`Self::prove`], but stops soon after `cancel` is triggered. The prover stays usable.
    pub fn prove_cancellable(&self, wtns: &[u8], cancel: &Cancel) -> Result<Proof> {
        self.run(wtns, Some(cancel))
    }

    fn run(&self, wtns: &[u8], cancel: Option<&Cancel>) -> Result<Proof> {
        let mut proof = vec![0; self.0.info.proof_json_size as usize];
        let mut public = vec![0; self.0.info.public_json_size as usize];
        let request = ffi::optimsm_groth16_json_request {
            size: size_of::<ffi::optimsm_groth16_json_request>(),
            wtns: wtns.as_ptr().cast(),
            wtns_size: wtns.len(),
            proof_json: proof.as_mut_ptr(),
            proof_json_size: proof.len(),
            public_json: public.as_mut_ptr(),
            public_json_size: public.len(),
            cancel: Cancel::raw(cancel),
        };
        // SAFETY: the request, and all that it points to, outlives the call.
        checked(&self.0.warn, |message| unsafe {
            ffi::optimsm_groth16_prove_json(self.0.raw, &request, message)
        })?;
        Ok(Proof { proof_json: written(&proof), public_json: written(&public) })
    }
}

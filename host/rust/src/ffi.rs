//! The part of optimsm.h that this crate uses.

use std::ffi::{c_char, c_int, c_void};

pub const OK: i32 = 0;
pub const INPUT_ERROR: i32 = 2;
pub const DEVICE_ERROR: i32 = 3;
pub const OUT_OF_MEMORY: i32 = 4;

pub const SKIP_SUBGROUP_CHECK: u32 = 1;
pub const NO_PRECOMPUTE: u32 = 2;
pub const VERIFY: u32 = 4;
pub const FIXED_WORK: u32 = 8;

pub const MONTGOMERY: u32 = 4;

pub type Message = [u8; 1024];

#[repr(C)]
pub struct Options {
    pub size: usize,
    pub backend: *const c_char,
    pub profile: *const c_char,
    pub xclbin: *const c_char,
    pub split: *const c_char,
    pub device_ids: *const u32,
    pub devices: u32,
    pub threads: u32,
    pub window: u32,
    pub flags: u32,
    pub memory: u64,
    pub cancel: *mut c_void,
}

#[repr(C)]
pub struct Points {
    pub size: usize,
    pub curve: *const c_char,
    pub encoding: *const c_char,
    pub data: *const c_void,
    pub count: usize,
    pub stride: usize,
    pub infinity_offset: usize,
    pub origin: *const c_void,
    pub compressed: i32,
    pub reserved: u32,
}

#[repr(C)]
pub struct Scalars {
    pub data: *const c_void,
    pub count: usize,
    pub offset: u64,
    pub width: u32,
    pub flags: u32,
}

#[repr(C)]
pub struct Groth16Key {
    pub size: usize,
    /// fixed_g1, fixed_g2, a, b1, b2, c, h, gamma and ic.
    pub parts: [*const Points; 9],
}

#[repr(C)]
pub struct Groth16Request {
    pub size: usize,
    pub witness: *const Scalars,
    pub h: *const Scalars,
    pub encoding: *const c_char,
    pub proof: *mut u8,
    pub proof_size: usize,
    pub cancel: *mut c_void,
    pub compressed: i32,
    pub reserved: u32,
}

unsafe extern "C" {
    pub fn optimsm_point_size(
        curve: *const c_char,
        encoding: *const c_char,
        compressed: c_int,
    ) -> usize;

    pub fn optimsm_point_add(
        curve: *const c_char,
        encoding: *const c_char,
        compressed: c_int,
        left: *const u8,
        right: *const u8,
        result: *mut u8,
        message: *mut Message,
    ) -> i32;

    pub fn optimsm_engine_new(
        points: *const Points,
        options: *const Options,
        engine: *mut *mut c_void,
        message: *mut Message,
    ) -> i32;

    pub fn optimsm_engine_free(engine: *mut c_void);

    pub fn optimsm_engine_backend(engine: *const c_void) -> *const c_char;

    pub fn optimsm_msm(
        engine: *mut c_void,
        batch: *const Scalars,
        batch_count: usize,
        encoding: *const c_char,
        compressed: c_int,
        results: *mut u8,
        results_size: usize,
        message: *mut Message,
    ) -> i32;

    pub fn optimsm_groth16_new(
        key: *const Groth16Key,
        options: *const Options,
        prover: *mut *mut c_void,
        message: *mut Message,
    ) -> i32;

    pub fn optimsm_groth16_free(prover: *mut c_void);

    pub fn optimsm_groth16_prove(
        prover: *mut c_void,
        request: *const Groth16Request,
        message: *mut Message,
    ) -> i32;
}

//! What the crate needs to know of a prover's types.

use std::ffi::CStr;

/// An affine point. The crate's features implement this for the types of arkworks and of halo2's
/// curve libraries, and you may implement it for a type of your own.
///
/// The library has G1 of BLS12-381, BN254, BLS12-377, BLS24-315, MNT4-298, MNT4-753, Pallas, Vesta
/// and Grumpkin, and G2 of BLS12-381 and BN254. Each new engine finds the group from
/// [`Self::sample_points`], and checks the encoding and the scalars' form against those samples.
/// Another group, or a type that fails the check, is an [`crate::Error::Input`].
///
/// # Safety
///
/// The library reads slices of these types as bytes. So `Self::Scalar` must have no padding or other
/// uninitialised bytes. Nor may `Self`, if its size is that of the 64-bit limbs of two coordinates.
pub unsafe trait Point: Copy + Send + Sync {
    /// An element of the scalar field, as little-endian limbs in Montgomery form or as a plain
    /// little-endian integer.
    type Scalar: Copy + Send + Sync;
    /// What a sum comes as, usually the projective point.
    type Sum: From<Self>;

    /// The library's name for an uncompressed encoding, such as `xy`, `zcash` or `montgomery`.
    const ENCODING: &CStr;

    /// Appends the point in that encoding.
    fn append_encoded(&self, bytes: &mut Vec<u8>);

    /// Reads one point in that encoding. It may be infinity, and needs no check.
    fn from_encoded(bytes: &[u8]) -> Self;

    /// Infinity, a generator and twice that generator.
    fn sample_points() -> [Self; 3];

    /// The scalar 2.
    fn scalar_two() -> Self::Scalar;
}

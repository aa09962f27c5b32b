//! How a prover's points and scalars reach the library.

use std::{any::type_name, borrow::Cow, ffi::CStr, marker::PhantomData, ptr, slice};

use crate::{Error, Result, ffi};

/// An affine point of arkworks's `short_weierstrass`, or of halo2curves.
///
/// The library has G1 of BLS12-381, BN254, BLS12-377, BLS24-315, MNT4-298, MNT4-753, Pallas, Vesta
/// and Grumpkin, and G2 of BLS12-381 and BN254. Any other group is an [`Error::Input`].
pub trait Point: Encoded + Copy + Send + Sync {
    /// An element of the scalar field.
    type Scalar: Copy + Send + Sync;
    /// The projective point that a sum comes as.
    type Sum: From<Self>;
}

/// What this crate needs of a point. Other crates cannot name it, and so cannot add a [`Point`].
pub trait Encoded: Sized {
    /// The library's name for what `encode` writes and `decode` reads.
    const ENCODING: &CStr;

    fn encode(&self, bytes: &mut Vec<u8>);
    fn decode(bytes: &[u8]) -> Self;

    /// Infinity, the generator and twice that.
    fn samples() -> [Self; 3];

    /// A scalar, and the little-endian bytes of that scalar times 2^64 for each limb of r.
    fn scalar_sample() -> (<Self as Point>::Scalar, Vec<u8>)
    where
        Self: Point;
}

const NAMES: [&CStr; 11] = [
    c"bn254",
    c"bls12-381",
    c"bn254-g2",
    c"bls12-381-g2",
    c"bls12-377",
    c"pallas",
    c"vesta",
    c"grumpkin",
    c"bls24-315",
    c"mnt4-298",
    c"mnt4-753",
];
const IN_MEMORY: &CStr = c"montgomery";

/// # Safety
///
/// `T` must have no padding.
unsafe fn bytes_of<T>(values: &[T]) -> &[u8] {
    // SAFETY: the range is the slice's own, and the caller vouches that all of it is initialised.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

fn encoded<P: Point>(points: &[P]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(size_of_val(points));
    points.iter().for_each(|point| point.encode(&mut bytes));
    bytes
}

fn point_size(name: &CStr, encoding: &CStr) -> usize {
    // SAFETY: both strings end in a zero byte.
    unsafe { ffi::optimsm_point_size(name.as_ptr(), encoding.as_ptr(), 0) }
}

/// Whether the library reads those bytes as [`Encoded::samples`] of that group.
fn reads_samples(name: &CStr, encoding: &CStr, bytes: &[u8]) -> bool {
    let size = point_size(name, encoding);
    if bytes.len() != 3 * size {
        return false;
    }
    let (once, mut sum) = (bytes[size..].as_ptr().cast(), vec![0u8; size]);
    let (name, encoding, result) = (name.as_ptr(), encoding.as_ptr(), sum.as_mut_ptr().cast());
    // SAFETY: each operand and the result have the size of a point.
    let status =
        unsafe { ffi::optimsm_point_add(name, encoding, 0, once, once, result, ptr::null_mut()) };
    status.cast_unsigned() == ffi::OPTIMSM_OK
        && sum == bytes[2 * size..]
        && bytes[..size].iter().all(|&byte| byte == 0)
}

/// The library's group for `P`, once the layouts of its points and scalars have been checked.
pub(crate) struct Group<P> {
    name: &'static CStr,
    is_read_in_place: bool,
    point: PhantomData<P>,
}

impl<P: Point> Group<P> {
    pub fn find() -> Result<Self> {
        let samples = P::samples();
        let bytes = encoded(&samples);
        let name = NAMES
            .into_iter()
            .find(|name| reads_samples(name, P::ENCODING, &bytes))
            .ok_or_else(|| Error::Input(format!("optimsm has no group of {}", type_name::<P>())))?;

        let (scalar, stored) = P::scalar_sample();
        let is_montgomery = size_of::<P::Scalar>() == stored.len()
            // SAFETY: a type that is no larger than its limbs has no padding.
            && unsafe { bytes_of(slice::from_ref(&scalar)) } == stored;
        if !is_montgomery {
            let scalar = type_name::<P::Scalar>();
            return Err(Error::Input(format!("{scalar} is not in Montgomery form")));
        }
        let is_read_in_place = size_of::<P>() == point_size(name, IN_MEMORY)
            // SAFETY: likewise.
            && reads_samples(name, IN_MEMORY, unsafe { bytes_of(&samples) });
        Ok(Self { name, is_read_in_place, point: PhantomData })
    }

    /// The library's name for it.
    pub fn name(&self) -> &'static CStr {
        self.name
    }

    /// The bytes of a result.
    pub fn size(&self) -> usize {
        point_size(self.name, P::ENCODING)
    }

    /// Describes the points to the library, and copies them only if it cannot read them in place.
    pub fn points<'a>(&self, points: &'a [P]) -> Array<'a> {
        let (encoding, bytes) = if self.is_read_in_place {
            // SAFETY: `find` has seen that there is no padding.
            (IN_MEMORY, Cow::Borrowed(unsafe { bytes_of(points) }))
        } else {
            (P::ENCODING, Cow::Owned(encoded(points)))
        };
        let described = ffi::optimsm_points {
            size: size_of::<ffi::optimsm_points>(),
            curve: self.name.as_ptr(),
            encoding: encoding.as_ptr(),
            data: bytes.as_ptr().cast(),
            count: points.len(),
            stride: 0,
            infinity_offset: 0,
            origin: ptr::null(),
            compressed: 0,
            reserved: 0,
        };
        Array { described, _bytes: bytes }
    }

    /// Describes the scalars to the library. The description points into the slice.
    pub fn scalars(&self, scalars: &[P::Scalar], offset: usize) -> ffi::optimsm_scalars {
        ffi::optimsm_scalars {
            data: scalars.as_ptr().cast(),
            count: scalars.len(),
            offset: offset as u64,
            width: size_of::<P::Scalar>() as u32,
            flags: ffi::OPTIMSM_MONTGOMERY,
        }
    }
}

/// Points as the library takes them, with the bytes that the description points to.
pub(crate) struct Array<'a> {
    pub described: ffi::optimsm_points,
    _bytes: Cow<'a, [u8]>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_read_in_place<P: Point>() -> bool {
        let points = P::samples();
        Group::find().unwrap().points(&points).described.data == points.as_ptr().cast()
    }

    #[test]
    fn only_points_of_another_layout_are_copied() {
        assert!(is_read_in_place::<ark_bn254::G1Affine>());
        assert!(is_read_in_place::<ark_bls12_381::G2Affine>());
        assert!(!is_read_in_place::<ark_mnt4_298::G1Affine>());
        #[cfg(feature = "halo2")]
        assert!(is_read_in_place::<halo2curves::bn256::G2Affine>());
    }
}

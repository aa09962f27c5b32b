//! How a prover's points and scalars reach the library.

use std::{any::type_name, borrow::Cow, ffi::CStr, marker::PhantomData, ptr, slice, sync::Arc};

use crate::{Engine, Error, Options, Point, Result, ffi};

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
/// The flags of plain little-endian scalars.
const PLAIN: u32 = 0;

/// # Safety
///
/// `T` must have no padding.
unsafe fn bytes_of<T>(values: &[T]) -> &[u8] {
    // SAFETY: the range is the slice's own, and the caller vouches that all of it is initialised.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

fn encoded<P: Point>(points: &[P]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(size_of_val(points));
    points.iter().for_each(|point| point.append_encoded(&mut bytes));
    bytes
}

fn point_size(name: &CStr, encoding: &CStr) -> usize {
    // SAFETY: both strings end in a zero byte.
    unsafe { ffi::optimsm_point_size(name.as_ptr(), encoding.as_ptr(), 0) }
}

/// Whether the library reads those bytes as [`Point::sample_points`] of that group.
fn reads_samples(name: &CStr, encoding: &CStr, bytes: &[u8]) -> bool {
    let size = point_size(name, encoding);
    if size == 0 || bytes.len() != 3 * size {
        return false;
    }
    let [infinity, once, twice] = [0, 1, 2].map(|index| &bytes[index * size..][..size]);
    let adds_up_to = |other: &[u8], expected: &[u8]| {
        let mut sum = vec![0u8; size];
        let (name, encoding, result) = (name.as_ptr(), encoding.as_ptr(), sum.as_mut_ptr().cast());
        let (left, right) = (once.as_ptr().cast(), other.as_ptr().cast());
        // SAFETY: each operand and the result have the size of a point.
        let status = unsafe {
            ffi::optimsm_point_add(name, encoding, 0, left, right, result, ptr::null_mut())
        };
        status.cast_unsigned() == ffi::OPTIMSM_OK && sum == expected
    };
    once != infinity && adds_up_to(once, twice) && adds_up_to(infinity, once)
}

/// The library's group for `P`, once the layouts of its points and scalars have been checked.
#[derive(Clone, Copy)]
pub(crate) struct Group<P> {
    name: &'static CStr,
    is_read_in_place: bool,
    scalar_form: u32,
    point: PhantomData<P>,
}

impl<P: Point> Group<P> {
    pub fn find() -> Result<Self> {
        let samples = P::sample_points();
        let bytes = encoded(&samples);
        let name = NAMES
            .into_iter()
            .find(|name| reads_samples(name, P::ENCODING, &bytes))
            .ok_or_else(|| Error::Input(format!("optimsm has no group of {}", type_name::<P>())))?;
        let is_read_in_place = size_of::<P>() == point_size(name, IN_MEMORY)
            // SAFETY: a `Point` of that size has no padding.
            && reads_samples(name, IN_MEMORY, unsafe { bytes_of(&samples) });
        for scalar_form in [ffi::OPTIMSM_MONTGOMERY, PLAIN] {
            let group = Self { name, is_read_in_place, scalar_form, point: PhantomData };
            if group.doubles(&samples)? {
                return Ok(group);
            }
        }
        let scalar = type_name::<P::Scalar>();
        Err(Error::Input(format!("{scalar} is not little-endian, plain or in Montgomery form")))
    }

    /// Whether the library reads [`Point::scalar_two`] as 2.
    fn doubles(self, samples: &[P; 3]) -> Result<bool> {
        let (backend, warn) = ("cpu".into(), Arc::new(|_: &str| {}));
        let options =
            Options { backend, threads: 1, precompute: false, warn, ..Options::default() };
        let engine = Engine::in_group(self, &samples[1..2], &options)?;
        match engine.encoded_sums(&[self.scalars(&[P::scalar_two()], 0)], None) {
            Err(Error::Input(_)) => Ok(false),
            sum => Ok(sum? == encoded(&samples[2..])),
        }
    }

    /// The library's name for it.
    pub fn name(&self) -> &'static str {
        self.name.to_str().unwrap_or_default()
    }

    /// The bytes of a result.
    pub fn size(&self) -> usize {
        point_size(self.name, P::ENCODING)
    }

    /// Describes the points to the library, and copies them only if it cannot read them in place.
    pub fn points<'a>(&self, points: &'a [P]) -> Array<'a> {
        let (encoding, bytes) = if self.is_read_in_place {
            // SAFETY: `find` has seen that it is a `Point` of the size that has no padding.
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
            flags: self.scalar_form,
        }
    }
}

/// Points as the library takes them, with the bytes that the description points to.
pub(crate) struct Array<'a> {
    pub described: ffi::optimsm_points,
    _bytes: Cow<'a, [u8]>,
}

#[cfg(all(test, feature = "arkworks"))]
mod tests {
    use super::*;

    fn is_read_in_place<P: Point>() -> bool {
        let points = P::sample_points();
        Group::find().unwrap().points(&points).described.data == points.as_ptr().cast()
    }

    #[test]
    fn only_points_of_another_layout_are_copied() {
        assert!(is_read_in_place::<ark_bn254::G1Affine>());
        assert!(is_read_in_place::<ark_bls12_381::G2Affine>());
        assert!(!is_read_in_place::<ark_mnt4_298::G1Affine>());
        #[cfg(feature = "halo2")]
        assert!(is_read_in_place::<halo2curves::bn256::G2Affine>());
        #[cfg(feature = "halo2curves-axiom")]
        assert!(is_read_in_place::<halo2curves_axiom::bn256::G1Affine>());
        #[cfg(feature = "pasta_curves")]
        assert!(is_read_in_place::<pasta_curves::vesta::Affine>());
        #[cfg(feature = "pasta_curves_0_6")]
        assert!(is_read_in_place::<pasta_curves_0_6::vesta::Affine>());
    }
}

//! The hash of a tape.
//!
//! Saves hold some of these hashes, so the hash of a given value must not change.

use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Tape,
    tape::{Reader, Tag, array},
};

/// The serde name by which a tape recognises an [`Unhashed`].
pub(super) const UNHASHED: &str = "$greenroom::Unhashed";

const CANONICAL_NAN_F32: [u8; 4] = 0x7fc0_0000_u32.to_le_bytes();
const CANONICAL_NAN_F64: [u8; 8] = 0x7ff8_0000_0000_0000_u64.to_le_bytes();

/// A value that is saved and not hashed, because it differs between machines, as a path does.
pub struct Unhashed<T>(pub T);

impl<T: Serialize> Serialize for Unhashed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        unhashed(&self.0, serializer)
    }
}

/// [`Unhashed`] for a field: `#[serde(serialize_with = "unhashed")]`.
pub fn unhashed<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_newtype_struct(UNHASHED, value)
}

impl Tape {
    /// A hash of the value that is the same on every machine. It ignores the order of maps, the
    /// sign of zero, which NaN a NaN is, and all that is [`Unhashed`].
    pub fn digest(&self) -> u64 {
        digest_value(&mut Reader(&self.bytes))
    }
}

/// Hashes the reader's next value. The bytes between maps are hashed as they stand. A map is hashed
/// as the sum of its entries' hashes, so that their order does not matter.
pub(super) fn digest_value(reader: &mut Reader<'_>) -> u64 {
    let (mut hash, mut depth) = (0, 0_usize);
    let mut pending = PendingBytes { edited: Vec::new(), rest: reader.0 };
    loop {
        let (tag, payload) = reader.next_token();
        match tag {
            Tag::Some => continue,
            Tag::List | Tag::Record => depth += 1,
            Tag::End => depth = depth.saturating_sub(1),
            Tag::F32 | Tag::F64 => {
                if let Some(canonical) = canonical_float(payload) {
                    pending.replace(payload.len(), reader, canonical);
                }
            }
            Tag::Unhashed => {
                let before = reader.0.len();
                digest_value(reader);
                pending.replace(before - reader.0.len(), reader, &[]);
            }
            Tag::Map => {
                hash = pending.hash(reader, hash);
                while !reader.consume_end() {
                    let key = digest_value(reader);
                    let entry = xxh3_64_with_seed(&digest_value(reader).to_le_bytes(), key);
                    hash = hash.wrapping_add(entry);
                }
                pending.rest = reader.0;
            }
            _ => {}
        }
        if depth == 0 {
            return pending.hash(reader, hash);
        }
    }
}

/// The bytes to hash in place of a NaN or a negative zero, or `None` for any other float.
/// Processors and compilers disagree on the bits of a NaN, and on the sign of `max(-0.0, 0.0)`.
#[inline]
fn canonical_float(bytes: &[u8]) -> Option<&'static [u8]> {
    let (float, nan, zero): (_, &[u8], &[u8]) = match bytes.len() {
        4 => (f32::from_le_bytes(array(bytes)).into(), &CANONICAL_NAN_F32, &[0; 4]),
        _ => (f64::from_le_bytes(array(bytes)), &CANONICAL_NAN_F64, &[0; 8]),
    };
    if float.is_nan() { Some(nan) } else { (float == 0.0 && bytes != zero).then_some(zero) }
}

/// The bytes that have been read and not hashed yet. They are copied only if one must be replaced.
struct PendingBytes<'a> {
    /// A copy of the pending bytes up to the last replacement. It is empty if there was none.
    edited: Vec<u8>,
    /// The tape, from the first pending byte that is not in `edited` to its end.
    rest: &'a [u8],
}

impl<'a> PendingBytes<'a> {
    /// Replaces the last `length` bytes that `reader` has read.
    fn replace(&mut self, length: usize, reader: &Reader<'a>, with: &[u8]) {
        self.edited.extend_from_slice(&self.rest[..self.rest.len() - reader.0.len() - length]);
        self.edited.extend_from_slice(with);
        self.rest = reader.0;
    }

    fn hash(&mut self, reader: &Reader<'a>, seed: u64) -> u64 {
        if self.edited.is_empty() {
            return xxh3_64_with_seed(&self.rest[..self.rest.len() - reader.0.len()], seed);
        }
        self.replace(0, reader, &[]);
        let hash = xxh3_64_with_seed(&self.edited, seed);
        self.edited.clear();
        hash
    }
}

//! One lossless form for any serde value.
//!
//! A value is first written to a [`Tape`], which is quick enough to do inside a frame. A tape can
//! be hashed, read back, or turned into [`Json`] later on another thread, from which [`from_json`]
//! gives the value back.
//!
//! What plain JSON would lose becomes an object with one key that starts with `$`:
//!
//! | Key | Holds |
//! |---|---|
//! | `$f32`, `$f64` | A float that is not finite: `"inf"`, `"-inf"`, `"NaN"`, or other NaN bits in hex |
//! | `$i128`, `$u128` | The number as a string |
//! | `$bytes` | Base64 |
//! | `$some` | `Some(x)`, where `x` alone would read as `None` |
//! | `$map` | `[key, value]` pairs, where some key is not a plain string, or comes twice |

mod decode;
mod deserializer;
mod digest;
mod encode;
mod error;
mod escape;
mod hasher;
mod name;
mod parse;
pub mod path;
mod serializer;
mod tape;

pub use decode::{field, field_or_default, from_json, items, members};
pub use digest::{Unhashed, unhashed};
pub use error::ValueError;
pub use hasher::Hasher;
pub use name::{name_of, short_name, without_modules};
pub use serde_json::Value as Json;
pub use tape::{Reader, Tape};

/// A value's lossless JSON.
pub fn to_json<T: serde::Serialize + ?Sized>(value: &T) -> Result<Json, ValueError> {
    Ok(Tape::of(value)?.to_json())
}

/// The usual reasons why serde cannot read what it wrote, as the end of a message.
pub const ROUND_TRIP_REMEDY: &str = "A field with `skip_serializing` or `skip_serializing_if` needs \
    `default` too, and serde cannot read a 128-bit number under `tag`, `untagged` or `flatten`.";

/// A value's lossless JSON, checked by reading it back. An error is made of whole sentences, and
/// includes the remedy.
pub fn to_readable_json<T>(value: &T) -> Result<Json, String>
where
    T: serde::Serialize + serde::de::DeserializeOwned,
{
    let json = to_json(value).map_err(|error| format!("{error}. Fix its `Serialize`."))?;
    match from_json::<T>(&json) {
        Ok(_) => Ok(json),
        Err(error) => Err(format!("it could not be read again: {error}. {ROUND_TRIP_REMEDY}")),
    }
}

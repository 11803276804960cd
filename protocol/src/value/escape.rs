//! The `$` forms that stand for what plain JSON would lose.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Map, Value as Json};

use super::ValueError;

/// A value that JSON has no plain form for.
pub(super) enum Escape<'a> {
    F32(f32),
    F64(f64),
    I128(i128),
    U128(u128),
    Bytes(Vec<u8>),
    Some(&'a Json),
    Map(&'a [Json]),
}

pub(super) fn wrap(key: &str, value: impl Into<Json>) -> Json {
    Json::Object(Map::from_iter([(key.to_owned(), value.into())]))
}

pub(super) fn bytes(bytes: &[u8]) -> Json {
    wrap("$bytes", BASE64_STANDARD.encode(bytes))
}

macro_rules! floats {
    ($($float:ident $bits:ident $key:literal $write:ident $read:ident;)*) => {$(
        pub(super) fn $write(value: $float) -> Json {
            let plain = !value.is_nan() || value.to_bits() == $float::NAN.to_bits();
            wrap($key, if plain { value.to_string() } else { format!("{:#x}", value.to_bits()) })
        }

        fn $read(text: &str) -> Option<$float> {
            match text.strip_prefix("0x") {
                Some(hex) => $bits::from_str_radix(hex, 16).ok().map($float::from_bits),
                None => text.parse().ok(),
            }
        }
    )*};
}

floats! {
    f32 u32 "$f32" non_finite_f32 read_f32;
    f64 u64 "$f64" non_finite_f64 read_f64;
}

impl<'a> Escape<'a> {
    /// What `json` stands for, if it is a `$` form.
    pub(super) fn read(json: &'a Json) -> Result<Option<Self>, ValueError> {
        let only = json.as_object().filter(|object| object.len() == 1);
        let Some((key, value)) = only.and_then(|object| object.iter().next()) else {
            return Ok(None);
        };
        let text = value.as_str();
        let escape = match key.as_str() {
            "$f32" => text.and_then(read_f32).map(Self::F32),
            "$f64" => text.and_then(read_f64).map(Self::F64),
            "$i128" => text.and_then(|text| text.parse().ok()).map(Self::I128),
            "$u128" => text.and_then(|text| text.parse().ok()).map(Self::U128),
            "$bytes" => text.and_then(|text| BASE64_STANDARD.decode(text).ok()).map(Self::Bytes),
            "$some" => Some(Self::Some(value)),
            "$map" => match value.as_array() {
                Some(pairs)
                    if !pairs.iter().all(|it| it.as_array().is_some_and(|it| it.len() == 2)) =>
                {
                    return Err(ValueError::new("a `$map` entry that is not `[key, value]`"));
                }
                pairs => pairs.map(|pairs| Self::Map(pairs)),
            },
            _ => return Ok(None),
        };
        escape.map(Some).ok_or_else(|| ValueError::new(format!("a malformed `{key}`")))
    }
}

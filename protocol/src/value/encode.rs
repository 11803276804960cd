//! Converts a tape to JSON.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::{
    Tape, escape,
    tape::{Reader, Tag, array},
};

impl Tape {
    /// The value as JSON that loses nothing.
    pub fn to_json(&self) -> Json {
        read_value(&mut Reader(&self.bytes))
    }
}

fn read_value(reader: &mut Reader<'_>) -> Json {
    let (tag, payload) = reader.next_token();
    match tag {
        Tag::Null | Tag::End => Json::Null,
        Tag::False => false.into(),
        Tag::True => true.into(),
        Tag::U8 => payload[0].into(),
        Tag::U64 => u64::from_le_bytes(array(payload)).into(),
        Tag::I64 => i64::from_le_bytes(array(payload)).into(),
        Tag::U128 => escape::wrap("$u128", u128::from_le_bytes(array(payload)).to_string()),
        Tag::I128 => escape::wrap("$i128", i128::from_le_bytes(array(payload)).to_string()),
        Tag::F32 => match f32::from_le_bytes(array(payload)) {
            float if float.is_finite() => shortest_decimal(float).into(),
            float => escape::non_finite_f32(float),
        },
        Tag::F64 => match f64::from_le_bytes(array(payload)) {
            float if float.is_finite() => float.into(),
            float => escape::non_finite_f64(float),
        },
        Tag::ShortStr | Tag::Str => String::from_utf8_lossy(payload).into(),
        Tag::Bytes => escape::bytes(payload),
        Tag::Unhashed => read_value(reader),
        Tag::Some => match read_value(reader) {
            inner if inner.is_null() || inner.get("$some").is_some() => {
                escape::wrap("$some", inner)
            }
            inner => inner,
        },
        Tag::List => {
            std::iter::from_fn(|| (!reader.consume_end()).then(|| read_value(reader))).collect()
        }
        Tag::Record | Tag::Map => read_object(reader, tag == Tag::Map),
    }
}

fn read_object(reader: &mut Reader<'_>, may_repeat_keys: bool) -> Json {
    let entry = || (!reader.consume_end()).then(|| (read_value(reader), read_value(reader)));
    let entries: Vec<_> = std::iter::from_fn(entry).collect();
    let mut seen = BTreeSet::new();
    let mut is_plain = |key| !str::starts_with(key, '$') && (!may_repeat_keys || seen.insert(key));
    if entries.iter().all(|(key, _)| key.as_str().is_some_and(&mut is_plain)) {
        let named =
            |(key, value)| if let Json::String(key) = key { Some((key, value)) } else { None };
        Json::Object(entries.into_iter().filter_map(named).collect())
    } else {
        let pairs = entries.into_iter().map(|(key, value)| Json::Array(vec![key, value]));
        escape::wrap("$map", Json::from_iter(pairs))
    }
}

/// Widens an `f32` so that JSON shows `0.1` and not `0.10000000149011612`, unless the short form
/// would load as a different `f32`.
#[expect(clippy::cast_possible_truncation, reason = "it is how a load reads the number")]
fn shortest_decimal(float: f32) -> f64 {
    let exact = f64::from(float);
    if float.fract() == 0.0 {
        return exact;
    }
    let short = float.to_string().parse::<f64>().ok();
    short.filter(|short| (*short as f32).to_bits() == float.to_bits()).unwrap_or(exact)
}

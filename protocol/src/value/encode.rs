//! Converts a tape to JSON.

use std::collections::BTreeSet;

use serde::Serialize;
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

impl Reader<'_> {
    /// Appends the text of the next value's lossless JSON. It builds a tree only for what is not plain.
    pub fn write_json(&mut self, text: &mut Vec<u8>) {
        let (start, length) = (*self, text.len());
        if self.write_plain_json(text).is_none() {
            *self = start;
            text.truncate(length);
            append(&read_value(self), text);
        }
    }

    /// Returns None, perhaps after writing part of it, for a value that may need a `$` form.
    fn write_plain_json(&mut self, text: &mut Vec<u8>) -> Option<()> {
        match self.next_token() {
            (Tag::Some, _) if !self.is_nested_null() => self.write_json(text),
            (Tag::Null, _) => text.extend_from_slice(b"null"),
            (Tag::ShortStr, payload) => append(str::from_utf8(payload).ok()?, text),
            (Tag::U64, payload) => append(&u64::from_le_bytes(array(payload)), text),
            (Tag::F32, payload) => {
                let float = Some(f32::from_le_bytes(array(payload))).filter(|it| it.is_finite())?;
                append(&shortest_decimal(float), text);
            }
            (tag @ (Tag::List | Tag::Record), _) => {
                let [open, close] = if tag == Tag::List { *b"[]" } else { *b"{}" };
                text.push(open);
                let first = text.len();
                while !self.consume_end() {
                    text.extend((text.len() > first).then_some(b','));
                    if tag == Tag::Record {
                        let key = str::from_utf8(self.next_token().1).ok();
                        append(key.filter(|key| !key.starts_with('$'))?, text);
                        text.push(b':');
                    }
                    self.write_json(text);
                }
                text.push(close);
            }
            _ => return None,
        }
        Some(())
    }
}

#[inline]
fn append(value: &(impl Serialize + ?Sized), text: &mut Vec<u8>) {
    serde_json::to_writer(text, value).expect("JSON can be written to memory");
}

fn read_value(reader: &mut Reader<'_>) -> Json {
    let (tag, payload) = reader.next_token();
    match tag {
        Tag::Null | Tag::End | Tag::Malformed => Json::Null,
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

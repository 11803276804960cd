//! Parses JSON text onto a tape, which is far quicker and smaller than a tree.

use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::{Tape, tape::Tag};

impl Tape {
    /// A tape of the JSON as it is written, so that a `$` form is still an object. Past `levels` of
    /// nesting, it fails as serde_json does past its own limit.
    pub fn parse(text: &str, levels: usize) -> Result<Self, serde_json::Error> {
        let (mut tape, mut json) = (Self::default(), serde_json::Deserializer::from_str(text));
        Append { tape: &mut tape, levels }.deserialize(&mut json)?;
        json.end().map(|()| tape)
    }
}

/// Appends the value that it visits.
struct Append<'a> {
    tape: &'a mut Tape,
    levels: usize,
}

impl Append<'_> {
    /// Opens a list or an object, and returns the levels that are left for what is in it.
    fn open<E: de::Error>(&mut self, tag: Tag) -> Result<usize, E> {
        self.tape.push_token(tag, []);
        self.levels.checked_sub(1).ok_or_else(|| E::custom("recursion limit exceeded"))
    }

    #[inline]
    fn push<const N: usize, E>(self, tag: Tag, payload: [u8; N]) -> Result<(), E> {
        self.tape.push_token(tag, payload);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Append<'_> {
    type Value = ();

    #[inline]
    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Append<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.push(Tag::Null, [])
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.push(if value { Tag::True } else { Tag::False }, [])
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.push(Tag::U64, value.to_le_bytes())
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.push(Tag::I64, value.to_le_bytes())
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.push(Tag::F64, value.to_le_bytes())
    }

    #[inline]
    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.tape.key(value);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let levels = self.open(Tag::List)?;
        while items.next_element_seed(Append { tape: self.tape, levels })?.is_some() {}
        self.push(Tag::End, [])
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<(), A::Error> {
        let levels = self.open(Tag::Map)?;
        while members.next_key_seed(Append { tape: self.tape, levels })?.is_some() {
            members.next_value_seed(Append { tape: self.tape, levels })?;
        }
        self.push(Tag::End, [])
    }
}

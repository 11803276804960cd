//! The serde `Deserializer` that reads a value from a tape.

use serde::{
    de::{
        self, DeserializeOwned, DeserializeSeed, Visitor,
        value::{BorrowedStrDeserializer, MapAccessDeserializer},
    },
    forward_to_deserialize_any,
};

use super::{
    Tape, ValueError,
    tape::{Reader, Tag, array},
};

impl Tape {
    /// Reads the tape's first value.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, ValueError> {
        self.reader().read()
    }
}

impl<'a> Reader<'a> {
    /// Reads the next value.
    #[inline]
    pub fn read<T: DeserializeOwned>(&mut self) -> Result<T, ValueError> {
        T::deserialize(self)
    }

    /// Calls `visit` with the key of each member of the next value, which must be an object.
    /// `visit` must read or skip the member.
    #[inline]
    pub fn members(
        &mut self,
        mut visit: impl FnMut(&'a str, &mut Self) -> Result<(), ValueError>,
    ) -> Result<(), ValueError> {
        if !matches!(self.next_token().0, Tag::Record | Tag::Map) {
            return Err(ValueError::new("a value that is not an object"));
        }
        while !self.consume_end() {
            let key = match self.next_token() {
                (Tag::ShortStr | Tag::Str, key) => text(key),
                _ => return Err(ValueError::new("a key that is not a string")),
            };
            visit(key, self).map_err(|error| error.inside(key))?;
        }
        Ok(())
    }

    /// Calls `visit` at each item of the next value, which must be a list. `visit` must read or skip
    /// the item.
    pub fn each_item(
        &mut self,
        mut visit: impl FnMut(&mut Self) -> Result<(), ValueError>,
    ) -> Result<(), ValueError> {
        *self = self.items().ok_or_else(|| ValueError::new("a value that is not a list"))?;
        for index in 0_usize.. {
            if self.consume_end() {
                break;
            }
            visit(self).map_err(|error| error.inside(index))?;
        }
        Ok(())
    }

    /// Whether the next value is null inside any number of `Some`s.
    pub(super) fn is_nested_null(&self) -> bool {
        let is_wrapper = |byte: &&u8| [Tag::Some as u8, Tag::Unhashed as u8].contains(byte);
        self.0.iter().find(|byte| !is_wrapper(byte)) == Some(&(Tag::Null as u8))
    }

    /// Steps over the next token if it is `tag`, and returns whether it was.
    #[inline]
    fn consume(&mut self, tag: Tag) -> bool {
        while self.0.first() == Some(&(Tag::Unhashed as u8)) {
            self.next_token();
        }
        let is_next = self.0.first() == Some(&(tag as u8));
        self.0 = &self.0[usize::from(is_next)..];
        is_next
    }

    #[inline]
    fn read_map<T>(
        &mut self,
        read: impl FnOnce(&mut MapAccess<'_, 'a>) -> Result<T, ValueError>,
    ) -> Result<T, ValueError> {
        let value = read(&mut MapAccess { key: *self, reader: self })?;
        if self.consume_end() { Ok(value) } else { Err(ValueError::new("too many fields")) }
    }
}

#[inline]
fn text(payload: &[u8]) -> &str {
    str::from_utf8(payload).expect("a tape's strings were written from strings")
}

impl<'de> de::Deserializer<'de> for &mut Reader<'de> {
    type Error = ValueError;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        let (tag, payload) = loop {
            match self.next_token() {
                (Tag::Unhashed, _) => {}
                (Tag::Some, _) if !self.is_nested_null() => {}
                token => break token,
            }
        };
        match tag {
            Tag::Null | Tag::End | Tag::Unhashed => visitor.visit_unit(),
            Tag::False | Tag::True => visitor.visit_bool(tag == Tag::True),
            Tag::U8 => visitor.visit_u64(payload[0].into()),
            Tag::U64 => visitor.visit_u64(u64::from_le_bytes(array(payload))),
            Tag::I64 => match i64::from_le_bytes(array(payload)) {
                negative @ ..0 => visitor.visit_i64(negative),
                number => visitor.visit_u64(number.cast_unsigned()),
            },
            Tag::U128 => visitor.visit_u128(u128::from_le_bytes(array(payload))),
            Tag::I128 => visitor.visit_i128(i128::from_le_bytes(array(payload))),
            Tag::F32 => visitor.visit_f32(f32::from_le_bytes(array(payload))),
            Tag::F64 => visitor.visit_f64(f64::from_le_bytes(array(payload))),
            Tag::ShortStr | Tag::Str => visitor.visit_borrowed_str(text(payload)),
            Tag::Bytes => visitor.visit_borrowed_bytes(payload),
            Tag::Malformed => Err(ValueError::new(text(payload))),
            Tag::Some => visitor.visit_some(self),
            Tag::List => {
                let mut items = ListAccess { reader: self, count: 0 };
                let value = visitor.visit_seq(&mut items)?;
                items.end().map(|()| value)
            }
            Tag::Record | Tag::Map => self.read_map(|map| visitor.visit_map(map)),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        if self.consume(Tag::Null) {
            return visitor.visit_none();
        }
        self.consume(Tag::Some);
        visitor.visit_some(self)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        visitor.visit_newtype_struct(self)
    }

    /// Null counts as no fields, so a unit struct can grow fields that have defaults.
    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        match self.consume(Tag::Null) {
            true => (&mut Reader(&[Tag::Record as u8, Tag::End as u8])).deserialize_any(visitor),
            false => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        if self.consume(Tag::Record) || self.consume(Tag::Map) {
            return self.read_map(|map| visitor.visit_enum(MapAccessDeserializer::new(map)));
        }
        let before = *self;
        match self.next_token() {
            (Tag::ShortStr | Tag::Str, variant) => {
                visitor.visit_enum(BorrowedStrDeserializer::new(text(variant)))
            }
            _ => {
                *self = before;
                self.deserialize_any(visitor)
            }
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.skip();
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map identifier
    }
}

struct ListAccess<'a, 'de> {
    reader: &'a mut Reader<'de>,
    count: usize,
}

impl ListAccess<'_, '_> {
    #[inline]
    fn end(mut self) -> Result<(), ValueError> {
        let read = self.count;
        while !self.reader.consume_end() {
            self.reader.skip();
            self.count += 1;
        }
        match self.count == read {
            true => Ok(()),
            false => Err(de::Error::invalid_length(self.count, &"a shorter list")),
        }
    }
}

impl<'de> de::SeqAccess<'de> for ListAccess<'_, 'de> {
    type Error = ValueError;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, ValueError> {
        if self.reader.is_at_end() {
            return Ok(None);
        }
        self.count += 1;
        seed.deserialize(&mut *self.reader).map(Some).map_err(|it| it.inside(self.count - 1))
    }
}

struct MapAccess<'a, 'de> {
    reader: &'a mut Reader<'de>,
    /// Where the last key is, for the path of an error.
    key: Reader<'de>,
}

impl<'de> de::MapAccess<'de> for MapAccess<'_, 'de> {
    type Error = ValueError;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, ValueError> {
        self.key = *self.reader;
        (!self.reader.is_at_end()).then(|| seed.deserialize(&mut *self.reader)).transpose()
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<V::Value, ValueError> {
        seed.deserialize(&mut *self.reader).map_err(|error| match self.key.next_token() {
            (Tag::ShortStr | Tag::Str, key) => error.inside(text(key)),
            _ => error,
        })
    }
}

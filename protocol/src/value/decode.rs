//! Reads any serde value from JSON, including the `$` forms that a tape writes.

use serde::{
    de::{
        self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor,
        value::{MapAccessDeserializer, StrDeserializer},
    },
    forward_to_deserialize_any,
};
use serde_json::Value as Json;

use super::{ValueError, escape::Escape};

/// Reads a value from the JSON that a tape gave, or from plain JSON.
pub fn from_json<T: DeserializeOwned>(json: &Json) -> Result<T, ValueError> {
    T::deserialize(Decoder(json))
}

/// Reads one field of an object.
pub fn field<T: DeserializeOwned>(object: &Json, key: &str) -> Result<T, ValueError> {
    let json = object.get(key).ok_or_else(|| ValueError::new(format!("missing field `{key}`")))?;
    from_json(json).map_err(|error| error.inside(key))
}

/// Reads one field of an object, or gives the default if it is missing, as in an older save.
pub fn field_or_default<T: DeserializeOwned + Default>(
    object: &Json,
    key: &str,
) -> Result<T, ValueError> {
    object.get(key).map_or_else(|| Ok(T::default()), |_| field(object, key))
}

/// Reads each item of a list that is one field of an object.
pub fn items<T>(
    object: &Json,
    key: &str,
    mut read: impl FnMut(&Json) -> Result<T, ValueError>,
) -> Result<Vec<T>, ValueError> {
    let list =
        object[key].as_array().ok_or_else(|| ValueError::new(format!("missing list `{key}`")))?;
    let at = |(index, item)| read(item).map_err(|error| error.inside(index).inside(key));
    list.iter().enumerate().map(at).collect()
}

/// Visits each name and value of an object that is one field of another.
pub fn members(
    object: &Json,
    key: &str,
    mut visit: impl FnMut(&str, &Json) -> Result<(), ValueError>,
) -> Result<(), ValueError> {
    let all = object[key]
        .as_object()
        .ok_or_else(|| ValueError::new(format!("missing object `{key}`")))?;
    all.iter()
        .try_for_each(|(name, json)| visit(name, json).map_err(|it| it.inside(name).inside(key)))
}

#[derive(Clone, Copy)]
struct Decoder<'a>(&'a Json);

impl<'de> de::Deserializer<'de> for Decoder<'de> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match (Escape::read(self.0)?, self.0) {
            (Some(Escape::F32(float)), _) => visitor.visit_f32(float),
            (Some(Escape::F64(float)), _) => visitor.visit_f64(float),
            (Some(Escape::I128(number)), _) => visitor.visit_i128(number),
            (Some(Escape::U128(number)), _) => visitor.visit_u128(number),
            (Some(Escape::Bytes(bytes)), _) => visitor.visit_byte_buf(bytes),
            (Some(Escape::Some(inner)), _) => visitor.visit_some(Decoder(inner)),
            (Some(Escape::Map(pairs)), _) => {
                visitor.visit_map(PairsAccess { pairs, value: &Json::Null })
            }
            (None, Json::Array(items)) => {
                let mut rest = ListAccess(items.iter().enumerate());
                let value = visitor.visit_seq(&mut rest)?;
                match rest.0.len() {
                    0 => Ok(value),
                    _ => Err(de::Error::invalid_length(items.len(), &"a shorter list")),
                }
            }
            (None, Json::Object(object)) => visitor.visit_map(ObjectAccess::of(object)),
            (None, plain) => plain.deserialize_any(visitor).map_err(ValueError::new),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match self.0 {
            Json::Null => visitor.visit_none(),
            json => visitor.visit_some(Decoder(json.get("$some").unwrap_or(json))),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        visitor.visit_newtype_struct(self)
    }

    /// Null counts as no fields, so a unit struct can grow fields that have defaults.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        match self.0 {
            Json::Null => visitor.visit_map(PairsAccess { pairs: &[], value: self.0 }),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        match (Escape::read(self.0)?, self.0) {
            (Some(Escape::Map(pairs)), _) => visitor
                .visit_enum(MapAccessDeserializer::new(PairsAccess { pairs, value: &Json::Null })),
            (None, Json::String(variant)) => {
                visitor.visit_enum(variant.as_str().into_deserializer())
            }
            (None, Json::Object(object)) if object.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(ObjectAccess::of(object)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map identifier
    }
}

struct ListAccess<'a>(std::iter::Enumerate<std::slice::Iter<'a, Json>>);

impl<'de> de::SeqAccess<'de> for ListAccess<'de> {
    type Error = ValueError;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, ValueError> {
        let read = |(index, item)| seed.deserialize(Decoder(item)).map_err(|e| e.inside(index));
        self.0.next().map(read).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

struct ObjectAccess<'a> {
    rest: serde_json::map::Iter<'a>,
    current: (&'a str, &'a Json),
}

impl<'a> ObjectAccess<'a> {
    fn of(object: &'a serde_json::Map<String, Json>) -> Self {
        Self { rest: object.iter(), current: ("", &Json::Null) }
    }
}

impl<'de> de::MapAccess<'de> for ObjectAccess<'de> {
    type Error = ValueError;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, ValueError> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        self.current = (key, value);
        seed.deserialize(KeyDecoder(key)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<V::Value, ValueError> {
        let (key, value) = self.current;
        seed.deserialize(Decoder(value)).map_err(|error| error.inside(key))
    }
}

/// Reads the `[key, value]` pairs of a `$map`.
struct PairsAccess<'a> {
    pairs: &'a [Json],
    value: &'a Json,
}

impl<'de> de::MapAccess<'de> for PairsAccess<'de> {
    type Error = ValueError;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, ValueError> {
        let Some(pair) = self.pairs.split_off_first() else { return Ok(None) };
        let Some([key, value]) = pair.as_array().map(Vec::as_slice) else {
            return Err(ValueError::new("a `$map` entry that is not `[key, value]`"));
        };
        self.value = value;
        seed.deserialize(Decoder(key)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<V::Value, ValueError> {
        seed.deserialize(Decoder(self.value))
    }
}

/// Reads an object's key. The Rust key may be a string inside an `Option` or a newtype, or a unit
/// variant, none of which JSON shows.
struct KeyDecoder<'a>(&'a str);

impl<'de> de::Deserializer<'de> for KeyDecoder<'de> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_borrowed_str(self.0)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        visitor.visit_enum(StrDeserializer::new(self.0))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

//! Reads any serde value from JSON, including the `$` forms that a tape writes.

use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::{Tape, ValueError, escape::Escape, tape::Tag};

/// Reads a value from the JSON that a tape gave, or from plain JSON.
pub fn from_json<T: DeserializeOwned>(json: &Json) -> Result<T, ValueError> {
    Tape::from_json(json).read()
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

impl Tape {
    /// The value that this JSON stands for. A malformed `$` form is an error only if it is read.
    pub fn from_json(json: &Json) -> Self {
        let mut tape = Self::default();
        tape.append_json(json);
        tape
    }

    fn append_json(&mut self, json: &Json) {
        match (Escape::read(json), json) {
            (Err(error), _) => self.push_long_token(Tag::Malformed, error.to_string().as_bytes()),
            (Ok(Some(escape)), _) => self.append_escape(escape),
            (_, Json::Array(items)) => {
                self.push_token(Tag::List, []);
                items.iter().for_each(|item| self.append_json(item));
                self.push_token(Tag::End, []);
            }
            (_, Json::Object(members)) => {
                self.push_token(Tag::Map, []);
                members.iter().for_each(|(key, member)| self.key(key).append_json(member));
                self.push_token(Tag::End, []);
            }
            (_, plain) => self.write(plain).expect("a tape takes any number or string"),
        }
    }

    fn append_escape(&mut self, escape: Escape<'_>) {
        match escape {
            Escape::F32(float) => self.push_token(Tag::F32, float.to_le_bytes()),
            Escape::F64(float) => self.push_token(Tag::F64, float.to_le_bytes()),
            Escape::I128(number) => self.push_token(Tag::I128, number.to_le_bytes()),
            Escape::U128(number) => self.push_token(Tag::U128, number.to_le_bytes()),
            Escape::Bytes(bytes) => self.push_long_token(Tag::Bytes, &bytes),
            Escape::Some(inner) => {
                self.push_token(Tag::Some, []);
                self.append_json(inner);
            }
            Escape::Map(pairs) => {
                self.push_token(Tag::Map, []);
                pairs
                    .iter()
                    .filter_map(Json::as_array)
                    .flatten()
                    .for_each(|it| self.append_json(it));
                self.push_token(Tag::End, []);
            }
        }
    }
}

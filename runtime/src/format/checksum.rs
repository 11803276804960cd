//! A checksum of a JSON file's values. It does not depend on spacing or on the order of keys.

use std::{fmt, ops::Range};

use greenroom_protocol::value::{Json, Reader};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Map;
use xxhash_rust::xxh3::Xxh3;

use super::entity_lists::EntityLists;

/// The checksum of everything in the file except its `checksum` field.
pub(super) fn checksum(file: &Map<String, Json>, lists: &EntityLists<'_>) -> String {
    let mut sum = Checksum { hasher: Xxh3::new(), encoder: Encoder::default(), lists };
    sum.add_object(file.iter().filter(|(key, _)| *key != "checksum").collect());
    sum.flush();
    format!("{:016x}", sum.hasher.digest())
}

/// Walks the tree, so that no more than one entity or one string is encoded at a time.
struct Checksum<'a> {
    hasher: Xxh3,
    encoder: Encoder,
    lists: &'a EntityLists<'a>,
}

impl Checksum<'_> {
    fn add(&mut self, json: &Json) {
        match (json, self.lists.items_at(json)) {
            (_, Some(items)) => self.add_list(items),
            (Json::Array(items), _) => {
                self.encoder.tagged(b'a', items.len() as u64);
                items.iter().for_each(|item| self.add(item));
            }
            (Json::Object(members), _) => self.add_object(members.iter().collect()),
            (plain, _) => self.encoder.deserialize(plain).expect("it takes any JSON"),
        }
        self.flush();
    }

    fn add_object(&mut self, mut members: Vec<(&String, &Json)>) {
        members.sort_unstable_by_key(|(key, _)| *key);
        self.encoder.tagged(b'o', members.len() as u64);
        for (key, member) in members {
            self.encoder.string(key);
            self.add(member);
        }
    }

    fn add_list(&mut self, mut items: Reader<'_>) {
        let mut counted = items;
        let count = std::iter::from_fn(|| (!counted.is_at_end()).then(|| counted.skip())).count();
        self.encoder.tagged(b'a', count as u64);
        while !items.is_at_end() {
            self.encoder.deserialize(&mut items).expect("it takes any JSON");
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.hasher.update(&self.encoder.bytes);
        self.encoder.bytes.clear();
    }
}

/// Turns the values that it visits into the bytes that are hashed.
#[derive(Default)]
struct Encoder {
    bytes: Vec<u8>,
    /// Where the key, and the whole, of each member of the objects that are open is in `bytes`.
    members: Vec<(Range<usize>, Range<usize>)>,
    sorted: Vec<u8>,
}

/// The length of a tag and its number.
const HEAD: usize = 9;

impl Encoder {
    #[inline]
    fn tagged(&mut self, tag: u8, number: u64) {
        let mut head = [tag; HEAD];
        head[1..].copy_from_slice(&number.to_le_bytes());
        self.bytes.extend_from_slice(&head);
    }

    #[inline]
    fn string(&mut self, text: &str) {
        self.tagged(b's', text.len() as u64);
        self.bytes.extend_from_slice(text.as_bytes());
    }

    /// A number is hashed as a float, since some tools write 1.0 as 1. An integer that a float would
    /// round is hashed exactly as well.
    fn integer<E>(&mut self, float: f64, whole: i128) -> Result<(), E> {
        self.tagged(b'd', float.to_bits());
        if whole.unsigned_abs() > 1 << 53 {
            self.bytes.extend_from_slice(&whole.to_le_bytes());
        }
        Ok(())
    }

    fn set_count(&mut self, head: usize, count: usize) {
        self.bytes[head + 1..head + HEAD].copy_from_slice(&(count as u64).to_le_bytes());
    }
}

impl<'de> DeserializeSeed<'de> for &mut Encoder {
    type Value = ();

    #[inline]
    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Encoder {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.bytes.push(b'n');
        Ok(())
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.bytes.push(if value { b't' } else { b'f' });
        Ok(())
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.integer(value as f64, value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.integer(value as f64, value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.tagged(b'd', value.to_bits());
        Ok(())
    }

    #[inline]
    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.string(value);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let (head, mut count) = (self.bytes.len(), 0);
        self.tagged(b'a', 0);
        while items.next_element_seed(&mut *self)?.is_some() {
            count += 1;
        }
        self.set_count(head, count);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let (head, first) = (self.bytes.len(), self.members.len());
        self.tagged(b'o', 0);
        let mut start = self.bytes.len();
        while members.next_key_seed(&mut *self)?.is_some() {
            let key = start + HEAD..self.bytes.len();
            members.next_value_seed(&mut *self)?;
            self.members.push((key, start..self.bytes.len()));
            start = self.bytes.len();
        }
        self.set_count(head, self.members.len() - first);

        let Encoder { bytes, members, sorted } = self;
        members[first..]
            .sort_unstable_by(|a, b| bytes[a.0.clone()].iter().cmp(&bytes[b.0.clone()]));
        sorted.clear();
        members.drain(first..).for_each(|(_, whole)| sorted.extend_from_slice(&bytes[whole]));
        bytes[head + HEAD..].copy_from_slice(sorted);
        Ok(())
    }
}

//! The serde `Serializer` that writes a value onto a tape.

use std::any::type_name;

use serde::{Serialize, ser};

use super::{
    Tape, ValueError,
    digest::{UNHASHED, digest_value},
    tape::{Reader, Tag},
};

type WriteResult = Result<(), ValueError>;

/// A list, record or map that is being written.
#[expect(unnameable_types, reason = "serde makes it an associated type; nobody names it")]
pub struct Group<'a> {
    tape: &'a mut Tape,
    /// How many `End` tags close it: two if it is wrapped in a record that names an enum's variant.
    depth: u8,
}

impl Tape {
    #[inline]
    fn open(&mut self, variant: Option<&str>, tag: Tag) -> Result<Group<'_>, ValueError> {
        if let Some(variant) = variant {
            self.push_token(Tag::Record, []);
            self.key(variant);
        }
        self.push_token(tag, []);
        Ok(Group { tape: self, depth: 1 + u8::from(variant.is_some()) })
    }

    /// Writes a hash set as a list, sorted by its items' hashes so that the order is the same in
    /// every run.
    fn write_set(&mut self, items: impl Iterator<Item: Serialize>) -> WriteResult {
        let (mut unsorted, mut ranges) = (Self::default(), Vec::new());
        for item in items {
            let start = unsorted.size();
            unsorted.write(&item)?;
            let hash = digest_value(&mut Reader(&unsorted.bytes[start..]));
            ranges.push((hash, start..unsorted.size()));
        }
        ranges.sort_unstable_by_key(|(hash, _)| *hash);
        self.list(|tape| {
            ranges.into_iter().for_each(|(_, range)| tape.bytes.extend(&unsorted.bytes[range]));
            Ok(())
        })
    }
}

/// serde presents a set as a plain list, so only the name of its iterator's type tells them apart.
#[inline]
pub(super) fn is_hash_set<Iter>() -> bool {
    let paths = ["std::collections::hash::set::", "hashbrown::set::"];
    paths.iter().any(|path| type_name::<Iter>().starts_with(path))
}

macro_rules! widened {
    ($($method:ident $from:ty => $wide:ident;)*) => {$(
        #[inline]
        fn $method(self, value: $from) -> WriteResult {
            self.$wide(value.into())
        }
    )*};
}

macro_rules! little_endian {
    ($($method:ident $from:ty => $tag:ident;)*) => {$(
        #[inline]
        fn $method(self, value: $from) -> WriteResult {
            self.push_token(Tag::$tag, value.to_le_bytes());
            Ok(())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Tape {
    type Ok = ();
    type Error = ValueError;
    type SerializeSeq = Group<'a>;
    type SerializeTuple = Group<'a>;
    type SerializeTupleStruct = Group<'a>;
    type SerializeTupleVariant = Group<'a>;
    type SerializeMap = Group<'a>;
    type SerializeStruct = Group<'a>;
    type SerializeStructVariant = Group<'a>;

    widened! {
        serialize_i8 i8 => serialize_i64;
        serialize_i16 i16 => serialize_i64;
        serialize_i32 i32 => serialize_i64;
        serialize_u16 u16 => serialize_u64;
        serialize_u32 u32 => serialize_u64;
    }

    little_endian! {
        serialize_u8 u8 => U8;
        serialize_u64 u64 => U64;
        serialize_i64 i64 => I64;
        serialize_u128 u128 => U128;
        serialize_i128 i128 => I128;
        serialize_f32 f32 => F32;
        serialize_f64 f64 => F64;
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> WriteResult {
        self.push_token(if value { Tag::True } else { Tag::False }, []);
        Ok(())
    }

    fn serialize_char(self, value: char) -> WriteResult {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, value: &str) -> WriteResult {
        self.key(value);
        Ok(())
    }

    fn serialize_bytes(self, value: &[u8]) -> WriteResult {
        self.push_long_token(Tag::Bytes, value);
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> WriteResult {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> WriteResult {
        self.push_token(Tag::Some, []);
        self.write(value)
    }

    #[inline]
    fn serialize_unit(self) -> WriteResult {
        self.push_token(Tag::Null, []);
        Ok(())
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> WriteResult {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> WriteResult {
        self.serialize_str(variant)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> WriteResult {
        if name == UNHASHED {
            self.push_token(Tag::Unhashed, []);
        }
        self.write(value)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> WriteResult {
        self.record(|tape| tape.field(variant, value))
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Group<'a>, ValueError> {
        self.open(None, Tag::List)
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> WriteResult {
        let mut items = items.into_iter();
        if is_hash_set::<I::IntoIter>() {
            return self.write_set(items);
        }
        self.list(|tape| items.try_for_each(|item| tape.write(&item)))
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Group<'a>, ValueError> {
        self.open(None, Tag::List)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Group<'a>, ValueError> {
        self.open(None, Tag::List)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Group<'a>, ValueError> {
        self.open(Some(variant), Tag::List)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Group<'a>, ValueError> {
        self.open(None, Tag::Map)
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Group<'a>, ValueError> {
        self.open(None, Tag::Record)
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Group<'a>, ValueError> {
        self.open(Some(variant), Tag::Record)
    }
}

macro_rules! groups {
    ($($group:ident { $(fn $method:ident($($key:ident)?) => $write:ident;)* })*) => {$(
        impl ser::$group for Group<'_> {
            type Ok = ();
            type Error = ValueError;

            $(
                // This is always inlined, so that the length of a field's name is a constant.
                #[inline(always)]
                fn $method<T: Serialize + ?Sized>(
                    &mut self,
                    $($key: &'static str,)?
                    value: &T,
                ) -> WriteResult {
                    self.tape.$write($($key,)? value)
                }
            )*

            #[inline]
            fn end(self) -> WriteResult {
                (0..self.depth).for_each(|_| self.tape.push_token(Tag::End, []));
                Ok(())
            }
        }
    )*};
}

groups! {
    SerializeSeq { fn serialize_element() => write; }
    SerializeTuple { fn serialize_element() => write; }
    SerializeTupleStruct { fn serialize_field() => write; }
    SerializeTupleVariant { fn serialize_field() => write; }
    SerializeMap { fn serialize_key() => write; fn serialize_value() => write; }
    SerializeStruct { fn serialize_field(key) => field; }
    SerializeStructVariant { fn serialize_field(key) => field; }
}

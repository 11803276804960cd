//! A serde `Serializer` that hashes values as it goes, for the many components of a world.
//!
//! It ignores what [`Tape::digest`](super::Tape::digest) ignores, and gives other numbers.

use serde::{Serialize, ser};
use xxhash_rust::xxh3::xxh3_64;

use super::{ValueError, digest::UNHASHED, serializer::is_hash_set};

type HashResult = Result<(), ValueError>;

/// Odd, with no pattern in its bits: the fraction of the golden ratio.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// What is hashed for the parts of a value that are not numbers.
#[derive(Clone, Copy)]
enum Mark {
    None = 1,
    Some,
    Open,
    Close,
}

/// A hash that is the same on every machine.
#[derive(Clone, Copy, Default)]
pub struct Hasher(u64);

impl Hasher {
    /// Adds one value.
    #[inline]
    pub fn add<T: Serialize + ?Sized>(&mut self, value: &T) -> HashResult {
        value.serialize(self)
    }

    /// Adds one number.
    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "it takes the two halves")]
    pub fn mix(&mut self, number: u64) {
        let product =
            u128::from(self.0 ^ number ^ MULTIPLIER.rotate_left(32)) * u128::from(MULTIPLIER);
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    /// The hash of all that has been added.
    pub fn finish(self) -> u64 {
        self.0
    }

    /// Adds a constant, at less cost than `mix`.
    #[inline(always)]
    fn shift(&mut self, constant: u64) {
        self.0 = self.0.rotate_left(1).wrapping_add(constant.wrapping_mul(MULTIPLIER));
    }

    #[inline(always)]
    fn mark(&mut self, mark: Mark) -> &mut Self {
        self.shift(mark as u64);
        self
    }

    /// A field's name is known when this is inlined, so its part of the hash is worked out in the build.
    #[inline(always)]
    fn name(&mut self, name: &'static str) -> &mut Self {
        self.shift(
            name.bytes()
                .fold(0, |hash: u64, byte| hash.wrapping_mul(257).wrapping_add(byte.into())),
        );
        self
    }

    #[inline]
    fn variant(&mut self, name: &'static str) -> &mut Self {
        self.name(name).mix(0);
        self
    }

    #[inline(always)]
    fn number(&mut self, number: u64) -> HashResult {
        self.mix(number);
        Ok(())
    }
}

macro_rules! integers {
    ($($method:ident $from:ty,)*) => {$(
        #[inline(always)]
        fn $method(self, value: $from) -> HashResult {
            self.number(i64::from(value).cast_unsigned())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Hasher {
    type Ok = ();
    type Error = ValueError;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = MapHasher<'a>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    integers! {
        serialize_bool bool, serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32,
    }

    #[inline(always)]
    fn serialize_u64(self, value: u64) -> HashResult {
        self.number(value)
    }

    fn serialize_u128(self, value: u128) -> HashResult {
        self.serialize_bytes(&value.to_le_bytes())
    }

    fn serialize_i128(self, value: i128) -> HashResult {
        self.serialize_bytes(&value.to_le_bytes())
    }

    /// Adding zero turns a negative zero into a positive one.
    #[inline(always)]
    fn serialize_f32(self, value: f32) -> HashResult {
        self.number(if value.is_nan() { u32::MAX } else { (value + 0.0).to_bits() }.into())
    }

    #[inline(always)]
    fn serialize_f64(self, value: f64) -> HashResult {
        self.number(if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() })
    }

    fn serialize_char(self, value: char) -> HashResult {
        self.number(value.into())
    }

    fn serialize_str(self, value: &str) -> HashResult {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> HashResult {
        self.number(xxh3_64(value))
    }

    #[inline(always)]
    fn serialize_none(self) -> HashResult {
        self.mark(Mark::None);
        Ok(())
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> HashResult {
        self.mark(Mark::Some).add(value)
    }

    #[inline(always)]
    fn serialize_unit(self) -> HashResult {
        self.number(0)
    }

    #[inline(always)]
    fn serialize_unit_struct(self, _: &'static str) -> HashResult {
        self.serialize_unit()
    }

    #[inline(always)]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> HashResult {
        self.variant(variant);
        Ok(())
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> HashResult {
        if name == UNHASHED { Ok(()) } else { self.add(value) }
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> HashResult {
        self.variant(variant).add(value)
    }

    #[inline(always)]
    fn serialize_seq(self, _: Option<usize>) -> Result<Self, ValueError> {
        Ok(self.mark(Mark::Open))
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> HashResult {
        let mut items = items.into_iter();
        if is_hash_set::<I::IntoIter>() {
            return self.collect_map(items.map(|item| (item, ())));
        }
        self.mark(Mark::Open);
        items.try_for_each(|item| self.add(&item))?;
        ser::SerializeSeq::end(self)
    }

    #[inline(always)]
    fn serialize_tuple(self, _: usize) -> Result<Self, ValueError> {
        Ok(self)
    }

    #[inline(always)]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Self, ValueError> {
        Ok(self)
    }

    #[inline(always)]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Self, ValueError> {
        Ok(self.variant(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<MapHasher<'a>, ValueError> {
        Ok(MapHasher { outer: self, entry: Hasher::default(), sum: 0 })
    }

    #[inline(always)]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, ValueError> {
        Ok(self)
    }

    #[inline(always)]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Self, ValueError> {
        Ok(self.variant(variant))
    }
}

macro_rules! groups {
    ($($group:ident::$method:ident($($name:ident)?),)*) => {$(
        impl ser::$group for &mut Hasher {
            type Ok = ();
            type Error = ValueError;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> HashResult {
                self$(.name($name))?.add(value)$(.map_err(|error| error.inside($name)))?
            }

            #[inline(always)]
            fn end(self) -> HashResult {
                self.mark(Mark::Close);
                Ok(())
            }
        }
    )*};
}

groups! {
    SerializeSeq::serialize_element(),
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(name),
    SerializeStructVariant::serialize_field(name),
}

/// Adds up the hashes of a map's entries, so that their order does not matter.
#[expect(unnameable_types, reason = "serde makes it an associated type; nobody names it")]
pub struct MapHasher<'a> {
    outer: &'a mut Hasher,
    entry: Hasher,
    sum: u64,
}

impl ser::SerializeMap for MapHasher<'_> {
    type Ok = ();
    type Error = ValueError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> HashResult {
        self.entry = Hasher::default();
        self.entry.add(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> HashResult {
        self.entry.add(value)?;
        self.entry.mix(0);
        self.sum = self.sum.wrapping_add(self.entry.finish());
        Ok(())
    }

    fn end(self) -> HashResult {
        self.outer.number(self.sum)
    }
}

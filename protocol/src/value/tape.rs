//! The compact binary form that a value is written to before it is hashed or saved.

use serde::Serialize;
use strum::FromRepr;

use super::ValueError;

/// A value as a flat run of tagged bytes. Saves hold hashes of these bytes, so the layout is fixed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tape {
    pub(super) bytes: Vec<u8>,
}

/// The first byte of each token. These numbers are hashed, so the order must never change.
#[derive(Clone, Copy, Debug, PartialEq, FromRepr)]
#[repr(u8)]
pub(super) enum Tag {
    Null,
    False,
    True,
    U8,
    U64,
    I64,
    U128,
    I128,
    F32,
    F64,
    ShortStr,
    Str,
    Bytes,
    Some,
    List,
    /// Keys and values whose order is fixed by the code that wrote them.
    Record,
    /// Keys and values in any order.
    Map,
    End,
    /// The value that follows is left out of the hash.
    Unhashed,
    /// In place of JSON that stands for no value. The payload says why.
    Malformed,
}

impl Tape {
    /// A new tape that holds this value.
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, ValueError> {
        let mut tape = Self::default();
        tape.write(value)?;
        Ok(tape)
    }

    /// The tape's length in bytes.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// A reader at the tape's first value.
    pub fn reader(&self) -> Reader<'_> {
        Reader(&self.bytes)
    }

    /// How far along this tape a reader of it is.
    pub(crate) fn position_of(&self, reader: Reader<'_>) -> usize {
        self.bytes.len() - reader.0.len()
    }

    /// A reader at a position that [`Tape::position_of`] gave.
    pub(crate) fn reader_at(&self, position: usize) -> Reader<'_> {
        Reader(&self.bytes[position..])
    }

    /// Empties the tape, and keeps its allocation for reuse.
    pub fn cleared(mut self) -> Self {
        self.bytes.clear();
        self
    }

    /// Gives back the memory that the tape does not use, for one that will be kept.
    pub fn shrunk(mut self) -> Self {
        self.bytes.shrink_to_fit();
        self
    }

    /// Appends one value.
    #[inline]
    pub fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), ValueError> {
        value.serialize(self)
    }

    /// Appends a list of the values that `contents` writes.
    pub fn list<E>(&mut self, contents: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<(), E> {
        self.group(Tag::List, contents)
    }

    /// Appends an object of the keys and values that `contents` writes.
    #[inline]
    pub fn record<E>(
        &mut self,
        contents: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        self.group(Tag::Record, contents)
    }

    /// Appends a key inside a record. Its value must follow.
    #[inline(always)]
    pub fn key(&mut self, key: &str) -> &mut Self {
        match u8::try_from(key.len()) {
            Ok(length) => {
                self.push_token(Tag::ShortStr, [length]);
                self.bytes.extend_from_slice(key.as_bytes());
            }
            Err(_) => self.push_long_token(Tag::Str, key.as_bytes()),
        }
        self
    }

    /// Appends a key and its value inside a record.
    #[inline(always)]
    pub fn field<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<(), ValueError> {
        self.key(key).write(value).map_err(|error| error.inside(key))
    }

    #[inline]
    fn group<E>(
        &mut self,
        tag: Tag,
        contents: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        self.push_token(tag, []);
        contents(self)?;
        self.push_token(Tag::End, []);
        Ok(())
    }

    #[inline]
    pub(super) fn push_token<const N: usize>(&mut self, tag: Tag, payload: [u8; N]) {
        // The token is appended in one piece, so that the capacity is checked only once.
        let mut token = [tag as u8; 17];
        token[1..=N].copy_from_slice(&payload);
        self.bytes.extend_from_slice(&token[..=N]);
    }

    /// Appends a token whose payload is preceded by its length.
    pub(super) fn push_long_token(&mut self, tag: Tag, payload: &[u8]) {
        self.push_token(tag, (payload.len() as u64).to_le_bytes());
        self.bytes.extend_from_slice(payload);
    }
}

/// A place on a tape, from which its values are read in turn.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub(super) &'a [u8]);

impl<'a> Reader<'a> {
    /// Whether the tape, or the list, record or map that is being read, has no more values.
    #[inline]
    pub fn is_at_end(&self) -> bool {
        self.0.first().is_none_or(|byte| *byte == Tag::End as u8)
    }

    /// Steps over the next value. Returns whether any string in it starts with `$`, as the key of
    /// each of JSON's special forms does.
    pub fn skip(&mut self) -> bool {
        let (mut depth, mut has_dollar) = (0_usize, false);
        loop {
            match self.next_token() {
                (Tag::Some | Tag::Unhashed, _) => continue,
                (Tag::List | Tag::Record | Tag::Map, _) => depth += 1,
                (Tag::End, _) => depth = depth.saturating_sub(1),
                (Tag::ShortStr, [b'$', ..]) => has_dollar = true,
                _ => {}
            }
            if depth == 0 {
                return has_dollar;
            }
        }
    }

    /// Whether the next value is a record or a map.
    pub fn is_at_object(mut self) -> bool {
        matches!(self.next_token().0, Tag::Record | Tag::Map)
    }

    /// If the next value is a list, a reader of its items.
    pub fn items(mut self) -> Option<Self> {
        (self.next_token().0 == Tag::List).then_some(self)
    }

    /// If the next value is an object with this key, a reader at that member.
    pub fn member(mut self, key: &str) -> Option<Self> {
        matches!(self.next_token().0, Tag::Record | Tag::Map).then_some(())?;
        while !self.is_at_end() {
            let mut name = self;
            self.skip();
            if name.next_token() == (Tag::ShortStr, key.as_bytes()) {
                return Some(self);
            }
            self.skip();
        }
        None
    }

    /// The next tag and its payload. Past the end of the tape it returns `Tag::End`.
    #[inline(always)]
    pub(super) fn next_token(&mut self) -> (Tag, &'a [u8]) {
        let Some(tag) = self.0.split_off_first().and_then(|byte| Tag::from_repr(*byte)) else {
            return (Tag::End, &[]);
        };
        let length = match tag {
            Tag::U8 => 1,
            Tag::F32 => 4,
            Tag::U64 | Tag::I64 | Tag::F64 => 8,
            Tag::U128 | Tag::I128 => 16,
            Tag::ShortStr => self.take(1)[0].into(),
            Tag::Str | Tag::Bytes | Tag::Malformed => {
                usize::try_from(u64::from_le_bytes(array(self.take(8)))).unwrap_or(usize::MAX)
            }
            _ => 0,
        };
        (tag, self.take(length))
    }

    /// If the current list, record or map ends here, steps over its end and returns true.
    #[inline]
    pub(super) fn consume_end(&mut self) -> bool {
        let is_end = self.is_at_end();
        if is_end {
            self.0.split_off_first();
        }
        is_end
    }

    #[inline(always)]
    fn take(&mut self, length: usize) -> &'a [u8] {
        self.0.split_off(..length).expect("a tape holds whole tokens")
    }
}

#[inline(always)]
pub(super) fn array<const N: usize>(payload: &[u8]) -> [u8; N] {
    payload.try_into().expect("a tag fixes its payload's length")
}

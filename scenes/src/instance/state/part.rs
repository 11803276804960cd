//! What every part of a scene's state can do, and the parts that are one serde value.

use std::any::Any;

use greenroom_protocol::{
    AnyEvent, Restored,
    value::{self, Json, Reader, Tape, ValueError},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::world::TypesByName;

/// One part of a scene's state, which is stored under one key of the scene's entry in a save.
pub(super) trait StatePart {
    /// Writes the key and the part. Saves, checkpoints and the state hash all use what it writes.
    fn write_state(&self, key: &str, writer: &mut StateWriter<'_>) -> Result<(), ValueError>;

    /// Sets the part to what `write_state` wrote.
    fn read_state(&mut self, key: &str, reader: &mut StateReader<'_>) -> Result<(), ValueError>;

    /// Copies the part for a snapshot.
    fn copy(&self) -> Result<Box<dyn PartCopy>, ValueError>;

    /// Sets the part to what its copy's `prepare` made.
    fn set(&mut self, prepared: Prepared);

    fn read_order(&self) -> ReadOrder {
        ReadOrder::Normal
    }

    /// The part's value, if the part is an `IdCounter`.
    fn id_counter(&mut self) -> Option<&mut u64> {
        None
    }
}

/// One part in a snapshot. It may be restored many times.
pub(in crate::instance) trait PartCopy: Any + Send {
    /// Does all of restoring that can fail, so that a failure changes nothing.
    fn prepare(&self) -> Result<Prepared, ValueError>;

    /// Roughly how many bytes it takes.
    fn size(&self) -> usize;
}

/// A value for [`StatePart::set`].
pub(in crate::instance) struct Prepared(Box<dyn Any + Send>);

impl Prepared {
    pub(super) fn new(value: impl Any + Send) -> Self {
        Self(Box::new(value))
    }

    pub(super) fn take<T: Any>(self) -> T {
        *self.0.downcast().expect("the parts are copied and set in the same order")
    }
}

/// The copy of a part that is `Clone`, with the bytes that it takes outside itself.
pub(super) struct Cloned<T>(pub(super) T, usize);

pub(super) fn cloned<T: Clone + Send + 'static>(
    value: T,
    heap_size: usize,
) -> Result<Box<dyn PartCopy>, ValueError> {
    Ok(Box::new(Cloned(value, heap_size)))
}

impl<T: Clone + Send + 'static> PartCopy for Cloned<T> {
    fn prepare(&self) -> Result<Prepared, ValueError> {
        Ok(Prepared::new(self.0.clone()))
    }

    fn size(&self) -> usize {
        size_of::<Self>() + self.1
    }
}

/// A part that only snapshots hold. Saves and the hash leave it out.
pub(super) struct Unsaved<'a, T>(pub(super) &'a mut T);

impl<T: Clone + Send + 'static> StatePart for Unsaved<'_, T> {
    fn write_state(&self, _: &str, _: &mut StateWriter<'_>) -> Result<(), ValueError> {
        Ok(())
    }

    fn read_state(&mut self, _: &str, _: &mut StateReader<'_>) -> Result<(), ValueError> {
        Ok(())
    }

    fn copy(&self) -> Result<Box<dyn PartCopy>, ValueError> {
        cloned(self.0.clone(), 0)
    }

    fn set(&mut self, prepared: Prepared) {
        *self.0 = prepared.take();
    }
}

/// When a load reads a part. Parts with the same `ReadOrder` are read in the order of the list.
/// A load stops at the first bad part, so the order also decides which error it reports.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ReadOrder {
    First,
    Normal,
    Last,
}

pub(super) struct StateWriter<'a> {
    pub(super) tape: &'a mut Tape,
    /// The mail that the runtime holds for the scene's next frame.
    pub(super) inbox: &'a [AnyEvent],
}

pub(super) struct StateReader<'a> {
    /// The scene's whole entry in the save.
    pub(super) entry: &'a Json,
    /// Its list of entities, if that is not in `entry`.
    pub(super) entities: Option<Reader<'a>>,
    /// The component and event types that the load can read.
    pub(super) types: &'a TypesByName,
    /// What the load will report to the runtime. The parts fill it in.
    pub(super) restored: Restored,
}

/// A part that is one serde value.
pub(super) struct Field<'a, T> {
    value: &'a mut T,
    read: fn(&Json, &str) -> Result<T, ValueError>,
}

impl<'a, T: DeserializeOwned> Field<'a, T> {
    /// A save that lacks this field does not load.
    pub(super) fn required(value: &'a mut T) -> Self {
        Self { value, read: value::field }
    }

    /// A save that lacks this field, as older ones do, loads with the default value.
    pub(super) fn or_default(value: &'a mut T) -> Self
    where
        T: Default,
    {
        Self { value, read: value::field_or_default }
    }
}

impl<T: Serialize + Clone + Send + 'static> StatePart for Field<'_, T> {
    fn write_state(&self, key: &str, writer: &mut StateWriter<'_>) -> Result<(), ValueError> {
        writer.tape.field(key, &*self.value)
    }

    fn read_state(&mut self, key: &str, reader: &mut StateReader<'_>) -> Result<(), ValueError> {
        *self.value = (self.read)(reader.entry, key)?;
        Ok(())
    }

    fn copy(&self) -> Result<Box<dyn PartCopy>, ValueError> {
        cloned(self.value.clone(), 0)
    }

    fn set(&mut self, prepared: Prepared) {
        *self.value = prepared.take();
    }
}

/// A count from which the ids of things outside the scene are derived, such as sounds or other
/// scenes. A restart does not reset it, since those things may outlive the restart.
pub(super) struct IdCounter<'a>(pub(super) Field<'a, u64>);

impl StatePart for IdCounter<'_> {
    fn write_state(&self, key: &str, writer: &mut StateWriter<'_>) -> Result<(), ValueError> {
        self.0.write_state(key, writer)
    }

    fn read_state(&mut self, key: &str, reader: &mut StateReader<'_>) -> Result<(), ValueError> {
        self.0.read_state(key, reader)
    }

    fn copy(&self) -> Result<Box<dyn PartCopy>, ValueError> {
        self.0.copy()
    }

    fn set(&mut self, prepared: Prepared) {
        self.0.set(prepared);
    }

    fn id_counter(&mut self) -> Option<&mut u64> {
        Some(self.0.value)
    }
}

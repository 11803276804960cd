//! One column of one table, as a snapshot holds it.

use std::{any::TypeId, marker::PhantomData};

use greenroom_protocol::{
    Data,
    value::{self, Tape, ValueError},
};
use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType};

pub(super) trait ColumnCopy: Send {
    /// Adds the column's type to a table's layout.
    fn declare(&self, layout: &mut ColumnBatchType);
    /// Puts a copy of each component in a new table.
    fn fill(&self, table: &ColumnBatchBuilder) -> Result<(), ValueError>;
    /// Roughly how many bytes it takes.
    fn size(&self) -> usize;
}

/// Copies one type's column of a table that has it.
pub(super) type Copier = fn(&Archetype) -> Result<Box<dyn ColumnCopy>, ValueError>;

/// The component types that are known to be `Clone`.
#[derive(Default)]
pub(crate) struct ClonedTypes(Vec<(TypeId, Copier)>);

impl ClonedTypes {
    pub(crate) fn add<T: Data + Clone>(&mut self) {
        let clone: Copier = |table| Ok(Box::new(column::<T>(table).to_vec()));
        self.0.push((TypeId::of::<T>(), clone));
    }

    pub(super) fn get(&self, kind: TypeId) -> Option<Copier> {
        self.0.iter().find(|it| it.0 == kind).map(|it| it.1)
    }
}

impl<T: Data + Clone> ColumnCopy for Vec<T> {
    fn declare(&self, layout: &mut ColumnBatchType) {
        layout.add::<T>();
    }

    fn fill(&self, table: &ColumnBatchBuilder) -> Result<(), ValueError> {
        let mut writer = table.writer::<T>().expect("the type was declared");
        self.iter().for_each(|component| drop(writer.push(component.clone())));
        Ok(())
    }

    fn size(&self) -> usize {
        size_of_val(&self[..])
    }
}

/// The components of a type that may not be `Clone`, one after another on a tape.
struct Serialized<T>(Tape, PhantomData<fn() -> T>);

pub(super) fn serialize<T: Data>(table: &Archetype) -> Result<Box<dyn ColumnCopy>, ValueError> {
    let mut tape = Tape::default();
    let written = column::<T>(table).iter().try_for_each(|component| tape.write(component));
    written.map_err(|error| error.inside(value::name_of::<T>()))?;
    Ok(Box::new(Serialized::<T>(tape.shrunk(), PhantomData)))
}

impl<T: Data> ColumnCopy for Serialized<T> {
    fn declare(&self, layout: &mut ColumnBatchType) {
        layout.add::<T>();
    }

    fn fill(&self, table: &ColumnBatchBuilder) -> Result<(), ValueError> {
        let (mut writer, mut reader) =
            (table.writer::<T>().expect("the type was declared"), self.0.reader());
        while !reader.is_at_end() {
            drop(writer.push(reader.read().map_err(|it| it.inside(value::name_of::<T>()))?));
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.0.size()
    }
}

fn column<T: Data>(table: &Archetype) -> hecs::ArchetypeColumn<'_, T> {
    table.get::<&T>().expect("the table has this type")
}

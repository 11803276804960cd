//! What is known of each component type that a world has held.

use std::{any::TypeId, hash::BuildHasher};

use greenroom_protocol::{
    Data,
    value::{self, Tape, ValueError},
};
use hecs::Archetype;
use rustc_hash::FxBuildHasher;

#[derive(Default)]
#[expect(unnameable_types, reason = "only a sealed trait mentions it")]
pub struct ComponentTypes {
    all: Vec<ComponentType>,
    /// A Bloom filter of them.
    bits: u128,
}

/// Functions, since only a save or a hash needs what they work out.
pub(super) struct ComponentType {
    kind: TypeId,
    rust_name: &'static str,
    pub(super) name: fn() -> String,
    pub(super) column: fn(&Archetype) -> Option<Column<'_>>,
}

/// Writes the component in one row of a table.
pub(super) type Column<'a> = Box<dyn Fn(usize, &mut Tape) -> Result<(), ValueError> + 'a>;

impl ComponentTypes {
    pub(crate) fn add<T: Data>(&mut self) {
        if self.get(TypeId::of::<T>()).is_none() {
            self.bits |= bits::<T>();
            self.all.push(ComponentType {
                kind: TypeId::of::<T>(),
                rust_name: std::any::type_name::<T>(),
                name: value::name_of::<T>,
                column: column::<T>,
            });
        }
    }

    #[inline]
    pub(super) fn may_have<T: 'static>(&self) -> bool {
        self.bits & bits::<T>() == bits::<T>()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (TypeId, &'static str)> {
        self.all.iter().map(|component| (component.kind, component.rust_name))
    }

    pub(super) fn get(&self, kind: TypeId) -> Option<&ComponentType> {
        self.all.iter().find(|component| component.kind == kind)
    }
}

/// A constant, once optimised.
#[inline]
fn bits<T: 'static>() -> u128 {
    let hash = FxBuildHasher.hash_one(TypeId::of::<T>());
    1 << (hash % 128) | 1 << (hash / 128 % 128)
}

fn column<T: Data>(table: &Archetype) -> Option<Column<'_>> {
    let components = table.get::<&T>()?;
    Some(Box::new(move |row, tape| tape.write(&components[row])))
}

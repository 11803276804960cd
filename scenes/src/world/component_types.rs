//! The component types that a world has held, and how to write each one to a tape.

use std::{
    any::TypeId,
    hash::BuildHasher,
    sync::{Arc, OnceLock},
};

use greenroom_protocol::{
    Data,
    value::{self, Hasher, Json, Tape, ValueError},
};
use hecs::{Archetype, EntityBuilder};
use rustc_hash::FxBuildHasher;

use super::column_copy::{self, Copier};

#[derive(Clone, Default)]
#[expect(unnameable_types, reason = "only a sealed trait mentions it")]
pub struct ComponentTypes {
    all: Vec<ComponentType>,
    /// A Bloom filter of the types in `all`.
    bloom_bits: u128,
}

/// One component type. Its name is worked out when a save or a hash first needs it.
#[derive(Clone)]
pub(super) struct ComponentType {
    type_id: TypeId,
    rust_name: &'static str,
    name: (fn() -> String, OnceLock<Arc<str>>),
    pub(super) hash: fn(&Archetype) -> Result<u64, ValueError>,
    pub(super) column: fn(&Archetype) -> Option<ColumnWriter<'_>>,
    pub(super) copy: Copier,
    pub(super) read: fn(&Json, &mut EntityBuilder) -> Result<(), ValueError>,
}

/// Writes the component in one row of a table.
pub(super) type ColumnWriter<'a> = Box<dyn Fn(usize, &mut Tape) -> Result<(), ValueError> + 'a>;

impl ComponentType {
    /// Its name in a save.
    pub(super) fn name(&self) -> &str {
        self.name.1.get_or_init(|| self.name.0().into())
    }
}

impl ComponentTypes {
    /// It is never inlined, since rustc then lets a game link to this crate's copy for a built-in
    /// type, and not compile that type's serde code again.
    #[inline(never)]
    pub(crate) fn add<T: Data>(&mut self) {
        if self.get(TypeId::of::<T>()).is_none() {
            self.bloom_bits |= bloom_bits::<T>();
            self.all.push(ComponentType {
                type_id: TypeId::of::<T>(),
                rust_name: std::any::type_name::<T>(),
                name: (value::name_of::<T>, OnceLock::new()),
                hash: hash_column::<T>,
                column: column::<T>,
                copy: column_copy::serialize::<T>,
                read: |json, entity| value::from_json::<T>(json).map(|it| _ = entity.add(it)),
            });
        }
    }

    #[inline]
    pub(super) fn may_contain<T: 'static>(&self) -> bool {
        self.bloom_bits & bloom_bits::<T>() == bloom_bits::<T>()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (TypeId, &'static str)> {
        self.all.iter().map(|component| (component.type_id, component.rust_name))
    }

    pub(super) fn get(&self, type_id: TypeId) -> Option<&ComponentType> {
        self.all.iter().find(|component| component.type_id == type_id)
    }
}

/// The two bits that stand for `T` in the Bloom filter. The optimiser reduces this to a constant.
#[inline]
fn bloom_bits<T: 'static>() -> u128 {
    let hash = FxBuildHasher.hash_one(TypeId::of::<T>());
    1 << (hash % 128) | 1 << (hash / 128 % 128)
}

fn column<T: Data>(table: &Archetype) -> Option<ColumnWriter<'_>> {
    let components = table.get::<&T>()?;
    Some(Box::new(move |row, tape| tape.write(&components[row])))
}

fn hash_column<T: Data>(table: &Archetype) -> Result<u64, ValueError> {
    let (mut hash, components) = (Hasher::default(), table.get::<&T>());
    for component in components.iter().flat_map(|column| column.iter()) {
        // With a hasher for each, the processor can work on several components at once.
        let mut own = Hasher::default();
        own.add(component)?;
        hash.mix(own.finish());
    }
    Ok(hash.finish())
}

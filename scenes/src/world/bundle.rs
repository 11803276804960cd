use std::{any::TypeId, collections::BTreeMap};

use greenroom_protocol::{
    Data,
    value::{self, Tape, ValueError},
};
use hecs::Entity;

use super::World;

/// The components of one entity: a tuple of up to twelve. One alone is written `(Coin,)`.
#[diagnostic::on_unimplemented(
    note = "give a tuple of components, such as `(Coin,)`, that derive `Serialize` and `Deserialize`"
)]
pub trait Bundle: sealed::Components {}

pub(crate) mod sealed {
    #[expect(unnameable_types, reason = "it seals the trait")]
    pub trait Components: hecs::Bundle + Send + 'static {
        fn describe(types: &mut super::ComponentTypes);
    }
}

/// What is known of each component type that a world has held.
#[derive(Default)]
#[expect(unnameable_types, reason = "only the sealed trait mentions it")]
pub struct ComponentTypes(BTreeMap<TypeId, ComponentType>);

pub(super) struct ComponentType {
    pub(super) name: String,
    pub(super) write: fn(&World, Entity, &mut Tape) -> Result<(), ValueError>,
}

impl ComponentTypes {
    pub(super) fn add<T: Data>(&mut self) {
        self.0.entry(TypeId::of::<T>()).or_insert_with(|| ComponentType {
            name: value::name_of::<T>(),
            write: |world, entity, tape| {
                world.get::<T>(entity).map_or(Ok(()), |component| tape.write(component))
            },
        });
    }

    pub(super) fn get(&self, kind: TypeId) -> Option<&ComponentType> {
        self.0.get(&kind)
    }
}

impl Bundle for () {}
impl sealed::Components for () {
    fn describe(_: &mut ComponentTypes) {}
}

macro_rules! bundles {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Data, $($rest: Data),*> Bundle for ($first, $($rest,)*) {}
        impl<$first: Data, $($rest: Data),*> sealed::Components for ($first, $($rest,)*) {
            fn describe(types: &mut ComponentTypes) {
                types.add::<$first>();
                $(types.add::<$rest>();)*
            }
        }
        bundles!($($rest)*);
    };
}

bundles!(A B C D E F G H I J K L);

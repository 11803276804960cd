use std::{any::TypeId, collections::BTreeMap};

use greenroom_protocol::{
    Data,
    value::{self, Tape, ValueError},
};
use hecs::Entity;

use super::World;
use crate::{known::Mentioned, outbox::Outbox};

/// The components of one entity: a tuple of up to twelve. One alone is written `(Coin,)`.
#[diagnostic::on_unimplemented(
    note = "give a tuple of components, such as `(Coin,)`, that derive `Serialize` and `Deserialize`"
)]
pub trait Bundle: sealed::Components {}

pub(crate) mod sealed {
    #[expect(unnameable_types, reason = "it seals the trait")]
    pub trait Components: hecs::Bundle + Send + 'static {
        fn describe(types: &mut super::ComponentTypes);
        /// The name of a type that the tuple holds twice.
        fn repeated() -> Option<&'static str> {
            None
        }
        fn mention(types: &mut super::Mentioned);
    }
}

/// Whether no type is there twice. Otherwise that is a fault, where hecs would panic.
#[inline]
#[track_caller]
pub(super) fn check<B: Bundle>(outbox: &Outbox) -> bool {
    let Some(name) = B::repeated() else { return true };
    outbox.misuse(format!("cannot spawn an entity with `{name}` twice. Give one of each type."));
    false
}

/// What is known of each component type that a world has held.
#[derive(Default)]
#[expect(unnameable_types, reason = "only the sealed trait mentions it")]
pub struct ComponentTypes(BTreeMap<TypeId, ComponentType>);

pub(super) struct ComponentType {
    pub(super) name: String,
    rust_name: &'static str,
    pub(super) write: fn(&World, Entity, &mut Tape) -> Result<(), ValueError>,
}

impl ComponentTypes {
    pub(crate) fn add<T: Data>(&mut self) {
        self.0.entry(TypeId::of::<T>()).or_insert_with(|| ComponentType {
            name: value::name_of::<T>(),
            rust_name: std::any::type_name::<T>(),
            write: |world, entity, tape| {
                world.get::<T>(entity).map_or(Ok(()), |component| tape.write(component))
            },
        });
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (TypeId, &'static str)> {
        self.0.iter().map(|(kind, component)| (*kind, component.rust_name))
    }

    pub(super) fn get(&self, kind: TypeId) -> Option<&ComponentType> {
        self.0.get(&kind)
    }
}

impl Bundle for () {}
impl sealed::Components for () {
    fn describe(_: &mut ComponentTypes) {}
    fn mention(_: &mut Mentioned) {}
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

            #[inline]
            fn repeated() -> Option<&'static str> {
                if [$(TypeId::of::<$rest>()),*].contains(&TypeId::of::<$first>()) {
                    return Some(std::any::type_name::<$first>());
                }
                <($($rest,)*)>::repeated()
            }

            fn mention(types: &mut Mentioned) {
                types.add::<$first>();
                $(types.add::<$rest>();)*
            }
        }
        bundles!($($rest)*);
    };
}

bundles!(A B C D E F G H I J K L);

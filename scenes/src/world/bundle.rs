use std::any::TypeId;

use greenroom_protocol::Data;

use super::ComponentTypes;
use super::RegisteredTypes;
use crate::outbox::Outbox;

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
        fn mention(types: &mut super::RegisteredTypes);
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

impl Bundle for () {}
impl sealed::Components for () {
    fn describe(_: &mut ComponentTypes) {}
    fn mention(_: &mut RegisteredTypes) {}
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

            fn mention(types: &mut RegisteredTypes) {
                types.add::<$first>();
                $(types.add::<$rest>();)*
            }
        }
        bundles!($($rest)*);
    };
}

bundles!(A B C D E F G H I J K L);

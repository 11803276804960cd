//! The tuples of components that an entity is spawned with.

use std::any::TypeId;

use greenroom_protocol::Data;

use super::{ComponentTypes, RegisteredTypes};
use crate::outbox::Outbox;

/// The components of one entity: a tuple of up to twelve. One alone is written `(Coin,)`.
///
/// ```
#[doc = in_a_hook!()]
/// fn coin(x: f32) -> impl Bundle {
///     (Transform::at(x, 200.0), Shape::circle(6.0), Collider::circle(6.0).sensor())
/// }
///
/// let first = cx.world.spawn(coin(80.0));
/// assert!(cx.world.has::<Collider>(first));
/// # });
/// ```
#[diagnostic::on_unimplemented(
    note = "give a tuple of components, such as `(Coin,)`, that derive `Serialize` and `Deserialize`"
)]
pub trait Bundle: sealed::Components {}

pub(crate) mod sealed {
    #[expect(unnameable_types, reason = "it seals the trait")]
    pub trait Components: hecs::Bundle + Send + 'static {
        /// Adds the tuple's types to those that a world can write.
        fn record_types(types: &mut super::ComponentTypes);
        /// The tuple's types, in its own order.
        fn type_ids() -> Vec<std::any::TypeId>;
        /// The name of a type that the tuple holds twice.
        fn duplicate_type() -> Option<&'static str> {
            None
        }
        /// Adds the tuple's types to those that a load can read.
        fn register(types: &mut super::RegisteredTypes);
    }
}

/// Whether the bundle's types are all different. If they are not, this reports a fault, where hecs
/// would panic.
#[inline]
#[track_caller]
pub(super) fn check<B: Bundle>(verb: &str, outbox: &Outbox) -> bool {
    let Some(name) = B::duplicate_type() else { return true };
    outbox.misuse(format!("cannot {verb} with `{name}` twice. Give one of each type."));
    false
}

impl Bundle for () {}
impl sealed::Components for () {
    fn record_types(_: &mut ComponentTypes) {}
    fn register(_: &mut RegisteredTypes) {}
    fn type_ids() -> Vec<TypeId> {
        Vec::new()
    }
}

macro_rules! bundles {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Data, $($rest: Data),*> Bundle for ($first, $($rest,)*) {}
        impl<$first: Data, $($rest: Data),*> sealed::Components for ($first, $($rest,)*) {
            fn record_types(types: &mut ComponentTypes) {
                types.add::<$first>();
                $(types.add::<$rest>();)*
            }

            fn type_ids() -> Vec<TypeId> {
                vec![TypeId::of::<$first>(), $(TypeId::of::<$rest>()),*]
            }

            #[inline]
            fn duplicate_type() -> Option<&'static str> {
                if [$(TypeId::of::<$rest>()),*].contains(&TypeId::of::<$first>()) {
                    return Some(std::any::type_name::<$first>());
                }
                <($($rest,)*)>::duplicate_type()
            }

            fn register(types: &mut RegisteredTypes) {
                types.add::<$first>();
                $(types.add::<$rest>();)*
            }
        }
        bundles!($($rest)*);
    };
}

bundles!(A B C D E F G H I J K L);

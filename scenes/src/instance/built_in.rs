//! The engine's own component and event types.

use std::{any::TypeId, sync::LazyLock};

use crate::{
    cx::{Added, Clicked, Destroyed, HoverEnded, HoverStarted},
    kit::{Died, EnteredScreen, Healed, Health, Hurt, LeftScreen, WatchScreen},
    looks::{
        Animation, AnimationEnded, Blend, CastsShadow, Emitter, Flash, FrameReached, Glow, Hidden,
        Light, Material, Opacity, Pivot, ScreenEffect, ScreenSpace, Shape, Sprite, Text, TileGrid,
        Unlit, YSort,
    },
    map::{MapObject, MapOpened, TileMap},
    physics::{Body, Collided, Collider, Landed, Separated, Touching},
    world::{ClonedTypes, Name, RegisteredTypes, Transform},
};

macro_rules! components {
    ($($component:ty),*) => {
        /// Adds the components that a load knows with no wiring.
        pub(super) fn register_components(all: &mut RegisteredTypes) {
            $(all.add::<$component>();)*
        }

        /// The same components, which a snapshot clones.
        pub(super) static CLONED_TYPES: LazyLock<ClonedTypes> = LazyLock::new(|| {
            let mut all = ClonedTypes::default();
            $(all.add::<$component>();)*
            all
        });
    };
}

components! {
    Transform, Name, Shape, Text, Hidden, Opacity, Pivot, ScreenSpace, Body, Collider, Health,
    WatchScreen, (), Sprite, Animation, Emitter, TileGrid, TileMap, MapObject, YSort, Blend, Flash,
    Material, ScreenEffect, Light, CastsShadow, Unlit, Glow
}

/// Whether the engine emits this type of event on entities, and never on a scene.
pub(super) fn is_entity_event(kind: TypeId) -> bool {
    [
        TypeId::of::<Added>(),
        TypeId::of::<Destroyed>(),
        TypeId::of::<Collided>(),
        TypeId::of::<Touching>(),
        TypeId::of::<Separated>(),
        TypeId::of::<Landed>(),
        TypeId::of::<Clicked>(),
        TypeId::of::<HoverStarted>(),
        TypeId::of::<HoverEnded>(),
        TypeId::of::<Hurt>(),
        TypeId::of::<Healed>(),
        TypeId::of::<Died>(),
        TypeId::of::<AnimationEnded>(),
        TypeId::of::<FrameReached>(),
        TypeId::of::<MapOpened>(),
        TypeId::of::<EnteredScreen>(),
        TypeId::of::<LeftScreen>(),
    ]
    .contains(&kind)
}

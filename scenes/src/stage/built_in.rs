use crate::{
    kit::{Health, WatchScreen},
    looks::{
        Animation, Emitter, Hidden, Opacity, Pivot, ScreenSpace, Shape, Sprite, Text, TileGrid,
    },
    physics::{Body, Collider},
    world::{Mentioned, Name, Transform},
};

/// Adds the components that a load knows with no wiring.
pub(super) fn components(all: &mut Mentioned) {
    all.add_all::<(Transform, Name, Shape, Text, Hidden, Opacity, Pivot, ScreenSpace)>();
    all.add_all::<(Body, Collider, Health, WatchScreen, ())>();
    all.add_all::<(Sprite, Animation, Emitter, TileGrid)>();
}

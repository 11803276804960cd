//! A map from Tiled and one from LDtk, whose tiles are from Aseprite.

use greenroom::{MapOpened, TileMap, prelude::*};
use serde::{Deserialize, Serialize};

use crate::say;

#[derive(Serialize, Deserialize)]
pub(crate) struct Maps;

impl Scene for Maps {
    const NAME: &str = "maps";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_entity(|_, cx, map, _: &MapOpened| {
            say(&format!(
                "opened {:?}",
                cx.world.get::<TileMap>(map).and_then(|it| it.get("Floor", (0, 0)))
            ));
        });
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((TileMap::new(cx.assets.map("maps/room.tmx")),));
        cx.world.spawn((
            Transform::at(100.0, 0.0).scaled(10.0),
            TileMap::new(cx.assets.map("maps/room.ldtk")),
        ));
    }
}

//! LDtk's projects.

use greenroom::{MapObject, prelude::*};
use serde_json::{Value, json};

use super::{aseprite_file::AsepriteFile, files::*};
use crate::support::{Blank, InScene, Outcome};

/// A level of 2 × 2 cells. Its bottom row is `stone` and `ladder`, and has two tiles in one cell.
fn level(name: &str, x: i32) -> Value {
    let tiles = json!([{"px": [0, 16], "src": [2, 0], "t": 0}, {"px": [3, 16], "src": [20, 0], "f": 1, "t": 1, "a": 0.5}]);
    let ground = json!({
        "__identifier": "Ground", "__type": "IntGrid", "__cWid": 2, "__cHei": 2, "__gridSize": 16, "layerDefUid": 1,
        "__pxTotalOffsetX": 1, "__tilesetDefUid": 9, "intGridCsv": [0, 0, 1, 2], "autoLayerTiles": tiles,
    });
    let target = json!({"__identifier": "to", "__type": "EntityRef", "__value": {"entityIid": "door-East", "levelIid": "East"}});
    let door = json!({
        "__identifier": "Door", "iid": format!("door-{name}"), "px": [8, 16], "__pivot": [0.5, 1], "width": 8, "height": 12,
        "fieldInstances": [target],
    });
    let entities = json!({"__identifier": "Things", "__type": "Entities", "__gridSize": 16, "layerDefUid": 2, "entityInstances": [door]});
    json!({"identifier": name, "iid": name, "worldX": x, "pxWid": 32, "pxHei": 32, "__bgColor": "#0000ff", "layerInstances": [entities, ground]})
}

pub(super) fn project() -> Value {
    let values = json!([{"value": 1, "identifier": "stone"}, {"value": 2, "identifier": "ladder"}]);
    json!({
        "jsonVersion": "1.5.3",
        "defs": {
            "layers": [{"uid": 1, "intGridValues": values}, {"uid": 2}],
            "tilesets": [{"uid": 9, "relPath": "tiles.png", "tileGridSize": 16, "spacing": 2, "padding": 2}],
        },
        "levels": [level("West", 0), level("East", 32)],
    })
}

#[tokio::test]
async fn a_level_draws_its_background_and_each_tile_from_its_own_source() -> Outcome {
    let (mut game, _) = open(&[("a.ldtk", &project().to_string())], |it| it.level("East")).await?;
    assert_eq!(drawn_tiles(&game), [[0.0, 32.0, 0.0], [2.0, 33.0, 16.0], [20.0, 36.0, 16.0]]);
    assert_eq!(
        Vec::from_iter(game.drawn().iter().map(|it| it.color)),
        [Color::rgb(0.0, 0.0, 1.0), Color::WHITE, Color::WHITE.alpha(0.5)]
    );
    let doors = game.cx(|cx| {
        Vec::from_iter(
            cx.world
                .iter::<(&MapObject, &Transform)>()
                .map(|(_, (it, at))| (it.id.clone(), at.pos)),
        )
    });
    assert_eq!(doors.await?, [("door-East".into(), vec2(40.0, 10.0))]);
    let neighbours = with_map(&mut game, |map| {
        map.set("Ground", (0, 1), 0);
        map.levels().next().unwrap().neighbours.clone()
    });
    assert_eq!(neighbours.await?, ["East"]);
    game.step(1).await?;
    assert_eq!(drawn_tiles(&game).len(), 1);
    Ok(())
}

#[tokio::test]
async fn separate_files_and_worlds_give_the_same_level() -> Outcome {
    let expected = drawn_tiles(&open(&[("a.ldtk", &project().to_string())], |it| it).await?.0);
    let (mut separate, mut worlds) = (project(), project());
    let east = separate["levels"][1].to_string();
    separate["levels"][1]["layerInstances"].take();
    separate["levels"][1]["externalRelPath"] = json!("a/East.ldtkl");
    worlds["worlds"] = json!([{"identifier": "Under", "levels": [level("Pit", 64)]}, {"identifier": "Over", "levels": worlds["levels"]}]);
    worlds["levels"] = json!([]);
    assert_eq!(
        drawn_tiles(
            &open(&[("a.ldtk", &separate.to_string()), ("a/East.ldtkl", &east)], |it| it).await?.0
        ),
        expected
    );
    assert_eq!(
        drawn_tiles(&open(&[("a.ldtk", &worlds.to_string())], |it| it.level("Over")).await?.0),
        expected
    );
    Ok(())
}

#[tokio::test]
async fn int_grid_values_are_solid_by_their_names_or_numbers() -> Outcome {
    let rules: [fn(greenroom::TileMap) -> _; 3] = [
        |it| it.solid("stone"),
        |it| it.solid(("Ground", 1)),
        |it| it.solid("Ground").passable("ladder"),
    ];
    for rule in rules {
        let (mut game, map) = open(&[("a.ldtk", &project().to_string())], rule).await?;
        let found =
            game.cx(|cx| [8.0, 24.0, 40.0].map(|x| cx.physics.probe().at(vec2(x, 24.0)))).await?;
        assert_eq!(found, [vec![map], vec![], vec![map]]);
    }
    Ok(())
}

#[tokio::test]
async fn a_tileset_may_be_an_aseprite_file() -> Outcome {
    let sheet = AsepriteFile::new(64, 16).layer("a", 0, true).frame(100, &[[9, 8, 7, 255]]).bytes();
    let text = project().to_string().replace("tiles.png", "tiles.aseprite");
    let mut game = game_with(&[("a.ldtk", &text)])
        .embed("tiles.aseprite", sheet.leak())
        .headless(Blank)
        .await?;
    game.cx(|cx| cx.world.spawn((greenroom::TileMap::new(cx.assets.map("a.ldtk")),))).await?;
    game.step(1).await?;
    assert_eq!(crate::support::Image::of(&mut game).await?.at(8, 24), [9, 8, 7]);
    Ok(())
}

#[tokio::test]
async fn a_level_at_another_depth_shows_only_by_name_and_entities_go_by_their_tags() -> Outcome {
    let mut project = project();
    project["levels"][1]["worldDepth"] = json!(-1);
    project["levels"][0]["layerInstances"][0]["entityInstances"][0]["__tags"] = json!(["solid"]);
    let files = [("a.ldtk", &*project.to_string())];
    let (mut game, _) = open(&files, |it| it).await?;
    assert_eq!(
        (drawn_tiles(&game).len(), game.cx(|cx| cx.world.count::<Collider>()).await?),
        (3, 1)
    );
    assert_eq!(drawn_tiles(&open(&files, |it| it.level("East")).await?.0)[0], [0.0, 32.0, 0.0]);
    Ok(())
}

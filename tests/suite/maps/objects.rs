//! Objects that become a game's own components.

use greenroom::{MapObject, MapOpened, ObjectRef, TileMap, prelude::*};
use serde::{Deserialize, Serialize};

use super::files::*;
use crate::support::Outcome;

#[derive(Clone, Serialize, Deserialize)]
struct Coin;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Door {
    to: ObjectRef,
    #[serde(default)]
    price: u8,
    glow: Option<Color>,
}

#[derive(Default, Serialize, Deserialize)]
struct Level {
    path: String,
    heard: Vec<String>,
}

impl Behaviour for Coin {
    fn added(&mut self, cx: &mut Cx, _: Entity) {
        cx.events.emit(String::from("added"));
    }
}

impl Scene for Level {
    const NAME: &str = "level";

    fn wire(wire: &mut Wire<Self>) {
        wire.object::<Coin>("Coin");
        wire.object::<Door>("Door");
        wire.behaviour::<Coin>();
        wire.on(|level, _, note: &String| level.heard.push(note.clone()));
        wire.on_entity(|level, cx, map, _: &MapOpened| {
            level.heard.push(format!("{} objects", cx.world.children(map).len()))
        });
        wire.tagged::<Coin>().on(|level, _, _, _: &Collided| level.heard.push("touched".into()));
    }

    fn enter(&mut self, cx: &mut Cx) {
        let map = TileMap::new(cx.assets.map(&self.path));
        cx.world.spawn((if self.path.ends_with("tmx") { map.sensor("Coin") } else { map },));
    }
}

const TEMPLATE: &str = r##"<template><object class="Door" width="10" height="20"><properties>
  <property name="price" type="int" value="5"/><property name="glow" type="color" value="#ffff0000"/>
</properties></object></template>"##;

fn map(price: &str) -> String {
    let objects = format!(
        r#"<objectgroup name="things">
          <object id="1" name="gold" class="Coin" gid="3" x="32" y="64" width="16" height="16"/>
          <object id="2" name="gate" template="door.tx" x="100" y="0"><properties>
            <property name="to" type="object" value="1"/><property name="price" type="int" value="{price}"/>
          </properties></object>
          <object id="3" x="200" y="0" width="90" height="20"><text>Welcome</text></object>
        </objectgroup>"#
    );
    tmx((1, 1), &objects)
}

async fn start(files: &[(&str, &str)]) -> Result<Headless, Error> {
    let level = Level { path: files[0].0.into(), heard: vec![] };
    let mut game =
        game_with(files).scene::<Level>().collect_faults().verify_saves().headless(level).await?;
    game.step(2).await?;
    Ok(game)
}

#[tokio::test]
async fn objects_become_components_with_templates_references_tiles_and_colliders() -> Outcome {
    let mut game = start(&[("a.tmx", &map("7")), ("door.tx", TEMPLATE)]).await?;
    assert_eq!(
        (drawn_tiles(&game), game.texts()),
        (vec![[32.0, 32.0, 48.0]], vec!["Welcome".into()])
    );
    game.with(|_: &mut Level, cx| {
        let gate = cx.world.find("gate").unwrap();
        let door = cx.world.get::<Door>(gate).unwrap();
        assert_eq!(
            (door.price, door.glow, door.to.entity),
            (7, Some(Color::rgb(1.0, 0.0, 0.0)), cx.world.single::<Coin>())
        );
        assert_eq!(cx.world.get::<Transform>(gate).unwrap().pos, vec2(105.0, 10.0));
        assert_eq!(cx.world.get::<MapObject>(gate).unwrap().size, vec2(10.0, 20.0));
        cx.world.spawn((Transform::at(40.0, 30.0), Body::dynamic(), Collider::circle(2.0)));
    })
    .await?;
    game.step(30).await?;
    assert_eq!(
        game.with(|level: &mut Level, _| level.heard.clone()).await?,
        ["3 objects", "added", "touched"]
    );
    assert_eq!((game.take_faults().len(), game.take_warnings()), (0, vec![]));
    Ok(())
}

#[tokio::test]
async fn a_property_that_does_not_fit_names_the_file_the_object_and_the_field() -> Outcome {
    let faults = start(&[("a.tmx", &map("700")), ("door.tx", TEMPLATE)]).await?.take_faults();
    assert_eq!(faults.len(), 1, "{faults:?}");
    assert!(
        ["\"a.tmx\"", "id 2 (\"gate\")", "price: ", "700"]
            .iter()
            .all(|it| faults[0].message.contains(it)),
        "{faults:?}"
    );
    Ok(())
}

#[tokio::test]
async fn an_ldtk_reference_leads_to_an_entity_in_another_level() -> Outcome {
    let mut game = start(&[("a.ldtk", &super::ldtk::project().to_string())]).await?;
    game.with(|_: &mut Level, cx| {
        let doors = cx.world.ids::<Door>();
        let to = &cx.world.get::<Door>(doors[0]).unwrap().to;
        assert_eq!((&*to.level, to.entity), ("East", Some(doors[1])));
    })
    .await
}

#[tokio::test]
async fn a_transition_waits_for_a_map_and_shows_it_whole() -> Outcome {
    let files = [("a.tmx", &*map("7")), ("door.tx", TEMPLATE)];
    let mut game = game_with(&files).scene::<Level>().headless(crate::support::Blank).await?;
    let level = Level { path: "a.tmx".into(), heard: vec![] };
    game.with(|_: &mut crate::support::Blank, cx| {
        _ = cx.stack.with(Transition::cross_fade(0.1).frozen()).change(level)
    })
    .await?;
    game.step(4).await?;
    assert!(game.is_in_transition());
    assert_eq!(game.texts(), ["Welcome"]);
    Ok(())
}

#[tokio::test]
async fn a_class_or_a_layer_that_is_nearly_the_maps_is_warned_of_once() -> Outcome {
    for (class, layer_name, warned) in [
        ("coin", "Flor", &["\"coin\"", "\"Floor\""][..]),
        ("Cion", "Roof", &["\"Cion\""]),
        ("Coin2", "Floor2", &[]),
    ] {
        let objects = format!(r#"<objectgroup><object id="1" type="{class}"/></objectgroup>"#);
        let file = tmx((1, 1), &(layer("Floor", "", &["1"]) + &objects));
        let level = Level { path: "a.tmx".into(), ..Level::default() };
        let mut game = game_with(&[("a.tmx", &file)]).headless(level).await?;
        for _ in 0..3 {
            game.step(1).await?;
            let ask = move |_: &mut Level, cx: &mut Cx| {
                cx.world.iter::<&TileMap>().next()?.1.get(layer_name, (0, 0))
            };
            assert_eq!(game.with(ask).await?, None);
        }
        let mut warnings = game.take_warnings();
        warnings.retain(|it| !it.contains("the rule for that"));
        assert_eq!(warnings.len(), warned.len(), "{warnings:?}");
        assert!(warnings.iter().zip(warned).all(|(it, name)| it.contains(name)), "{warnings:?}");
    }
    Ok(())
}

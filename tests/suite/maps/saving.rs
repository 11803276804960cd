//! Maps in saves.

use greenroom::prelude::*;

use super::files::*;
use crate::support::{Blank, InScene, Outcome};

fn cave(corner: &str) -> String {
    let (air, floor) = ("0".repeat(200), format!("{}{corner}", "1".repeat(199)));
    let prop = r#"<objectgroup><object id="1" gid="3" x="0" y="16"/></objectgroup>"#;
    tmx(
        (200, 200),
        &(layer("Walls", "", &[[&*air; 3].as_slice(), &[&*floor; 197]].concat()) + prop),
    )
}

#[tokio::test]
async fn a_save_is_small_and_sees_a_mended_level_under_its_changes() -> Outcome {
    let (mut old, _) = open(&[("a.tmx", &cave("1"))], |it| it).await?;
    with_map(&mut old, |map| map.set("Walls", (5, 5), 4)).await?;
    old.save("slot").await?;
    let save = old.export_save("slot").await?;
    assert!(save.len() < 8000, "{}", save.len());
    let mut new = game_with(&[("a.tmx", &cave("3"))]).headless(Blank).await?;
    new.import_save("slot", save).await?;
    new.load("slot").await?;
    assert_eq!(
        with_map(&mut new, |map| [(5, 5), (199, 5)].map(|it| map.get("Walls", it))).await?,
        [Some(4), Some(3)]
    );
    assert_eq!(drawn_tiles(&new).iter().filter(|it| **it == [32.0, 0.0, 0.0]).count(), 1);
    Ok(())
}

#[tokio::test]
async fn digging_under_bodies_goes_on_alike_from_a_save_in_every_frame_on_any_workers() -> Outcome {
    let mut hashes = Vec::new();
    for game in [
        game_with(&[("a.tmx", &cave("1"))]).workers(0),
        game_with(&[("a.tmx", &cave("1"))]).workers(2).verify_saves(),
    ] {
        let mut game = game.headless(Blank).await?;
        game.cx(|cx| {
            cx.world.spawn((greenroom::TileMap::new(cx.assets.map("a.tmx")),));
            for speed in [0.0, 300.0, 900.0] {
                cx.world.spawn((
                    Transform::at(100.0 + speed, 30.0),
                    Body::dynamic().moving(vec2(speed, 0.0)),
                    Collider::circle(6.0),
                ));
            }
        })
        .await?;
        for round in 0..8 {
            game.step(8).await?;
            with_map(&mut game, move |map| {
                (4..9).for_each(|x| _ = map.set("Walls", (x, 3 + round), 0))
            })
            .await?;
        }
        hashes.push(game.state_hash().await?);
    }
    assert_eq!(hashes[0], hashes[1]);
    Ok(())
}

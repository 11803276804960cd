//! Maps and sprite sheets that change while the game runs.

use greenroom::{MapObject, TileMap, prelude::*};

use super::{aseprite_file::AsepriteFile, files::*};
use crate::{
    assets::live::LiveFolder,
    support::{Blank, InScene, Outcome, assert_near},
};

#[tokio::test]
async fn a_map_gets_its_new_tiles_colliders_and_images_and_keeps_its_objects_and_changes() -> Outcome
{
    let object = r#"<objectgroup><object id="1" gid="3" x="64" y="16" width="16" height="16"/></objectgroup>"#;
    let level = |rows: &[&str]| tmx((3, 3), &(layer("Walls", "", rows) + object));
    let folder = LiveFolder::with("a.tmx", level(&["000", "100", "000"]));
    folder.save("tiles.png", tiles_png());
    let mut game = folder.game().filter(Filter::Nearest).headless(Blank).await?;
    game.cx(|cx| cx.world.spawn((TileMap::new(cx.assets.map("a.tmx")),))).await?;
    game.step(1).await?;
    let body = (Transform::at(8.0, 8.0), Body::dynamic(), Collider::rect(8.0, 8.0));
    let body = game.cx(|cx| cx.world.spawn(body)).await?;
    with_map(&mut game, |map| map.set("Walls", (2, 0), 4)).await?;
    game.step(240).await?;

    folder.save("a.tmx", level(&["000", "000", "100"]));
    game.step(60).await?;
    assert_eq!(drawn_tiles(&game), [[48.0, 32.0, 0.0], [0.0, 0.0, 32.0], [32.0, 64.0, 0.0]]);
    assert_near(
        game.cx(move |cx| cx.world.get::<Transform>(body).unwrap().pos.y).await?,
        28.0,
        0.3,
    );
    assert_eq!(game.cx(|cx| cx.world.count::<MapObject>()).await?, 1);

    folder.save("tiles.png", png(64, 16, |_, _| [9, 99, 199]));
    game.step(1).await?;
    let image = crate::support::Image::of(&mut game).await?;
    assert_eq!([image.at(8, 40), image.at(72, 8)], [[9, 99, 199]; 2]);

    folder.save("a.tmx", &level(&["111", "111", "111"])[..200]);
    game.step(1).await?;
    assert!(
        game.take_warnings()[0].contains("cannot reload \"a.tmx\"")
            && drawn_tiles(&game).len() == 3
    );
    Ok(())
}

#[tokio::test]
async fn an_animation_takes_its_tags_new_frames() -> Outcome {
    let sheet = |last: u16| {
        let file = AsepriteFile::new(4, 4).layer("a", 0, true).tags(&[("walk", 0, last, 0, 0)]);
        (0..=last).fold(file, |file, _| file.frame(50, &[[255; 4]])).bytes()
    };
    let folder = LiveFolder::with("a.aseprite", sheet(1));
    let mut game = folder.game().headless(Blank).await?;
    let sprite = game
        .cx(|cx| {
            cx.world.spawn((Sprite::new(cx.assets.texture("a.aseprite")), Animation::tag("walk")))
        })
        .await?;
    for last in [1, 4, 0] {
        folder.save("a.aseprite", sheet(last));
        let mut highest = 0;
        for _ in 0..20 {
            game.step(1).await?;
            highest = highest
                .max(game.cx(move |cx| cx.world.get::<Animation>(sprite).unwrap().cell()).await?);
        }
        assert_eq!(highest, u32::from(last));
    }
    Ok(())
}

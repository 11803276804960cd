//! Aseprite's files and exported sheets, and plain sheets with gaps.

use greenroom::{FrameReached, prelude::*};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{aseprite_file::AsepriteFile, files::*};
use crate::support::{Blank, Image, InScene, Outcome};

#[derive(Default, Serialize, Deserialize)]
struct Player {
    /// Each frame that was reached, or None for the end, with the milliseconds at which that was heard.
    heard: Vec<(Option<u32>, f64)>,
}

impl Scene for Player {
    const NAME: &str = "player";

    fn wire(wire: &mut Wire<Self>) {
        let now = |cx: &Cx| (cx.time.elapsed() * 1000.0).round();
        wire.on_entity(move |it, cx, _, reached: &FrameReached| {
            it.heard.push((Some(reached.frame), now(cx)))
        });
        wire.on_entity(move |it, cx, _, _: &AnimationEnded| it.heard.push((None, now(cx))));
    }
}

/// Frames 1, 2 and 3 last 20, 30 and 40 ms, and have that much red.
async fn play(
    clip: Animation,
    frames: u32,
    seconds: f32,
) -> Result<(Headless, Vec<(Option<u32>, f64)>), Error> {
    let tags = [
        ("on", 1, 3, 0, 0),
        ("back", 1, 3, 1, 0),
        ("swing", 1, 3, 2, 0),
        ("unswing", 1, 3, 3, 0),
        ("twice", 1, 2, 0, 2),
        ("thrice", 1, 3, 3, 3),
    ];
    let file = AsepriteFile::new(4, 6).layer("a", 0, true).tags(&tags);
    let file = [10, 20, 30, 40]
        .into_iter()
        .fold(file, |file, it| file.frame(it.into(), &[[it, 0, 0, 255]]));
    let game =
        game_with(&[]).embed("a.aseprite", file.bytes().leak()).preload::<Texture>("a.aseprite");
    let mut game =
        game.scene::<Player>().collect_faults().verify_saves().headless(Player::default()).await?;
    game.with(|_: &mut Player, cx| {
        cx.world.spawn((
            Transform::at(2.0, 3.0),
            Sprite::new(cx.assets.texture("a.aseprite")),
            clip,
        ))
    })
    .await?;
    game.step_by(0.0).await?;
    for _ in 0..frames {
        game.step_by(seconds).await?;
    }
    let heard = game.with(|it: &mut Player, _| it.heard.clone()).await?;
    Ok((game, heard))
}

#[tokio::test]
async fn a_tag_plays_in_its_direction_for_its_repeats_even_in_long_frames() -> Outcome {
    for (clip, expected) in [
        (Animation::tag("on"), "123123123"),
        (Animation::tag("back"), "321321321"),
        (Animation::tag("swing"), "123212321"),
        (Animation::tag("unswing"), "321232123"),
        (Animation::tag("twice"), "1212."),
        (Animation::tag("thrice"), "3212321."),
        (Animation::tag("swing").once(), "12321."),
        (Animation::all_frames(), "012301230"),
    ] {
        let heard = play(clip, 6, 0.05).await?.1;
        let frames = heard.iter().take(9).map(|it| it.0.map_or(".".into(), |it| it.to_string()));
        assert_eq!(String::from_iter(frames), expected);
    }
    Ok(())
}

#[tokio::test]
async fn each_frame_lasts_its_own_time_and_is_drawn_at_the_sprites_size() -> Outcome {
    let (mut game, heard) = play(Animation::tag("on").speed(0.5), 22, 0.01).await?;
    assert_eq!(heard[1..], [(Some(2), 40.0), (Some(3), 100.0), (Some(1), 180.0), (Some(2), 220.0)]);
    assert_eq!(
        (game.drawn()[0].bounds.size().round(), Image::of(&mut game).await?.at(1, 1)),
        (vec2(4.0, 6.0), [30, 0, 0])
    );
    let faults = play(Animation::tag("run"), 1, 0.01).await?.0.take_faults();
    assert!(
        faults[0]
            .message
            .contains(r#"tag "run", which "a.aseprite" does not have. Give one of ["on", "#),
        "{faults:?}"
    );
    Ok(())
}

#[tokio::test]
async fn layers_blend_and_one_can_be_had_alone() -> Outcome {
    let file = AsepriteFile::new(1, 1)
        .layer("Body", 0, true)
        .layer("Shade", 1, true)
        .layer("Hat", 0, false);
    let file = file.frame(100, &[[200, 100, 50, 255], [255, 0, 51, 255], [1, 2, 3, 4]]).bytes();
    let mut game = game_with(&[]).embed("a.ase", file.leak()).headless(Blank).await?;
    let textures =
        game.cx(|cx| ["a.ase", "a.ase#Body", "a.ase#Hat"].map(|it| cx.assets.texture(it))).await?;
    game.step(1).await?;
    let pixels = game.cx(|cx| textures.map(|it| cx.assets.pixels(&it, 0).unwrap())).await?;
    assert_eq!(pixels, [[200, 0, 10, 255], [200, 100, 50, 255], [1, 2, 3, 4]]);
    Ok(())
}

#[tokio::test]
async fn an_exported_sheet_has_its_trimmed_frames_tags_and_slices() -> Outcome {
    let frame = |x: u32, duration: u32| // The frame has a pixel of inner padding.
        json!({"frame": {"x": x, "y": 0, "w": 3, "h": 3}, "spriteSourceSize": {"x": 1, "y": 0, "w": 1, "h": 1}, "sourceSize": {"w": 2, "h": 1}, "duration": duration});
    let meta = json!({
        "image": "tiles.png",
        "frameTags": [{"name": "go", "from": 0, "to": 1, "direction": "pingpong_reverse", "repeat": "3"}],
        "slices": [{"name": "hit", "keys": [{"frame": 1, "bounds": {"x": 1, "y": 0, "w": 1, "h": 1}}]}],
    });
    let named = format!(r#"{{"a 9": {}, "a 10": {}}}"#, frame(0, 70), frame(15, 90));
    for frames in [json!([frame(0, 70), frame(15, 90)]).to_string(), named] {
        let mut game =
            game_with(&[("a.json", &format!(r#"{{"frames": {frames}, "meta": {meta}}}"#))])
                .headless(Blank)
                .await?;
        let texture = game.cx(|cx| cx.assets.texture("a.json")).await?;
        game.step(1).await?;
        game.cx(move |cx| {
            let sheet = cx.assets.sheet(&texture).unwrap();
            let tag = &sheet.tags[0];
            assert_eq!(
                (&sheet.seconds[..], tag.reversed, tag.ping_pong, tag.repeats),
                (&[0.07, 0.09][..], true, true, 3)
            );
            assert_eq!(
                [0, 1].map(|it| sheet.slice("hit", it).map(|it| it.bounds)),
                [None, Some(Rect::new(1.0, 0.0, 1.0, 1.0))]
            );
            assert_eq!(cx.assets.pixels(&texture, 1).unwrap(), [0, 0, 0, 0, 0, 255, 0, 255]);
        })
        .await?;
    }
    Ok(())
}

#[tokio::test]
async fn an_old_save_plays_its_tags_from_the_redrawn_sheet() -> Outcome {
    let start = |first, last| {
        let file = AsepriteFile::new(4, 6).layer("a", 0, true).tags(&[("go", first, last, 0, 0)]);
        let file = (0..=last).fold(file, |file, _| file.frame(100, &[[9, 0, 0, 255]]));
        let game = game_with(&[]).embed("a.aseprite", file.bytes().leak());
        game.preload::<Texture>("a.aseprite").headless(Blank)
    };
    let mut old = start(4, 5).await?;
    let entities = old.cx(|cx| {
        let sprite = Sprite::new(cx.assets.texture("a.aseprite"));
        [Animation::tag("go"), Animation::tag("go").once()]
            .map(|clip| cx.world.spawn((sprite.clone(), clip)))
    });
    let entities = entities.await?;
    old.step(16).await?;
    old.save("slot").await?;

    let mut new = start(1, 3).await?;
    new.import_save("slot", old.export_save("slot").await?).await?;
    new.load("slot").await?;
    let shown = new.cx(move |cx| {
        entities.map(|it| cx.world.get::<Animation>(it).map(|it| (it.cell(), it.has_ended())))
    });
    assert_eq!(shown.await?, [Some((1, false)), Some((3, true))]);
    new.step(30).await
}

#[tokio::test]
async fn a_plain_sheet_has_spacing_and_a_margin() -> Outcome {
    let mut game = game_with(&[]).headless(Blank).await?;
    game.cx(|cx| {
        let texture = cx.assets.texture("tiles.png");
        cx.world.spawn((Sprite::new(texture.clone())
            .sheet(30.0, 6.0)
            .spacing(2.0)
            .margin(1.0)
            .cell(3),));
        cx.world.spawn((TileGrid::new(texture, 30.0, 6.0)
            .spacing(4.0)
            .tile('#', Tile::new(1))
            .rows(["#"]),));
    })
    .await?;
    game.step(1).await?;
    assert_eq!(
        Vec::from_iter(game.drawn().iter().map(|it| it.source.unwrap().min)),
        [vec2(33.0, 9.0), vec2(34.0, 0.0)]
    );
    Ok(())
}

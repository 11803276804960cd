//! Loading files, and what scenes see while the files load.

use greenroom::{AssetState, MemoryStorage, prelude::*};
use serde::{Deserialize, Serialize};

use super::fake_source::{ASSET_DIR, FakeSource, png, step_until};
use crate::support::{Blank, Image, InScene, Outcome, game};

/// Shows its textures, and records the frame in which each `AssetLoaded` arrives. Space requests
/// one more texture.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Gallery {
    paths: Vec<String>,
    frame: u32,
    heard: Vec<(String, u32)>,
}

impl Gallery {
    pub(super) fn of(paths: &[&str]) -> Self {
        Self { paths: paths.iter().map(|&path| path.into()).collect(), ..Self::default() }
    }
}

impl Scene for Gallery {
    const NAME: &str = "gallery";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|it, _, loaded: &AssetLoaded| it.heard.push((loaded.path.clone(), it.frame)));
        wire.on_press(Key::Space, |_, cx| _ = cx.assets.texture("late.png"));
    }

    fn enter(&mut self, cx: &mut Cx) {
        for path in &self.paths {
            let sprite = Sprite::new(cx.assets.texture(path));
            cx.world.spawn((Transform::at(0.0, 0.0), Pivot::TOP_LEFT, sprite));
        }
    }

    fn update(&mut self, _: &mut Cx) {
        self.frame += 1;
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        view.anchored(Anchor::BottomRight, |view| _ = view.text(cx.assets.progress().to_string()));
    }
}

async fn heard(game: &mut Headless) -> Result<Vec<(String, u32)>, Error> {
    game.with(|gallery: &mut Gallery, _| gallery.heard.clone()).await
}

fn source_with_images() -> FakeSource {
    ["a.png", "b.png", "late.png"]
        .iter()
        .fold(FakeSource::default(), |it, path| it.with(path, png(6, 4, [200; 3])))
}

fn sprite_count(game: &Headless) -> usize {
    game.drawn().iter().filter(|it| it.source.is_some()).count()
}

#[tokio::test]
async fn a_handle_comes_at_once_and_its_state_size_and_progress_follow() -> Outcome {
    let mut game = source_with_images().game().headless(Blank).await?;
    assert_eq!(game.cx(|cx| cx.assets.progress()).await?, 1.0);
    let inspect = |cx: &mut Cx| {
        let texture = cx.assets.texture("a.png");
        (cx.assets.state(&texture), cx.assets.size(&texture), cx.assets.progress())
    };
    assert_eq!(game.cx(inspect).await?, (AssetState::Loading, None, 0.0));
    game.step(1).await?;
    game.cx(|cx| cx.assets.texture("b.png")).await?;
    assert_eq!(game.cx(inspect).await?, (AssetState::Ready, Some(vec2(6.0, 4.0)), 0.5));
    Ok(())
}

#[tokio::test]
async fn a_paused_scene_is_redrawn_in_the_frame_in_which_its_texture_lands() -> Outcome {
    let mut game = source_with_images().game().headless(Gallery::of(&["a.png"])).await?;
    game.with(|_: &mut Gallery, cx| cx.stack.with_policy(Policy::MODAL).push(Blank)).await?;
    assert_eq!((sprite_count(&game), game.texts()), (0, vec!["0".into()]));
    game.step(1).await?;
    assert_eq!((sprite_count(&game), game.texts()), (1, vec!["1".into()]));
    assert_eq!(heard(&mut game).await?, [("a.png".into(), 0)]);
    Ok(())
}

#[tokio::test]
async fn only_the_second_run_of_a_restarted_scene_hears_and_the_file_is_read_once() -> Outcome {
    let source = source_with_images();
    let mut game = source.blocked_game().headless(Gallery::of(&["a.png"])).await?;
    let restart = |_: &mut Gallery, cx: &mut Cx| cx.stack.change(Gallery::of(&["a.png"]));
    game.step(2).await?;
    game.with(restart).await?;
    source.unblock();
    step_until(&mut game, 0.01, |game| sprite_count(game) == 1).await?;
    assert_eq!(heard(&mut game).await?.len(), 1);

    game.with(restart).await?;
    assert_eq!(sprite_count(&game), 1);
    game.step(2).await?;
    assert_eq!(heard(&mut game).await?, [("a.png".into(), 0)]);
    assert_eq!(source.reads.take(), ["a.png"]);
    Ok(())
}

#[tokio::test]
async fn bytes_and_json_are_read_also_with_a_byte_order_mark_and_embedded() -> Outcome {
    let source = FakeSource::default().with("raw.bin", [0, 255]).with("level.json", "[0]");
    let game = source.game().embed("level.json", b"\xef\xbb\xbf[1,\r\n 2]");
    let mut game = game.headless(Blank).await?;
    let read = |cx: &mut Cx| {
        let (raw, level) = (cx.assets.bytes("raw.bin"), cx.assets.json("./level.json"));
        (cx.assets.contents(&raw).map(<[u8]>::to_vec), cx.assets.parse::<Vec<u8>>(&level))
    };
    assert_eq!(game.cx(read).await?, (None, None));
    game.step(1).await?;
    assert_eq!(game.cx(read).await?, (Some(vec![0, 255]), Some(vec![1, 2])));
    Ok(())
}

#[tokio::test]
async fn ordinary_image_files_show_their_colours() -> Outcome {
    let two_colors = [[200, 50, 20], [20, 100, 200]];
    let files = ["palette.png", "deep.png", "interlaced.png", "progressive.jpg", "Año nuevo.JPEG"];
    let cases =
        files.map(|file| (file, two_colors)).into_iter().chain([("grey.png", [[128; 3]; 2])]);
    let mut game = game()
        .size(200, 100)
        .asset_dir(ASSET_DIR)
        .patience(60.0)
        .headless(Gallery::default())
        .await?;
    for (file, expected) in cases {
        game.with(move |_: &mut Gallery, cx| cx.stack.change(Gallery::of(&[file]))).await?;
        game.step(1).await?;
        let image = Image::of(&mut game).await?;
        let found = [3, 12].map(|x| image.at(x, 8));
        let mut levels = found.as_flattened().iter().zip(expected.as_flattened());
        assert!(levels.all(|(a, b): (&u8, &u8)| a.abs_diff(*b) <= 3), "{file}: {found:?}");
    }
    Ok(())
}

#[tokio::test]
async fn the_default_folder_is_the_packages_under_cargo() -> Outcome {
    let mut game = game().patience(60.0).headless(Gallery::of(&["palette.png"])).await?;
    game.step(1).await?;
    assert_eq!(sprite_count(&game), 1);
    Ok(())
}

#[tokio::test]
async fn a_load_brings_its_assets_and_later_ones_land_on_the_same_frames() -> Outcome {
    let store = MemoryStorage::new();
    let start = |first| {
        source_with_images().game().scene::<Gallery>().storage(store.clone()).headless(first)
    };
    let play_on = async |game: &mut Headless| {
        game.tap(Key::Space).await?;
        game.step(3).await?;
        game.state_hash().await
    };
    let mut uninterrupted = start(Gallery::of(&["a.png"])).await?;
    uninterrupted.step(1).await?;
    uninterrupted.with(|_: &mut Gallery, cx| cx.assets.texture("b.png")).await?;
    uninterrupted.save("slot").await?;
    let expected = play_on(&mut uninterrupted).await?;

    for mut game in [start(Gallery::default()).await?, uninterrupted] {
        game.load("slot").await?;
        assert_eq!((sprite_count(&game), game.texts()), (1, vec!["0.5".into()]));
        assert_eq!(play_on(&mut game).await?, expected);
    }
    Ok(())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Motto(String);

#[tokio::test]
async fn preloads_are_there_in_enter_and_a_failure_is_only_a_warning() -> Outcome {
    let game =
        source_with_images().game().preload::<Texture>("a.png").preload::<Texture>("missing.png");
    let game = game.shared(Motto("none".into())).preload_with(async { Err::<Motto, _>("offline") });
    let mut game = game.headless(Gallery::of(&["a.png"])).await?;
    assert_eq!(sprite_count(&game), 1);
    let warnings = game.take_warnings().concat();
    assert!(warnings.contains("missing.png") && warnings.contains("offline"), "{warnings}");
    let motto = game.with(|_: &mut Gallery, cx| cx.shared.get::<Motto>().cloned()).await?;
    assert_eq!(motto, Some(Motto("none".into())));
    Ok(())
}

#[tokio::test]
async fn a_replay_lands_slow_assets_on_their_frames_and_supplies_what_was_preloaded() -> Outcome {
    let (folder, slow) = (tempfile::tempdir().unwrap(), source_with_images());
    let file = folder.path().join("assets.replay");
    let motto = |words: &str| std::future::ready(Ok::<_, String>(Motto(words.into())));
    let game = slow.blocked_game().preload_with(motto("then")).record(&file);
    let mut recorded = game.headless(Gallery::of(&["a.png"])).await?;
    recorded.step(5).await?;
    slow.unblock();
    step_until(&mut recorded, 0.01, |game| sprite_count(game) == 1).await?;

    let game = source_with_images().game().preload_with(motto("now")).replay(&file);
    let mut replayed = game.headless(Gallery::default()).await?;
    replayed.finish_replay().await?;
    assert_eq!(replayed.state_hash().await?, recorded.state_hash().await?);
    assert!(heard(&mut replayed).await?[0].1 >= 5);
    Ok(())
}

#[tokio::test]
async fn an_image_is_turned_the_way_up_that_its_exif_data_says() -> Outcome {
    // The grey levels of an image of 3 by 2 pixels, row by row, as each orientation shows them.
    let shown: [[u8; 6]; 9] = [
        [1, 2, 3, 4, 5, 6],
        [3, 2, 1, 6, 5, 4],
        [6, 5, 4, 3, 2, 1],
        [4, 5, 6, 1, 2, 3],
        [1, 4, 2, 5, 3, 6],
        [4, 1, 5, 2, 6, 3],
        [6, 3, 5, 2, 4, 1],
        [3, 6, 2, 5, 1, 4],
        // There is no ninth.
        [1, 2, 3, 4, 5, 6],
    ];
    for (orientation, expected) in (1..).zip(shown) {
        let (mut file, mut info) = (Vec::new(), png::Info::with_size(3, 2));
        let field = [0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0];
        info.exif_metadata = Some([b"MM\0*\0\0\0\x08\0\x01", &field[..], &[0; 4]].concat().into());
        let encoder = png::Encoder::with_info(&mut file, info).unwrap();
        encoder.write_header().unwrap().write_image_data(&shown[0]).unwrap();
        let game = game().embed("a.png", file.leak()).preload::<Texture>("a.png");
        let read = |cx: &mut Cx| {
            let texture = cx.assets.texture("a.png");
            (cx.assets.size(&texture), cx.assets.pixels(&texture, 0).unwrap())
        };
        let (size, pixels) = game.headless(Blank).await?.cx(read).await?;
        let is_sideways = (5..=8).contains(&orientation);
        assert_eq!(size, Some(if is_sideways { vec2(2.0, 3.0) } else { vec2(3.0, 2.0) }));
        assert_eq!(pixels, expected.map(|it| [it, it, it, 255]).concat(), "{orientation}");
    }
    Ok(())
}

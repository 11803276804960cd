//! Assets that change while the game runs. Maps, sprite sheets, shaders and sounds are with their kind.

use std::{
    cell::Cell,
    fs,
    time::{Duration, SystemTime},
};

use greenroom::{AssetReloaded, JsonFile, prelude::*};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::fake_source::{png, step_until};
use crate::support::{Blank, InScene, Outcome, game};

/// An asset folder in which each save gives its file a later time, however quickly it comes.
pub(crate) struct LiveFolder {
    folder: TempDir,
    saves: Cell<u64>,
}

impl LiveFolder {
    pub(crate) fn with(path: &str, bytes: impl AsRef<[u8]>) -> Self {
        let folder = Self { folder: tempfile::tempdir().unwrap(), saves: Cell::new(0) };
        folder.save(path, bytes);
        folder
    }

    /// Saves as many editors do: under another name, which is then renamed.
    pub(crate) fn save(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let (copy, path) = (self.folder.path().join(".copy"), self.folder.path().join(path));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&copy, bytes).unwrap();
        let time =
            SystemTime::UNIX_EPOCH + Duration::from_secs(self.saves.replace(self.saves.get() + 1));
        fs::File::options().write(true).open(&copy).unwrap().set_modified(time).unwrap();
        fs::rename(copy, path).unwrap();
    }

    pub(crate) fn game(&self) -> Game {
        game().asset_dir(&self.folder).live_assets(true).patience(60.0)
    }
}

#[derive(Default, Deserialize)]
struct Tuning {
    speed: u32,
}

#[derive(Default, Serialize, Deserialize)]
struct Gallery {
    heard: Vec<String>,
}

impl Scene for Gallery {
    const NAME: &str = "gallery";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|gallery, _, event: &AssetReloaded| gallery.heard.push(event.path.clone()));
    }

    fn enter(&mut self, cx: &mut Cx) {
        let sprite = Sprite::new(cx.assets.texture("art/a.png"));
        cx.world.spawn((Transform::at(99.0, 99.0), sprite));
    }
}

#[derive(Serialize, Deserialize)]
struct Runner;

impl Scene for Runner {
    const NAME: &str = "runner";

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        view.text(cx.assets.tuning::<Tuning>("tuning.json").speed.to_string());
    }
}

fn image(width: u32) -> Vec<u8> {
    png(width, 4, [200; 3])
}

fn width(game: &Headless) -> f32 {
    game.drawn().iter().find(|it| it.source.is_some()).map_or(0.0, |it| it.bounds.size().x)
}

async fn gallery(game: Game) -> Result<Headless, Error> {
    game.preload::<Texture>("art/a.png").headless(Gallery::default()).await
}

#[tokio::test]
async fn a_changed_image_shows_and_is_heard_of_and_a_bad_one_keeps_the_last_good_one() -> Outcome {
    let folder = LiveFolder::with("art/a.png", image(6));
    let mut game = gallery(folder.game()).await?;
    for (bytes, shown, why) in
        [(&image(9)[..40], 6.0, Some("cut")), (&[], 6.0, Some("empty")), (&image(9), 9.0, None)]
    {
        folder.save("art/a.png", bytes);
        game.step(3).await?;
        let warnings = game.take_warnings();
        let parts =
            ["cannot reload \"art/a.png\"", why.unwrap_or_default(), "The last good one stays."];
        assert!(
            warnings.iter().all(|it| parts.iter().all(|part| it.contains(part))),
            "{warnings:?}"
        );
        assert_eq!((width(&game), warnings.len()), (shown, usize::from(why.is_some())));
    }
    assert_eq!(game.with(|it: &mut Gallery, _| it.heard.clone()).await?, ["art/a.png"]);
    Ok(())
}

#[tokio::test]
async fn it_is_on_in_a_debug_build_unless_the_game_says_otherwise() -> Outcome {
    let folder = LiveFolder::with("art/a.png", image(6));
    let mut games = [
        gallery(game().asset_dir(&folder.folder)).await?,
        gallery(folder.game().live_assets(false)).await?,
    ];
    folder.save("art/a.png", image(9));
    for (game, is_live) in games.iter_mut().zip([cfg!(debug_assertions), false]) {
        game.step(1).await?;
        assert_eq!(width(game) == 9.0, is_live);
    }
    Ok(())
}

#[tokio::test]
async fn a_file_that_was_missing_appears_once_it_is_there() -> Outcome {
    let folder = LiveFolder::with("other", "");
    let mut game = gallery(folder.game().collect_faults()).await?;
    folder.save("art/a.png", image(9));
    game.step(1).await?;
    assert_eq!(width(&game), 9.0);
    Ok(())
}

#[tokio::test]
async fn in_real_time_the_systems_events_bring_each_save_even_over_an_embedded_file() -> Outcome {
    let folder = LiveFolder::with("art/a.png", image(5));
    let mut game = gallery(folder.game().embed("art/a.png", image(6).leak()).real_time()).await?;
    game.step(12).await?;
    assert_eq!(width(&game), 6.0);
    folder.save("art/a.png", image(7));
    step_until(&mut game, 0.0, |game| width(game) == 7.0).await?;
    fs::write(folder.folder.path().join("art/a.png"), image(8)).unwrap();
    step_until(&mut game, 0.0, |game| width(game) == 8.0).await?;
    fs::remove_dir_all(folder.folder.path().join("art")).unwrap();
    step_until(&mut game, 0.0, |game| width(game) == 6.0).await?;
    folder.save("art/a.png", image(9));
    step_until(&mut game, 0.0, |game| width(game) == 9.0).await
}

#[tokio::test]
async fn the_newest_version_stays_through_a_rewind_a_load_and_a_pause_in_the_inspector() -> Outcome
{
    let folder = LiveFolder::with("art/a.png", image(6));
    let mut game = gallery(folder.game().history(5.0).scene::<Gallery>().verify_rewinds()).await?;
    game.step(20).await?;
    game.save("before").await?;
    folder.save("art/a.png", image(9));
    game.step(5).await?;
    game.with(|_: &mut Gallery, cx| cx.game.rewind(0.25)).await?;
    game.step(2).await?;
    assert_eq!(width(&game), 9.0);
    game.load("before").await?;
    assert_eq!(width(&game), 9.0);

    game.tap(Key::F4).await?;
    game.click("Pause").await?;
    folder.save("art/a.png", image(12));
    game.step(1).await?;
    assert_eq!(width(&game), 12.0);
    Ok(())
}

#[tokio::test]
async fn a_replay_holds_the_frame_in_which_a_scene_heard_of_a_reload() -> Outcome {
    let folder = LiveFolder::with("art/a.png", image(6));
    let replay = folder.folder.path().join("run.replay");
    let mut game = gallery(folder.game().record(&replay)).await?;
    game.step(5).await?;
    folder.save("art/a.png", image(9));
    game.step(5).await?;
    let mut replayed = gallery(folder.game().replay(&replay)).await?;
    replayed.finish_replay().await?;
    assert_eq!(replayed.state_hash().await?, game.state_hash().await?);
    Ok(())
}

#[tokio::test]
async fn tuning_follows_its_file_and_keeps_the_last_numbers_that_fitted() -> Outcome {
    let folder = LiveFolder::with("tuning.json", r#"{"speed": 3}"#);
    let mut game = folder.game().collect_faults().headless(Runner).await?;
    assert_eq!(game.texts(), ["0"]);
    for (text, speed, why) in [
        ("\u{feff}{\"speed\": 4}\r\n", "4", ""),
        (r#"{"speed": 5"#, "4", "not JSON"),
        (r#"{"speed": "fast"}"#, "4", "speed: invalid type"),
        (r#"{"speed": 6}"#, "6", ""),
    ] {
        game.step(1).await?;
        folder.save("tuning.json", text);
        game.step(1).await?;
        let faults = game.take_faults().into_iter().map(|it| it.message);
        let said = String::from_iter(faults.chain(game.take_warnings()));
        assert!(
            game.texts() == [speed] && said.contains(why) && said.is_empty() == why.is_empty(),
            "{text}: {said}"
        );
    }
    let preloaded = folder.game().preload::<JsonFile>("tuning.json").headless(Runner).await?;
    assert_eq!(preloaded.texts(), ["6"]);
    Ok(())
}

#[tokio::test]
async fn a_missing_tuning_file_is_a_fault_and_gives_the_defaults() -> Outcome {
    let mut game = LiveFolder::with("other", "").game().collect_faults().headless(Runner).await?;
    game.step(3).await?;
    assert_eq!((game.texts(), game.take_faults().len()), (vec!["0".into()], 1));
    Ok(())
}

#[tokio::test]
async fn a_font_and_plain_bytes_are_reloaded() -> Outcome {
    let folder = LiveFolder::with("a.ttf", dejavu::sans_mono::regular());
    folder.save("notes", "one");
    let mut game = folder.game().headless(Blank).await?;
    let notes = game.cx(|cx| {
        let text = Text::new("iiii").font(&cx.assets.font("a.ttf"));
        cx.world.spawn((Transform::at(99.0, 99.0), text));
        cx.assets.bytes("notes")
    });
    let notes = notes.await?;
    game.step(1).await?;
    let wide = game.drawn()[0].bounds.size().x;
    folder.save("a.ttf", dejavu::sans::regular());
    folder.save("notes", "two");
    game.step(1).await?;
    assert!(game.drawn()[0].bounds.size().x < 0.6 * wide);
    assert_eq!(game.cx(move |cx| cx.assets.contents(&notes).unwrap().to_vec()).await?, b"two");
    Ok(())
}

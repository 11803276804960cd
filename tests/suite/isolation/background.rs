//! Background scenes, which a frame never waits for.

use greenroom::{MemoryStorage, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Gate, assert_one_fault, step_until};
use crate::{
    probes::*,
    support::{Outcome, assert_fails, assert_near, game},
};

#[derive(Serialize, Deserialize)]
struct Order(u32);
#[derive(Serialize, Deserialize)]
struct Delivery(u32, f64);

/// Sends an order to the [`Mill`] in each frame, and saves the game in the 20th.
#[derive(Default, Serialize, Deserialize)]
struct Shop {
    ordered: u32,
    delivered: Vec<(u32, f64)>,
}

impl Scene for Shop {
    const NAME: &str = "shop";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|shop, _, it: &Delivery| shop.delivered.push((it.0, it.1)));
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.stack.launch(Mill(Vec::new()));
    }

    fn update(&mut self, cx: &mut Cx) {
        cx.stack.send(Mill::NAME, Order(self.ordered));
        self.ordered += 1;
        if self.ordered == 20 {
            cx.saves.save("slot");
        }
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.text(self.delivered.len().to_string());
    }
}

/// A slow background scene that answers each order with a delivery.
#[derive(Serialize, Deserialize)]
struct Mill(Vec<u32>);

impl Scene for Mill {
    const NAME: &str = "mill";
    const BACKGROUND: bool = true;

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|mill, _, order: &Order| mill.0.push(order.0));
    }

    fn update(&mut self, cx: &mut Cx) {
        if cx.time.dt() > 0.02 || cx.time.elapsed() < 0.1 {
            std::thread::sleep(std::time::Duration::from_millis(40));
        }
        self.0
            .drain(..)
            .for_each(|order| cx.stack.send(Shop::NAME, Delivery(order, cx.time.elapsed())));
    }
}

fn shop_game() -> Game {
    game().scene::<Shop>().scene::<Mill>()
}

async fn assert_all_came_once_and_in_order(game: &mut Headless) -> Outcome {
    let numbers =
        game.with(|shop: &mut Shop, _| Vec::from_iter(shop.delivered.iter().map(|it| it.0)));
    let numbers = numbers.await?;
    assert!(
        numbers.len() >= 25 && numbers.iter().copied().eq((0..).take(numbers.len())),
        "{numbers:?}"
    );
    Ok(())
}

#[tokio::test]
async fn a_busy_background_scene_gets_the_time_and_the_steps_that_have_passed() -> Outcome {
    let mut game = ProbeGame::level_under(&["weather"]).await?;
    let lengths = game.always("weather", Hook::Update, |cx| (cx.time.dt() * 60.0).round());
    game.stall("weather", 0.25);
    game.step(17).await?;
    assert_eq!(lengths.take(), [1.0, 15.0, 1.0]);
    assert_eq!(game.take_calls("weather", Hook::FixedUpdate).len(), 17);

    game.stall("weather", 2.0);
    game.step(121).await?;
    assert_eq!(lengths.take(), [1.0, 120.0]);
    assert_eq!(
        game.take_calls("weather", Hook::FixedUpdate).len(),
        32,
        "half a second's steps at most"
    );
    Ok(())
}

#[tokio::test]
async fn time_under_a_pause_menu_is_not_owed() -> Outcome {
    let mut game = ProbeGame::level_under(&["weather"]).await?;
    game.stall("weather", 0.5);
    game.step(9).await?;
    game.step_with("level", |cx| cx.stack.push(Menu)).await?;
    game.step(40).await?;
    assert_eq!(game.take_hooks(), ["enter menu", "pause level", "pause weather"]);
    game.step_with("menu", |cx| cx.stack.close()).await?;
    game.step(1).await?;
    let level = game.in_level(|cx| cx.time.elapsed()).await?;
    assert_near(game.with(|_: &mut Weather, cx| cx.time.elapsed()).await?, level, 1e-9);
    Ok(())
}

#[tokio::test]
async fn no_frame_waits_for_a_background_scenes_hooks_and_it_uses_up_no_worker() -> Outcome {
    for hook in [Hook::Enter, Hook::Update, Hook::Exit] {
        // A frame that waited for the watchdog would take an hour.
        let game = game().real_time().stall_limits(3_600.0, 3_600.0);
        let (mut game, gate) = (ProbeGame::start(game, Level).await?, Gate::default());
        game.once("weather", hook, gate.hook());
        game.once("weather", Hook::Update, |cx| cx.stack.close());
        game.step_with("level", |cx| cx.stack.launch(Weather)).await?;
        while game.take_calls("weather", hook).is_empty() {
            game.step(1).await?;
        }
        assert_eq!(game.probe_frame().await?.got_input, ["level"]);
        assert_eq!(game.stack().len(), if hook == Hook::Exit { 1 } else { 2 });
        drop(gate);
        step_until(&mut game, |game| game.stack() == ["level"]).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_background_scene_that_stays_late_is_removed_too() -> Outcome {
    let mut game = ProbeGame::stacked(game().collect_faults(), &["weather"]).await?;
    game.stall("weather", 11.0);
    game.step(602).await?;
    assert_eq!(game.stack(), ["level"]);
    assert_one_fault(&mut game, "weather", FaultKind::Stall, "removed");
    Ok(())
}

#[tokio::test]
async fn a_game_in_real_time_replays_exactly_and_its_save_loses_no_mail() -> Outcome {
    let (file, storage) = (tempfile::NamedTempFile::new().unwrap(), MemoryStorage::new());
    let live = shop_game().real_time().stall_limits(60.0, 60.0).storage(storage.clone());
    let mut game = live.record(file.path()).headless(Shop::default()).await?;
    step_until(&mut game, |game| game.has_save("slot") && game.frames() > 70).await?;
    let (frames, texts) = (game.frames(), game.texts());
    game.quit().await?;
    let recording = std::fs::read_to_string(file.path()).unwrap();
    assert!(recording.contains("\"back\"") && recording.contains("\"rests\""));

    for workers in [1, 4] {
        let mut replay =
            shop_game().workers(workers).replay(file.path()).headless(Shop::default()).await?;
        replay.step(u32::try_from(frames).unwrap()).await?;
        assert_eq!(replay.texts(), texts);
        assert_all_came_once_and_in_order(&mut replay).await?;
    }
    let mut loaded = shop_game().storage(storage).headless(Shop::default()).await?;
    loaded.load("slot").await?;
    loaded.step(10).await?;
    assert_all_came_once_and_in_order(&mut loaded).await
}

#[tokio::test]
async fn a_save_holds_the_time_that_is_owed() -> Outcome {
    let storage = MemoryStorage::new();
    let mut game = shop_game().storage(storage.clone()).headless(Shop::default()).await?;
    game.stall("mill", 0.2);
    game.step(8).await?;
    game.save("owed").await?;
    let mut loaded = shop_game().storage(storage).headless(Shop::default()).await?;
    loaded.load("owed").await?;
    for _ in 0..3 {
        game.step(1).await?;
        loaded.step(1).await?;
        assert_eq!(loaded.state_hash().await?, game.state_hash().await?);
    }
    assert_near(loaded.with(|_: &mut Mill, cx| cx.time.elapsed()).await?, 11.0 / 60.0, 1e-9);
    Ok(())
}

#[tokio::test]
async fn waiting_for_a_key_in_a_background_scene_is_a_fault() {
    #[derive(Serialize, Deserialize)]
    struct Deaf;

    impl Scene for Deaf {
        const NAME: &str = "deaf";
        const BACKGROUND: bool = true;

        fn wire(wire: &mut Wire<Self>) {
            wire.on_press(Key::A, |_, _| ());
        }
    }

    assert_fails(game().headless(Deaf).await, &["gets no input", "mail", file!()]);
}

//! The platformer, played with the keyboard.

use greenroom::prelude::*;
use greenroom_examples::{Bag, Hazard, Hero, Lift, Pickup, Platformer, Terrain, arcade};

use super::{hold, play_to_the_end, positions, shows, start};
use crate::support::{Outcome, assert_near};

pub(super) const BY_THE_OWL: Vec2 = vec2(1520.0, 410.0);
const BEFORE_THE_FIRST_GAP: Vec2 = vec2(1190.0, 410.0);
const OVER_THE_WATER: Vec2 = vec2(1250.0, 480.0);

async fn start_on_the_ground() -> Result<Headless, Error> {
    let mut game = start("platformer").await?;
    game.step(10).await?;
    Ok(game)
}

async fn bag(game: &mut Headless) -> Result<Bag, Error> {
    game.with(|_: &mut Platformer, cx| *cx.shared.get::<Bag>().unwrap()).await
}

async fn hero(game: &mut Headless) -> Result<Vec2, Error> {
    Ok(positions::<Platformer, Hero>(game).await?[0])
}

pub(super) async fn teleport_hero(game: &mut Headless, at: Vec2) -> Outcome {
    game.with(move |_: &mut Platformer, cx| {
        let hero = cx.world.single::<Hero>().unwrap();
        cx.world.get_mut::<Transform>(hero).unwrap().pos = at;
    })
    .await?;
    game.step(4).await
}

/// How far the hero rises while Space is held for each of these numbers of frames in turn.
async fn jump_height(game: &mut Headless, presses: &[u32]) -> Result<f32, Error> {
    let (floor, mut height) = (hero(game).await?.y, 0.0_f32);
    for &frames in presses {
        for frame in 0..=frames {
            hold(game, Key::Space, frame < frames);
            game.step(1).await?;
            height = height.max(floor - hero(game).await?.y);
        }
    }
    Ok(height)
}

/// The bot's decision: the direction in which to run, and whether to hold the jump button.
pub(super) fn choose_input(cx: &Cx) -> Option<(f32, bool)> {
    let (me, (_, at, body)) = cx.world.iter::<(&Hero, &Transform, &Body)>().next()?;
    let mut pickups = cx.world.iter::<(&Pickup, &Transform)>().map(|(_, it)| it);
    let to_key = pickups.find(|it| *it.0 == Pickup::Key).map(|it| it.1.pos.x - at.pos.x);
    let direction = to_key.map_or(1.0, f32::signum);
    if cx.physics.ground(me).is_none() {
        return Some((direction, body.velocity.y < 0.0));
    }
    let ahead = |pixels: f32| at.pos + vec2(direction * pixels, 0.0);
    let has_floor = |pixels| Terrain::is_solid(cx, ahead(pixels).with_y(560.0));
    let mut lifts = cx.world.iter::<(&Lift, &Transform)>();
    if !has_floor(36.0) && !lifts.any(|(_, (_, lift))| (lift.pos.x - ahead(36.0).x).abs() < 60.0) {
        return Some(if has_floor(150.0) { (direction, true) } else { (0.0, false) });
    }
    let danger = Rect::around(ahead(50.0), vec2(100.0, 80.0));
    let mut hazards = cx.world.iter::<(&Hazard, &Transform)>();
    let jumps = hazards.any(|(_, (_, hazard))| danger.contains(hazard.pos))
        || Terrain::is_solid(cx, ahead(40.0))
        || to_key.is_some_and(|distance| distance.abs() < 70.0);
    Some((direction, jumps && !cx.input.is_down("fire")))
}

async fn play_as_bot(game: &mut Headless) -> Outcome {
    let (direction, jumps) =
        game.with(|_: &mut Platformer, cx| choose_input(cx)).await?.unwrap_or_default();
    hold(game, Key::Left, direction < 0.0);
    hold(game, Key::Right, direction > 0.0);
    hold(game, Key::Space, jumps);
    Ok(())
}

#[tokio::test]
async fn keys_alone_lead_through_both_levels_to_the_end() -> Outcome {
    let (mut game, mut titles) = (start("platformer").await?, Vec::new());
    let (verdict, score) = play_to_the_end(&mut game, async |game| {
        titles.extend(["Sunny Meadow", "Moonlit Wood"].into_iter().filter(|it| shows(game, it)));
        play_as_bot(game).await
    })
    .await?;
    titles.dedup();
    assert_eq!(titles, ["Sunny Meadow", "Moonlit Wood"]);
    assert_eq!(verdict, "Home at last");
    assert!(score > 300, "{score}");
    Ok(())
}

#[tokio::test]
async fn the_inventory_follows_the_bag_while_the_game_goes_on() -> Outcome {
    let mut game = start_on_the_ground().await?;
    game.tap(Key::Down).await?;
    assert_eq!(game.stack(), ["platformer", "inventory"]);
    assert!(shows(&game, "Coins: 0"));
    game.press(Key::Right);
    game.step(70).await?;
    assert!(shows(&game, "Coins: 3"));
    game.tap(Key::Down).await?;
    assert_eq!(game.stack(), ["platformer"]);

    game.tap(Key::Escape).await?;
    game.click("Restart").await?;
    assert_eq!(bag(&mut game).await?, Bag::default());
    Ok(())
}

#[tokio::test]
async fn the_owl_sells_a_second_jump_to_a_player_who_has_the_coins_and_says_yes() -> Outcome {
    let mut game = start_on_the_ground().await?;
    game.tap(Key::Up).await?;
    assert_eq!(game.stack(), ["platformer"]);
    teleport_hero(&mut game, BY_THE_OWL).await?;
    game.tap(Key::Up).await?;
    assert_eq!(game.stack(), ["platformer", "dialog"]);
    assert!(!shows(&game, "Buy it"));
    game.tap(Key::Escape).await?;

    game.with(|_: &mut Platformer, cx| cx.shared.update(|bag: &mut Bag| bag.coins = 9)).await?;
    for (answer, coins, has_feather) in [("Goodbye", 9, false), ("Buy it", 1, true)] {
        game.tap(Key::Up).await?;
        game.click(answer).await?;
        game.step(2).await?;
        assert_eq!(game.stack(), ["platformer"]);
        let bag = bag(&mut game).await?;
        assert_eq!((bag.coins, bag.has_feather), (coins, has_feather));
        assert_eq!(jump_height(&mut game, &[20, 20]).await? > 250.0, has_feather);
        game.step(60).await?;
    }
    game.tap(Key::Down).await?;
    assert!(shows(&game, "Feather: jump twice"));
    Ok(())
}

#[tokio::test]
async fn a_jump_is_higher_the_longer_space_is_held() -> Outcome {
    let mut game = start_on_the_ground().await?;
    let floor = hero(&mut game).await?.y;
    game.tap(Key::Space).await?;
    game.step(8).await?;
    assert_near(floor - hero(&mut game).await?.y, 60.0, 20.0);
    game.step(30).await?;
    assert_near(jump_height(&mut game, &[30]).await?, 160.0, 10.0);
    Ok(())
}

#[tokio::test]
async fn a_jump_may_be_a_little_early() -> Outcome {
    for (drop, jumps) in [(60.0, true), (180.0, false)] {
        let mut game = start_on_the_ground().await?;
        let floor = hero(&mut game).await?;
        teleport_hero(&mut game, floor - vec2(0.0, drop)).await?;
        game.step(5).await?;
        game.press(Key::Space);
        game.step(30).await?;
        assert_eq!(hero(&mut game).await?.y < floor.y - 100.0, jumps, "from {drop}");
    }
    Ok(())
}

#[tokio::test]
async fn a_jump_may_be_a_little_late() -> Outcome {
    for (fallen, jumps) in [(3.0, true), (25.0, false)] {
        let mut game = start_on_the_ground().await?;
        teleport_hero(&mut game, BEFORE_THE_FIRST_GAP).await?;
        let floor = hero(&mut game).await?.y;
        game.press(Key::Right);
        while hero(&mut game).await?.y < floor + fallen {
            game.step(1).await?;
        }
        assert_eq!(jump_height(&mut game, &[5]).await? > 30.0, jumps, "after {fallen}");
    }
    Ok(())
}

#[tokio::test]
async fn a_slime_is_squashed_from_above_and_hurts_from_the_side() -> Outcome {
    for (offset, score, hearts_lost) in [(vec2(0.0, -70.0), 50, 0), (vec2(-40.0, 0.0), 0, 1)] {
        let mut game = start_on_the_ground().await?;
        let hazards = positions::<Platformer, Hazard>(&mut game).await?;
        let slime = hazards.into_iter().min_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
        teleport_hero(&mut game, slime + offset).await?;
        game.step(20).await?;
        let bag = bag(&mut game).await?;
        assert_eq!((bag.score, bag.hearts_lost), (score, hearts_lost));
    }
    Ok(())
}

#[tokio::test]
async fn water_costs_a_heart_and_the_hero_returns_to_the_last_lantern() -> Outcome {
    let mut game = start_on_the_ground().await?;
    let lantern = vec2(1416.0, 410.0);
    teleport_hero(&mut game, lantern).await?;
    for hearts_lost in 1..4 {
        teleport_hero(&mut game, OVER_THE_WATER).await?;
        game.step(90).await?;
        assert_eq!(bag(&mut game).await?.hearts_lost, hearts_lost);
        assert_near(hero(&mut game).await?.distance(lantern), 0.0, 4.0);
    }
    teleport_hero(&mut game, OVER_THE_WATER).await?;
    game.step(90).await?;
    assert!(shows(&game, "Out of hearts"));
    Ok(())
}

#[tokio::test]
async fn every_frame_of_a_short_run_can_be_saved_and_loaded() -> Outcome {
    let mut game = arcade().workers(1).verify_saves().headless(Platformer::default()).await?;
    game.press(Key::Right);
    game.step(30).await?;
    for key in [Key::Down, Key::Space, Key::Escape] {
        game.tap(key).await?;
        game.step(4).await?;
    }
    assert_eq!(bag(&mut game).await?.coins, 2);
    Ok(())
}

#[tokio::test]
async fn the_rewind_key_undoes_the_last_death_and_its_game_over_and_stops_at_the_levels_start()
-> Outcome {
    let mut game = start("title").await?;
    game.click("platformer").await?;
    game.step(60).await?;
    while game.stack() != ["game_over"] {
        if !game.is_in_transition() && !positions::<Platformer, Hero>(&mut game).await?.is_empty() {
            teleport_hero(&mut game, OVER_THE_WATER).await?;
        }
        game.step(20).await?;
    }
    game.step(30).await?;
    game.press(Key::R);
    while game.stack() != ["platformer"]
        || positions::<Platformer, Hero>(&mut game).await?.is_empty()
    {
        game.step(1).await?;
    }
    assert!(shows(&game, "◀◀"));
    assert_eq!(bag(&mut game).await?.hearts_lost, 3);
    game.step(300).await?;
    game.release(Key::R);
    game.step(30).await?;
    assert_eq!((game.stack(), bag(&mut game).await?.hearts_lost), (vec!["platformer"], 0));
    assert!(!shows(&game, "◀◀"));
    Ok(())
}

//! The crypt, played with keys from its first room to its ending.

use greenroom::{Flash, MemoryStorage, prelude::*};
use greenroom_examples::{Adventurer, Crypt, Enemy, Item, Loot, Quest, arcade, next_waypoint};

use super::{hold, positions, shows, start};
use crate::support::Outcome;

/// Where these are in the first room. Each other room lies one room's height further up.
const BELOW_THE_GHOST: Vec2 = vec2(328.0, 122.0);
const BELOW_THE_GATE: Vec2 = vec2(192.0, 44.0);
const ONE_ROOM_UP: Vec2 = vec2(0.0, -224.0);

async fn quest(game: &mut Headless) -> Result<Quest, Error> {
    game.with(|crypt: &mut Crypt, _| crypt.quest.clone()).await
}

async fn hero(game: &mut Headless) -> Result<Vec2, Error> {
    Ok(positions::<Crypt, Adventurer>(game).await?[0])
}

/// Holds the arrows that lead this way, and runs two frames.
async fn head(game: &mut Headless, way: Vec2) -> Outcome {
    assert!(game.frames() < 6_000, "it does not end");
    let way = way.normalize_or_zero();
    for (key, part) in
        [(Key::Left, -way.x), (Key::Right, way.x), (Key::Up, -way.y), (Key::Down, way.y)]
    {
        hold(game, key, part > 0.38);
    }
    game.step(2).await
}

async fn step_towards(game: &mut Headless, goal: Vec2) -> Outcome {
    let at = hero(game).await?;
    let next = game.with(move |_: &mut Crypt, cx| next_waypoint(cx, at, goal)).await?;
    head(game, next.unwrap_or(goal) - at).await
}

async fn walk_to(game: &mut Headless, goal: Vec2) -> Outcome {
    while hero(game).await?.distance(goal) > 3.0 {
        step_towards(game, goal).await?;
    }
    head(game, Vec2::ZERO).await
}

async fn meet_the_ghost(game: &mut Headless) -> Outcome {
    game.step(2).await?;
    walk_to(game, BELOW_THE_GHOST).await?;
    head(game, Vec2::NEG_Y).await?;
    head(game, Vec2::ZERO).await?;
    game.tap(Key::Space).await?;
    assert_eq!(game.stack(), ["crypt", "crypt_talk"]);
    Ok(())
}

async fn go_up_to(game: &mut Headless, room: &str) -> Outcome {
    for frame in 0.. {
        if game.with(|crypt: &mut Crypt, _| crypt.room.clone()).await? == room {
            break;
        }
        assert!(frame < 60, "the gate is shut");
        head(game, Vec2::NEG_Y).await?;
    }
    head(game, Vec2::ZERO).await?;
    game.step(45).await
}

/// Fights each enemy and picks up what it drops, until the room is empty or the game is won.
async fn clear_the_room(game: &mut Headless) -> Outcome {
    while game.stack() == ["crypt"] {
        let (at, quest) = (hero(game).await?, quest(game).await?);
        if quest.bag.contains(&Some(Item::Ember)) {
            break;
        }
        if quest.hearts <= 2 && quest.bag.contains(&Some(Item::Potion)) {
            game.tap(Key::I).await?;
            game.click("Drink a potion").await?;
            game.click("Back").await?;
        }
        let nearest = |all: Vec<Vec2>| {
            all.into_iter().min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
        };
        let enemy = nearest(positions::<Crypt, Enemy>(game).await?);
        let close = enemy.filter(|it| it.distance(at) < 27.0);
        hold(game, Key::Space, close.is_some());
        match (close, enemy.or(nearest(positions::<Crypt, Loot>(game).await?))) {
            (Some(enemy), _) => {
                head(game, enemy - at).await?;
                head(game, Vec2::ZERO).await?;
            }
            (None, Some(goal)) => step_towards(game, goal).await?,
            (None, None) => break,
        }
    }
    head(game, Vec2::ZERO).await
}

#[tokio::test]
async fn the_crypt_is_played_to_its_ending_and_every_frame_can_be_saved() -> Outcome {
    let mut game = arcade().workers(1).verify_saves().headless(Crypt::default()).await?;
    meet_the_ghost(&mut game).await?;
    game.type_text("[b]Zoë");
    game.tap(Key::Enter).await?;
    for answer in ["What waits below?", "I could use some help", "I will", "Farewell"] {
        game.click(answer).await?;
    }
    walk_to(&mut game, BELOW_THE_GATE).await?;
    go_up_to(&mut game, "cistern").await?;
    assert_eq!(game.saves()[0].label, "[b]Zoë · The Cistern");

    clear_the_room(&mut game).await?;
    assert!(quest(&mut game).await?.bag.contains(&Some(Item::Key)));
    walk_to(&mut game, BELOW_THE_GATE + ONE_ROOM_UP).await?;
    go_up_to(&mut game, "tomb").await?;
    assert!(!quest(&mut game).await?.bag.contains(&Some(Item::Key)));

    clear_the_room(&mut game).await?;
    game.step(20).await?;
    assert_eq!(game.stack(), ["crypt"]);
    game.save("cutscene").await?;
    game.load("cutscene").await?;
    game.delete_save("cutscene").await?;
    game.step(200).await?;
    assert_eq!(game.stack(), ["crypt_ending"]);
    assert!(shows(&game, "[b]Zoë brought the Ember home, and the dead sleep warm."));
    game.click("Quit to title").await?;
    assert!(game.texts().iter().any(|it| it.starts_with("Best ")));
    game.click("Continue the crypt").await?;
    game.step(3).await?;
    assert_eq!(game.with(|crypt: &mut Crypt, _| crypt.room.clone()).await?, "tomb");
    assert_eq!(game.take_warnings(), [""; 0]);
    Ok(())
}

async fn start_in(room: &str) -> Result<Headless, Error> {
    let mut crypt = Crypt::default();
    crypt.room = room.into();
    let mut game = arcade().workers(1).headless(crypt).await?;
    game.step(2).await?;
    Ok(game)
}

async fn put_hero_at(game: &mut Headless, at: Vec2) -> Outcome {
    game.with(move |_: &mut Crypt, cx| {
        cx.world.teleport(cx.world.single::<Adventurer>().unwrap(), at)
    })
    .await
}

#[tokio::test]
async fn a_gate_stays_shut_without_the_ghosts_word_or_the_key() -> Outcome {
    for (room, gate) in [("hall", BELOW_THE_GATE), ("cistern", BELOW_THE_GATE + ONE_ROOM_UP)] {
        let mut game = start_in(room).await?;
        put_hero_at(&mut game, gate).await?;
        game.press(Key::Up);
        game.step(40).await?;
        assert!(hero(&mut game).await?.y > gate.y - 10.0, "{room}");
        assert!(game.texts().iter().any(|it| it.starts_with("It ")), "{room}");
    }
    Ok(())
}

#[tokio::test]
async fn a_skeleton_walks_round_the_water_and_its_touch_flashes_throws_back_and_ends_the_hero()
-> Outcome {
    let (mut game, across_the_pool) =
        (start_in("cistern").await?, vec2(184.0, 106.0) + ONE_ROOM_UP);
    game.with(|_: &mut Crypt, cx| {
        let far = cx.world.iter::<With<&Transform, &Enemy>>().filter(|it| it.1.pos.x > 100.0);
        Vec::from_iter(far.map(|it| it.0)).into_iter().for_each(|it| cx.world.destroy(it));
    })
    .await?;
    put_hero_at(&mut game, vec2(40.0, 110.0) + ONE_ROOM_UP).await?;
    game.step(2).await?;
    put_hero_at(&mut game, across_the_pool).await?;
    game.with(|crypt: &mut Crypt, _| crypt.quest.hearts = 5).await?;
    while quest(&mut game).await?.hearts == 5 {
        assert!(game.frames() < 600, "it never came");
        game.step(1).await?;
    }
    game.step(8).await?;
    let flash =
        game.with(|_: &mut Crypt, cx| cx.world.iter::<&Flash>().map(|it| it.1.0.a).sum::<f32>());
    assert!(flash.await? > 0.5 && shows(&game, "1"));
    assert!(hero(&mut game).await?.distance(across_the_pool) > 8.0);

    while game.stack() == ["crypt"] {
        assert!(game.frames() < 2_000, "the hero never fell");
        game.step(10).await?;
    }
    game.click("Try again").await?;
    game.step(1).await?;
    assert_eq!((game.stack(), quest(&mut game).await?.hearts), (vec!["crypt"], 5));
    Ok(())
}

#[tokio::test]
async fn a_second_player_joins_with_a_press_and_a_slot_brings_both_back_in_a_new_run() -> Outcome {
    let storage = MemoryStorage::new();
    let launch = || arcade().workers(1).storage(storage.clone()).headless(Crypt::default());
    let mut game = launch().await?;
    game.step(2).await?;
    game.save("alone").await?;
    game.tap(Key::F).await?;
    game.load("alone").await?;
    game.step(1).await?;
    game.tap(Key::F).await?;
    let before = positions::<Crypt, Adventurer>(&mut game).await?;
    game.press(Key::D);
    game.step(30).await?;
    game.release(Key::D);
    game.step(1).await?;
    let after = positions::<Crypt, Adventurer>(&mut game).await?;
    assert!(after[0] == before[0] && after[1].x > before[1].x + 20.0, "{before:?} {after:?}");
    game.tap(Key::Escape).await?;
    game.click("Save").await?;
    game.click("Slot 2").await?;
    game.step(5).await?;
    game.quit().await?;

    let mut game = launch().await?;
    game.tap(Key::Escape).await?;
    game.click("Load").await?;
    game.click("Slot 2").await?;
    game.step(3).await?;
    game.tap(Key::F).await?;
    assert_eq!(game.stack(), ["crypt"]);
    assert_eq!(positions::<Crypt, Adventurer>(&mut game).await?, after);
    Ok(())
}

#[tokio::test]
async fn the_bags_key_can_be_rebound_and_an_item_moved_to_a_row_that_was_out_of_sight() -> Outcome {
    let mut game = start("crypt").await?;
    game.with(|crypt: &mut Crypt, _| crypt.quest.bag[0] = Some(Item::Gem)).await?;
    game.tap(Key::Escape).await?;
    game.click("Controls").await?;
    game.click("Bag").await?;
    game.tap(Key::B).await?;
    game.click("Back").await?;
    game.click("Resume").await?;
    game.tap(Key::B).await?;
    assert_eq!(game.stack(), ["crypt", "crypt_bag"]);
    for key in [Key::Enter, Key::Down, Key::Down, Key::Down, Key::Down, Key::Enter, Key::B] {
        game.tap(key).await?;
        game.step(1).await?;
    }
    assert_eq!(quest(&mut game).await?.bag[20], Some(Item::Gem));
    Ok(())
}

#[tokio::test]
async fn a_bag_that_is_asked_for_twice_in_a_doorway_opens_once() -> Outcome {
    let mut game = start_in("tomb").await?;
    put_hero_at(&mut game, vec2(192.0, 218.0) + 2.0 * ONE_ROOM_UP).await?;
    for _ in 0..3 {
        game.step(5).await?;
        game.tap(Key::I).await?;
    }
    game.step(50).await?;
    assert_eq!(game.stack(), ["crypt", "crypt_bag"]);
    assert_eq!(game.with(|crypt: &mut Crypt, _| crypt.room.clone()).await?, "cistern");
    Ok(())
}

#[tokio::test]
async fn in_japanese_no_screen_has_an_english_sentence_or_a_missing_character() -> Outcome {
    #[track_caller]
    fn assert_translated(game: &Headless) {
        let is_word = |it: &&str| {
            it.len() > 1 && it.chars().all(|it| it.is_ascii_lowercase()) && *it != "none"
        };
        let english = game.texts().into_iter().find(|text| text.split(' ').any(|it| is_word(&it)));
        assert_eq!(english, None);
    }
    let mut game = start("crypt").await?;
    game.tap(Key::Escape).await?;
    game.click("Language").await?;
    game.step(2).await?;
    for label in ["操作", "戻る", "ロード", "戻る", "かばん", "戻る"] {
        game.click(label).await?;
        game.step(1).await?;
        assert_translated(&game);
    }
    meet_the_ghost(&mut game).await?;
    game.type_text("ゆうき");
    game.step(1).await?;
    for answer in ["これに決める", "奥には何が？", "助けがほしい", "引き受ける", "行ってきます"]
    {
        game.step(100).await?;
        assert_translated(&game);
        game.click(answer).await?;
    }
    game.step(200).await?;
    assert!(shows(&game, "ゆうき"));
    assert_eq!(game.take_warnings(), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn a_finger_walks_and_opens_the_bag() -> Outcome {
    let mut game = start("crypt").await?;
    game.touch_at(vec2(480.0, 200.0)).await?;
    game.step(2).await?;
    let before = hero(&mut game).await?;
    game.put_finger(0, vec2(170.0, 440.0));
    game.step(20).await?;
    game.lift_finger(0);
    assert!(hero(&mut game).await?.x > before.x + 15.0);
    game.touch("Pause").await?;
    game.touch("Bag").await?;
    game.step(1).await?;
    assert_eq!(game.stack(), ["crypt", "crypt_bag"]);
    Ok(())
}

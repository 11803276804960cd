//! What crosses the network.

use greenroom::{Link, prelude::*};
use serde::{Deserialize, Serialize};

use super::harness::{Lounge, Note, Party, bad_link, game};
use crate::support::{Outcome, assert_fails};

#[tokio::test]
async fn every_machine_sees_each_press_once_and_in_the_same_frame() -> Outcome {
    let mut party = Party::in_arena(&bad_link(1), &[1, 0, 2, 1]).await?;
    for round in 0..12 {
        for (game, key) in
            [(0, Key::F), (2, Key::Space), (2, Key::F), (3, Key::Space), (1, Key::Space)]
        {
            // It goes down and up within one frame.
            party.0[game].press(key);
            party.0[game].release(key);
            if round % 2 == 0 {
                party.0[game].press(Key::Right)
            } else {
                party.0[game].release(Key::Right)
            }
            party.step(3).await?;
        }
    }
    party.settle().await?;
    let shots = party.arena(0).await?.shots;
    assert_eq!(shots.each_ref().map(Vec::len), [12; 4]);
    for game in 1..4 {
        assert_eq!(party.arena(game).await?.shots, shots);
    }
    assert!(party.progress(0).rollbacks > 20 && party.progress(1).rollbacks == 0);
    Ok(())
}

#[tokio::test]
async fn an_input_delay_that_covers_the_trip_leaves_no_rollbacks() -> Outcome {
    for (delay, has_rollbacks) in [(0, true), (8, false)] {
        let (link, mut party) = (Link::new(0).delay(0.05), Party(Vec::new()));
        for is_host in [true, false] {
            party.0.push(game(&link).headless(Lounge::default()).await?);
            let connect = move |_: &mut Lounge, cx: &mut Cx| match is_host {
                true => cx.online.input_delay(delay).host(super::harness::Arena::default(), "a"),
                false => cx.online.input_delay(delay).join("a"),
            };
            party.0.last_mut().unwrap().with(connect).await?;
        }
        party.step(200).await?;
        let frame = party.progress(1).frame;
        party.0[1].press(Key::Space);
        party.settle().await?;
        assert_eq!(party.arena(0).await?.shots[1], [frame + 1 + delay]);
        assert_eq!(party.progress(0).rollbacks > 0, has_rollbacks);
    }
    Ok(())
}

#[derive(Default, Serialize, Deserialize)]
struct Meter {
    wheel: Vec2,
    clicks: u32,
}

impl Scene for Meter {
    const NAME: &str = "meter";

    fn update(&mut self, cx: &mut Cx) {
        self.wheel += cx.input.player(1).wheel();
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| _ = view.button("More", |meter, _| meter.clicks += 1));
    }
}

#[tokio::test]
async fn axes_the_pointer_and_the_wheel_cross_and_any_player_works_a_shared_menu() -> Outcome {
    let link = bad_link(2);
    let mut party =
        Party::start(Meter::default(), [1, 1].map(|it| (game(&link).scene::<Meter>(), it))).await?;
    party.0[1].move_axis(PadAxis::LeftX, 0.6);
    party.0[1].point_at(vec2(100.25, 50.5));
    party.0[1].scroll(vec2(0.0, 3.0));
    party.settle().await?;
    let (local, pointer) =
        party.0[1].with(|_: &mut Lounge, cx| (cx.input.left_stick().x, cx.input.pointer())).await?;
    let read = |meter: &mut Meter, cx: &mut Cx| {
        let [other, input] = [0, 1].map(|it| cx.input.player(it));
        let strength = input.vector("fire", "right", "fire", "fire").x;
        (input.left_stick().x, strength, input.pointer(), other.pointer(), meter.wheel)
    };
    let (stick, strength, remote_pointer, other_pointer, wheel) = party.0[0].with(read).await?;
    assert!((stick - local).abs() < 0.005 && (strength - local).abs() < 0.005 && local > 0.4);
    assert_eq!((remote_pointer, other_pointer, wheel), (pointer, None, vec2(0.0, 3.0)));

    party.0[1].click("More").await?;
    party.step(10).await?;
    party.0[0].tap(Key::Enter).await?;
    party.settle().await?;
    for game in &mut party.0 {
        assert_eq!(
            (game.with(|meter: &mut Meter, _| meter.clicks).await?, game.take_warnings()),
            (2, vec![])
        );
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Menu;

impl Scene for Menu {
    const NAME: &str = "menu";
    const POLICY: Policy = Policy::MODAL;
}

#[tokio::test]
async fn a_local_menu_keeps_its_keys_and_sends_commands_while_the_match_goes_on() -> Outcome {
    let mut party = Party::in_arena(&bad_link(3), &[1, 1]).await?;
    party.0[1].with(|_: &mut Lounge, cx| cx.stack.push(Menu)).await?;
    party.0[1].press(Key::Space);
    let notes = [Note("\"é\"\n".repeat(100)), Note("short".into())];
    for note in notes.clone() {
        party.0[1].with(|_: &mut Menu, cx| cx.players.command(1, note)).await?;
    }
    party.step(60).await?;
    party.0[1].with(|_: &mut Menu, cx| cx.stack.close()).await?;
    party.settle().await?;
    for game in 0..2 {
        let arena = party.arena(game).await?;
        assert_eq!(
            (arena.commands, arena.shots[1].len()),
            (notes.clone().map(|it| (1, it)).into(), 0)
        );
    }

    let send = |player, length| {
        move |_: &mut Lounge, cx: &mut Cx| cx.players.command(player, Note("x".repeat(length)))
    };
    assert_fails(
        party.0[1].with(send(0, 1)).await,
        &["player 0 is not at this machine", "input.rs"],
    );
    assert_fails(party.0[1].with(send(1, 2_000)).await, &["within 1024", "input.rs"]);
    Ok(())
}

#[tokio::test]
async fn the_faster_machine_slows_down_without_stopping() -> Outcome {
    let mut party = Party::in_arena(&Link::new(0).delay(0.03), &[1, 1]).await?;
    let mut longest_wait = 0;
    let mut waited = 0;
    for _ in 0..900 {
        let before = party.progress(0).frame;
        party.0[0].step(1).await?;
        party.0[1].step_by(0.95 / 60.0).await?;
        waited = if party.progress(0).frame == before { waited + 1 } else { 0 };
        longest_wait = longest_wait.max(waited);
    }
    let lead = party.progress(0).frame - party.progress(1).frame;
    assert!(
        lead < 10 && longest_wait == 1,
        "it leads by {lead}, and has waited for {longest_wait}"
    );
    Ok(())
}

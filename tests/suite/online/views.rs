//! What each machine shows.

use greenroom::{Link, Scaling, prelude::*};
use serde::{Deserialize, Serialize};

use super::harness::{Party, bad_link, game};
use crate::support::Outcome;

/// The players stand far apart, each with a camera and a HUD.
#[derive(Serialize, Deserialize)]
struct Islands;

impl Scene for Islands {
    const NAME: &str = "islands";

    fn enter(&mut self, cx: &mut Cx) {
        for player in 0..cx.players.count() {
            let at = Transform::at(5_000.0 * player as f32, 0.0);
            let hero = cx.world.spawn((at, Text::new(format!("hero {player}"))));
            cx.cameras.add_for_player(player).follow(hero);
        }
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        for player in 0..cx.players.count() {
            view.for_player(player, |view| _ = view.text(format!("hud {player}")));
        }
    }
}

/// Each text, with the quarter of the screen's width that it begins or is centred in.
fn places(game: &Headless) -> Vec<(String, f32)> {
    let place = |it: greenroom::Drawn| Some((it.text?, (it.bounds.center().x / 240.0).round()));
    game.drawn().into_iter().filter_map(place).collect()
}

fn named<const N: usize>(places: [(&str, f32); N]) -> [(String, f32); N] {
    places.map(|(text, place)| (text.into(), place))
}

#[tokio::test]
async fn each_machine_shows_its_own_players_and_offline_the_screen_is_split() -> Outcome {
    let link = bad_link(7);
    let mut party =
        Party::start(Islands, [1, 0, 2].map(|it| (game(&link).scene::<Islands>(), it))).await?;
    party.settle().await?;
    assert_eq!(places(&party.0[0]), named([("hero 0", 2.0), ("hud 0", 0.0)]));
    assert_eq!(places(&party.0[1]), places(&party.0[0]));
    assert_eq!(
        places(&party.0[2]),
        named([("hero 1", 1.0), ("hero 2", 3.0), ("hud 1", 0.0), ("hud 2", 2.0)])
    );

    let offline = game(&link).headless(Islands).await?;
    assert_eq!(
        places(&offline),
        named([("hero 0", 1.0), ("hero 1", 3.0), ("hud 0", 0.0), ("hud 1", 2.0)])
    );
    Ok(())
}

#[tokio::test]
async fn a_window_its_focus_and_the_overlay_do_not_reach_the_match() -> Outcome {
    let link = Link::new(0).delay(0.05);
    let games = [1, 1].map(|it| {
        (game(&link).scene::<Islands>().scaling(Scaling::Expand).pause_on_blur(true), it)
    });
    let mut party = Party::start(Islands, games).await?;
    party.0[1].resize(1_440, 540, 1.0);
    party.0[1].set_focus(false);
    party.0[0].tap(Key::F1).await?;
    party.step(120).await?;
    party.settle().await?;
    assert_eq!(places(&party.0[1]), named([("hero 1", 3.0), ("hud 1", 1.0)]));
    let line = party.0[0].texts().into_iter().find(|it| it.starts_with("match frame")).unwrap();
    let ping: u32 = line.split_whitespace().nth(4).unwrap().parse().unwrap();
    assert!((100..150).contains(&ping) && line.ends_with("rollbacks 0"), "{line}");
    Ok(())
}

/// It cross-fades to the next number when the second player fires.
#[derive(Serialize, Deserialize)]
struct Slide(u32);

impl Scene for Slide {
    const NAME: &str = "slide";

    fn update(&mut self, cx: &mut Cx) {
        if cx.input.player(1).just_pressed("fire") {
            cx.stack.with(Transition::cross_fade(1.0)).go(Self(self.0 + 1));
        }
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.text(self.0.to_string());
    }
}

#[tokio::test]
async fn a_transition_that_begins_in_a_rollback_has_its_old_picture() -> Outcome {
    let link = Link::new(0).delay(0.15);
    let mut party =
        Party::start(Slide(0), [1, 1].map(|it| (game(&link).scene::<Slide>(), it))).await?;
    party.0[1].press(Key::Space);
    party.step(30).await?;
    assert_eq!(
        (party.0[0].texts(), party.progress(0).rollbacks),
        (vec!["0".into(), "1".into()], 1)
    );
    Ok(())
}

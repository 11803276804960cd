//! A newcomer's mistakes that compile: each must give a message that says what to do.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Outcome, assert_fails, game};

#[derive(Serialize, Deserialize)]
struct Menu;

impl Scene for Menu {
    const NAME: &str = "menu";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| {
            view.button("Play", |_, _| ());
            view.button("Continue", |_, _| ()).disabled(true);
            view.slider("Volume", 0.5, 0.0..=1.0, |_, _, _| ());
        });
    }
}

#[derive(Serialize, Deserialize)]
struct Veil;

impl Scene for Veil {
    const NAME: &str = "veil";
    const POLICY: Policy = Policy::MODAL;
}

#[tokio::test]
async fn a_click_that_does_nothing_says_why() -> Outcome {
    let mut game = game().headless(Menu).await?;
    let warned = async |game: &mut Headless, label| {
        game.click(label).await.map(|()| game.take_warnings().concat())
    };
    assert_eq!([warned(&mut game, "Play").await?, warned(&mut game, "Volume").await?], ["", ""]);
    assert!(warned(&mut game, "Continue").await?.contains("it is disabled"));

    game.with(|_: &mut Menu, cx| cx.stack.with(Transition::fade(0.3)).push(Veil)).await?;
    assert!(warned(&mut game, "Play").await?.contains("a transition is under way"));
    game.step(30).await?;
    assert!(warned(&mut game, "Play").await?.contains("its scene gets no input"));
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Deaf;

impl Scene for Deaf {
    const NAME: &str = "deaf";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|_, _, _: &Collided| ());
    }
}

#[tokio::test]
async fn listening_on_the_scene_for_an_entitys_event_is_a_fault() {
    assert_fails(game().headless(Deaf).await, &["wire.on_entity", file!()]);
}

#[derive(Clone, Serialize, Deserialize)]
struct Wander;

impl Behaviour for Wander {}

#[tokio::test]
async fn a_save_that_meets_an_unwired_behaviour_names_that_remedy_too() -> Outcome {
    let mut game = game().scene::<Menu>().headless(Menu).await?;
    game.with(|_: &mut Menu, cx| cx.world.spawn((Wander,))).await?;
    assert_fails(game.save("quick").await, &["a `Wander`", "wire.saves", "wire.behaviour"]);
    Ok(())
}

#[tokio::test]
async fn a_query_that_borrows_a_component_twice_has_a_remedy() -> Outcome {
    let mut game = game().headless(Menu).await?;
    let twice = |_: &mut Menu, cx: &mut Cx| cx.world.each::<(&mut Transform, &Transform)>().count();
    assert_fails(game.with(twice).await, &["only once in a query"]);
    Ok(())
}

#[tokio::test]
async fn a_missing_asset_folder_is_named_as_the_cause() -> Outcome {
    let mut game = game().asset_dir("no-such-folder").headless(Menu).await?;
    game.with(|_: &mut Menu, cx| cx.assets.texture("hero.png")).await?;
    assert_fails(game.step(1).await, &["hero.png", "no folder", "Game::asset_dir"]);
    Ok(())
}

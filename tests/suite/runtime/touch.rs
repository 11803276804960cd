//! A finger acts as the pointer, and scenes can list the fingers.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Outcome, assert_fails, game};

const BALL: Vec2 = vec2(700.0, 400.0);
const BUTTON: Vec2 = vec2(116.0, 46.0);
const NOWHERE: Vec2 = vec2(500.0, 200.0);

/// A scene with a button and a slider at the top left, and a ball that can be clicked.
#[derive(Default, Serialize, Deserialize)]
struct Table {
    heard: Vec<String>,
    volume: f32,
}

#[derive(Serialize, Deserialize)]
struct Ball;

impl Scene for Table {
    const NAME: &str = "table";

    fn wire(wire: &mut Wire<Self>) {
        wire.tagged::<Ball>().on(|table, _, _, _: &Clicked| table.heard.push("ball".into()));
        wire.tagged::<Ball>().on(|table, _, _, _: &HoverEnded| table.heard.push("left".into()));
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Ball, Transform::from(BALL), Shape::circle(30.0)));
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        let shift = if cx.game.uses_touch() && self.volume < 0.0 { 300.0 } else { 0.0 };
        view.button("Go", |table, _| table.heard.push("button".into()))
            .width(200.0)
            .height(60.0)
            .offset(shift, 0.0);
        view.slider("", self.volume, 0.0..=1.0, |table, _, to| table.volume = to).height(60.0);
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Menu;

impl Scene for Menu {
    const NAME: &str = "menu";
    const POLICY: Policy = Policy::MODAL;
}

async fn table() -> Result<Headless, Error> {
    game().headless(Table::default()).await
}

async fn heard(game: &mut Headless) -> Result<Vec<String>, Error> {
    game.with(|table: &mut Table, _| std::mem::take(&mut table.heard)).await
}

async fn fingers(game: &mut Headless) -> Result<Vec<(u32, Vec2)>, Error> {
    game.with(|_: &mut Table, cx| {
        cx.input.touches().iter().map(|it| (it.id, it.position)).collect()
    })
    .await
}

/// The pointer, and whether the main mouse button is down.
async fn mouse(game: &mut Headless) -> Result<(Option<Vec2>, bool), Error> {
    game.with(|_: &mut Table, cx| (cx.input.pointer(), cx.input.is_down(Mouse::Left))).await
}

#[tokio::test]
async fn a_tap_within_one_frame_clicks_and_leaves_no_hover() -> Outcome {
    let mut game = table().await?;
    let untouched = game.drawn();
    game.touch("Go").await?;
    assert_eq!(heard(&mut game).await?, ["button"]);
    assert_eq!(game.drawn(), untouched);

    game.touch_at(BALL).await?;
    assert_eq!(mouse(&mut game).await?, (Some(BALL), false));
    assert_eq!(fingers(&mut game).await?, [(0, BALL)]);
    game.step(1).await?;
    assert_eq!(heard(&mut game).await?, ["ball", "left"]);
    assert_eq!((mouse(&mut game).await?, fingers(&mut game).await?), ((None, false), vec![]));
    Ok(())
}

#[tokio::test]
async fn a_finger_drags_a_slider() -> Outcome {
    let mut game = table().await?;
    for point in [vec2(116.0, 116.0), NOWHERE] {
        game.put_finger(0, point);
        game.step(1).await?;
    }
    assert_eq!(game.with(|table: &mut Table, _| table.volume).await?, 1.0);
    Ok(())
}

#[tokio::test]
async fn only_the_first_finger_is_the_pointer_and_the_mouse_cannot_take_it() -> Outcome {
    let mut game = table().await?;
    game.put_finger(0, NOWHERE);
    game.touch_at(BALL).await?;
    game.click_at(BALL).await?;
    assert_eq!(mouse(&mut game).await?, (Some(NOWHERE), true));
    assert!(heard(&mut game).await?.is_empty());
    Ok(())
}

#[tokio::test]
async fn a_cancelled_touch_or_a_lost_focus_clicks_nothing() -> Outcome {
    let ends: [fn(&mut Headless); 2] = [|game| game.cancel_finger(0), |game| game.set_focus(false)];
    for end in ends {
        for point in [BUTTON, NOWHERE] {
            let mut game = table().await?;
            game.put_finger(0, point);
            game.step(1).await?;
            end(&mut game);
            game.set_focus(true);
            game.step(1).await?;
            assert_eq!(mouse(&mut game).await?, (None, false));
            assert!(fingers(&mut game).await?.is_empty() && heard(&mut game).await?.is_empty());
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_finger_keeps_its_small_id_and_is_placed_through_the_letterbox() -> Outcome {
    let mut game = table().await?;
    game.resize(2400, 1080, 2.0);
    game.put_finger(900, NOWHERE);
    game.put_finger(70, BUTTON);
    game.step(1).await?;
    let flags = |_: &mut Table, cx: &mut Cx| {
        Vec::from_iter(cx.input.touches().iter().map(|it| (it.just_began, it.on_ui)))
    };
    assert_eq!(game.with(flags).await?, [(true, false), (true, true)]);

    game.lift_finger(900);
    game.put_finger(70, BALL);
    game.step(1).await?;
    game.put_finger(5, NOWHERE);
    game.step(1).await?;
    assert_eq!(fingers(&mut game).await?, [(1, BALL), (0, NOWHERE)]);
    assert_eq!(game.with(flags).await?, [(false, true), (true, false)]);
    Ok(())
}

#[tokio::test]
async fn a_scene_that_gets_no_input_lists_no_fingers() -> Outcome {
    let mut game = table().await?;
    game.with(|_: &mut Table, cx| {
        cx.stack.with_policy(Policy::ALONGSIDE.blocks_input(true)).push(Menu)
    })
    .await?;
    game.put_finger(0, BALL);
    game.step(1).await?;
    assert!(fingers(&mut game).await?.is_empty() && heard(&mut game).await?.is_empty());
    assert_eq!(game.with(|_: &mut Menu, cx| cx.input.touches().len()).await?, 1);
    Ok(())
}

#[tokio::test]
async fn a_menu_that_changes_for_touch_waits_for_the_first_finger_to_lift() -> Outcome {
    let mut game = game().headless(Table { volume: -1.0, ..Table::default() }).await?;
    game.put_finger(0, BUTTON);
    game.step(3).await?;
    game.lift_finger(0);
    game.step(1).await?;
    assert_eq!(heard(&mut game).await?, ["button"]);
    assert!(game.with(|_: &mut Table, cx| cx.game.uses_touch()).await?);
    Ok(())
}

#[tokio::test]
async fn a_finger_that_is_not_down_or_not_at_a_point_is_an_error() -> Outcome {
    let mut game = table().await?;
    game.lift_finger(3);
    assert_fails(game.step(1).await, &["finger 3", "Put it down first"]);
    game.put_finger(0, Vec2::NAN);
    assert_fails(game.step(1).await, &["NaN", "finite"]);
    assert_fails(game.touch("Stop").await, &["\"Stop\"", "Go"]);
    Ok(())
}

//! One scene through several cameras.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Image, Outcome, assert_fails, game};

const HALVES: [Rect; 2] = [Rect::new(0.0, 0.0, 90.0, 100.0), Rect::new(110.0, 0.0, 90.0, 100.0)];

/// A red and a green hero far apart, each followed by a camera, under a white bar in screen space.
#[derive(Default, Serialize, Deserialize)]
struct Split {
    heroes: Vec<Entity>,
    heard: Vec<String>,
}

impl Scene for Split {
    const NAME: &str = "split";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_entity(|it, _, _, click: &Clicked| it.heard.push(format!("click {}", click.point)));
        wire.on_entity(|it, _, _, _: &LeftScreen| it.heard.push("left".into()));
    }

    fn enter(&mut self, cx: &mut Cx) {
        for (half, (x, color)) in
            HALVES.into_iter().zip([(1_000.0, Color::RED), (5_000.0, Color::GREEN)])
        {
            let hero = cx.world.spawn((
                Transform::at(x, 0.0),
                Shape::rect(400.0, 20.0).color(color),
                WatchScreen::default(),
            ));
            cx.cameras.add(half).follow(hero);
            self.heroes.push(hero);
        }
        cx.world.spawn((Transform::at(100.0, 10.0), Shape::rect(200.0, 10.0), ScreenSpace));
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.backdrop(Color::BLUE);
    }
}

async fn start() -> Result<Headless, Error> {
    game().size(200, 100).scene::<Split>().verify_saves().headless(Split::default()).await
}

#[tokio::test]
async fn each_camera_is_cut_to_its_viewport_under_what_is_in_screen_space() -> Outcome {
    let mut game = start().await?;
    game.with(|it: &mut Split, cx| {
        cx.world.get_mut::<Transform>(it.heroes[1]).unwrap().pos.y = 300.0;
        cx.cameras.get_mut(1).unwrap().set_zoom(4.0);
    })
    .await?;
    game.step(1).await?;
    game.save("split").await?;
    game.with(|_: &mut Split, cx| cx.cameras.clear()).await?;
    assert_eq!(game.drawn().len(), 2, "only the backdrop and the bar are before `cx.camera`");
    game.load("split").await?;

    let image = Image::of(&mut game).await?;
    let rgb = |color: Color| {
        [color.r, color.g, color.b].map(|it| format!("{:.0}", it * 255.0).parse::<u8>().unwrap())
    };
    let [red, green, blue] = [Color::RED, Color::GREEN, Color::BLUE].map(rgb);
    let row = |y| [0, 89, 90, 109, 110, 199].map(|x| image.at(x, y));
    assert_eq!(row(50), [red, red, blue, blue, green, green]);
    assert_eq!(row(80), [blue, blue, blue, blue, green, green]);
    assert_eq!(row(12)[1..5], [[255; 3]; 4]);
    Ok(())
}

#[tokio::test]
async fn clicks_go_through_the_camera_under_them_and_any_camera_keeps_an_entity_on_screen()
-> Outcome {
    let mut game = start().await?;
    for point in [vec2(45.0, 50.0), vec2(160.0, 52.0), vec2(100.0, 50.0), vec2(100.0, 10.0)] {
        game.click_at(point).await?;
    }
    game.with(|_: &mut Split, cx| cx.cameras.get_mut(0).unwrap().set_position(Vec2::ZERO)).await?;
    game.step(1).await?;
    let heard = game.with(|it: &mut Split, _| it.heard.clone()).await?;
    assert_eq!(heard, ["click [1000, 0]", "click [5005, 2]", "click [100, 10]", "left"]);
    Ok(())
}

#[tokio::test]
async fn a_camera_that_is_added_in_every_frame_meets_the_limit() -> Outcome {
    let mut game = start().await?;
    let add = |_: &mut Split, cx: &mut Cx| (0..20).for_each(|_| _ = cx.cameras.add(HALVES[0]));
    assert_fails(game.with(add).await, &["16 cameras", "get_mut"]);
    assert_eq!(game.with(|_: &mut Split, cx| cx.cameras.len()).await?, 16);
    Ok(())
}

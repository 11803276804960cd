//! What is drawn, where, and in which order.

use greenroom::{Drawn, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    probes::*,
    support::{InScene, Outcome, assert_near, blank, game},
};

const MIDDLE: Transform = Transform::at(480.0, 270.0);

fn square(color: Color) -> Shape {
    Shape::rect(40.0, 40.0).color(color)
}

fn colors(game: &Headless) -> Vec<Color> {
    game.drawn().iter().map(|drawn| drawn.color).collect()
}

async fn drawn_alone(components: impl greenroom::Bundle + Send + 'static) -> Result<Drawn, Error> {
    let mut game = blank().await?;
    game.cx(|cx| cx.world.spawn(components)).await?;
    Ok(game.drawn().remove(0))
}

#[tokio::test]
async fn shapes_and_text_are_drawn_by_scene_then_by_z() -> Outcome {
    let mut game = ProbeGame::level_under(&["hud"]).await?;
    game.once("hud", Hook::Update, |cx| cx.world.spawn((MIDDLE.z(-99.0), Text::new("hud's"))));
    game.once("level", Hook::Update, |cx| {
        cx.world.spawn((MIDDLE.z(99.0), Text::new("near")));
        cx.world.spawn((MIDDLE, square(Color::RED)));
        cx.world.spawn((MIDDLE.z(-1.0), Text::new("far")));
    });
    game.step(1).await?;
    let order: Vec<_> = game.drawn().into_iter().map(|it| it.text.unwrap_or("■".into())).collect();
    assert_eq!(order, ["far", "■", "near", "level", "hud's", "hud"]);
    Ok(())
}

#[tokio::test]
async fn at_one_z_the_order_survives_new_components_and_reused_slots() -> Outcome {
    let mut game = blank().await?;
    let spawn = |cx: &mut Cx, color| cx.world.spawn((MIDDLE, square(color)));
    let first = [Color::RED, Color::LIME, Color::BLUE];
    let [red, lime, _] = game.cx(move |cx| first.map(|color| spawn(cx, color))).await?;

    game.cx(move |cx| cx.world.insert(lime, Name::new("moved to another table"))).await?;
    game.step(1).await?;
    assert_eq!(colors(&game), first);

    game.cx(move |cx| cx.world.destroy(red)).await?;
    game.cx(move |cx| spawn(cx, Color::GOLD)).await?;
    game.step(1).await?;
    assert_eq!(colors(&game), [Color::LIME, Color::BLUE, Color::GOLD]);
    Ok(())
}

#[tokio::test]
async fn a_scene_draws_its_backdrop_its_world_the_screen_and_then_its_widgets() -> Outcome {
    #[derive(Serialize, Deserialize)]
    struct Layers;

    impl Scene for Layers {
        const NAME: &str = "layers";

        fn enter(&mut self, cx: &mut Cx) {
            cx.world.spawn((MIDDLE.z(-5.0), square(Color::GOLD), ScreenSpace));
            cx.world.spawn((MIDDLE.z(9.0), square(Color::BLUE)));
            cx.world.spawn((MIDDLE, square(Color::RED)));
        }

        fn view(&self, _: &Cx, view: &mut View<Self>) {
            view.text("widget").color(Color::PINK);
            view.screen_shape(MIDDLE, square(Color::TEAL));
            view.shape(MIDDLE, square(Color::LIME));
            view.backdrop(Color::NAVY);
        }
    }

    let world = [Color::NAVY, Color::RED, Color::LIME, Color::BLUE];
    let screen = [Color::GOLD, Color::TEAL, Color::PINK];
    assert_eq!(colors(&game().headless(Layers).await?), [&world[..], &screen].concat());
    Ok(())
}

#[tokio::test]
async fn each_shape_lies_around_its_transform() -> Outcome {
    let corners = [Vec2::ZERO, vec2(30.0, 0.0), vec2(0.0, 20.0)];
    let shapes = [
        (Shape::rect(40.0, 20.0), Rect::new(80.0, 190.0, 40.0, 20.0)),
        (Shape::circle(10.0), Rect::new(90.0, 190.0, 20.0, 20.0)),
        (Shape::line(Vec2::ZERO, vec2(50.0, 0.0), 4.0), Rect::new(98.0, 198.0, 54.0, 4.0)),
        (Shape::polygon(corners), Rect::new(100.0, 200.0, 30.0, 20.0)),
    ];
    for (shape, bounds) in shapes {
        assert_eq!(drawn_alone((Transform::at(100.0, 200.0), shape)).await?.bounds, bounds);
    }
    Ok(())
}

#[tokio::test]
async fn text_is_centred_and_grows_with_its_size_its_weight_and_its_lines() -> Outcome {
    let plain = drawn_alone((MIDDLE, Text::new("Größe"))).await?;
    assert_eq!(plain.text.as_deref(), Some("Größe"));
    assert_near(plain.bounds.center().distance(MIDDLE.pos), 0.0, 0.01);

    let size = plain.bounds.size();
    let double = drawn_alone((MIDDLE, Text::new("Größe").size(40.0))).await?.bounds.size();
    assert_near(double.distance(size * 2.0), 0.0, 0.01);
    let two_lines = drawn_alone((MIDDLE, Text::new("Größe\nab"))).await?.bounds.size();
    assert_near(two_lines.distance(size * vec2(1.0, 2.0)), 0.0, 0.01);
    assert!(drawn_alone((MIDDLE, Text::new("Größe").bold())).await?.bounds.size().x > size.x);
    Ok(())
}

#[tokio::test]
async fn odd_text_is_no_fault() -> Outcome {
    let mut game = blank().await?;
    for text in ["", "\n\n", "\0\t\r\n", "日本語 🎮", "שלום abc", "e\u{301}\u{200d}"] {
        game.cx(move |cx| cx.world.spawn((MIDDLE, Text::new(text)))).await?;
    }
    game.step(1).await?;
    assert!(game.texts().contains(&"日本語 🎮".into()));
    Ok(())
}

#[tokio::test]
async fn anchors_follow_the_logical_size_and_not_the_window() -> Outcome {
    #[derive(Serialize, Deserialize)]
    struct Corners;

    impl Scene for Corners {
        const NAME: &str = "corners";

        fn view(&self, _: &Cx, view: &mut View<Self>) {
            for anchor in [Anchor::TopLeft, Anchor::Center, Anchor::BottomRight] {
                view.anchored(anchor, |_| {}).width(40.0).height(20.0).background(Color::RED);
            }
        }
    }

    let mut game = game().size(400, 300).headless(Corners).await?;
    game.resize(1000, 200, 2.0);
    game.step(1).await?;
    let mut corners: Vec<_> = game.drawn().iter().map(|it| it.bounds.min).collect();
    corners.dedup();
    assert_eq!(corners, [vec2(16.0, 16.0), vec2(180.0, 140.0), vec2(344.0, 264.0)]);
    Ok(())
}

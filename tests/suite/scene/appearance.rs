//! Shapes, and the components that change how an entity is drawn.

use std::f32::consts::FRAC_PI_2;

use greenroom::prelude::*;

use super::harness::*;
use crate::support::Outcome;

#[tokio::test]
async fn each_shape_covers_its_own_area() -> Outcome {
    let corners = [vec2(0.0, 0.0), vec2(30.0, 0.0), vec2(0.0, -10.0)];
    let shapes = [
        (Shape::rect(40.0, 20.0).rounded(5.0), Rect::new(80.0, 90.0, 40.0, 20.0)),
        (Shape::circle(10.0), Rect::new(90.0, 90.0, 20.0, 20.0)),
        (Shape::capsule(10.0, 30.0), Rect::new(95.0, 85.0, 10.0, 30.0)),
        (Shape::line(Vec2::ZERO, vec2(0.0, 50.0), 4.0), Rect::new(98.0, 98.0, 4.0, 54.0)),
        (Shape::polygon(corners), Rect::new(100.0, 90.0, 30.0, 10.0)),
    ];
    for (shape, area) in shapes {
        let mut game = Harness::new().await?;
        game.spawn("shape", (Transform::at(100.0, 100.0), shape)).await?;
        assert_eq!((game.bounds(), game.colors()), (vec![area], vec![Color::WHITE]));
    }
    Ok(())
}

#[tokio::test]
async fn an_outline_lies_over_its_fill_or_stands_alone() -> Outcome {
    let mut game = Harness::new().await?;
    game.spawn("filled", (square().color(Color::TOMATO).outline(2.0, Color::GOLD),)).await?;
    game.spawn("hollow", (square().color(Color::TRANSPARENT).outline(2.0, Color::SKY_BLUE),))
        .await?;
    assert_eq!(game.colors(), [0xff6347, 0xffd700, 0x87ceeb].map(Color::hex));
    Ok(())
}

#[tokio::test]
async fn higher_z_is_on_top_and_then_the_younger_even_in_a_used_slot() -> Outcome {
    let mut game = Harness::new().await?;
    let spare = game.spawn("spare", ()).await?;
    game.spawn("top", (square().color(Color::RED), Transform::default().z(1.0))).await?;
    game.spawn("older", (square().color(Color::GREEN),)).await?;
    game.cx(move |cx| cx.world.destroy(spare)).await?;
    game.spawn("younger", (square().color(Color::BLUE),)).await?;
    assert_eq!(game.colors(), [Color::GREEN, Color::BLUE, Color::RED]);
    Ok(())
}

#[tokio::test]
async fn opacity_multiplies_down_the_tree() -> Outcome {
    let mut game = Harness::new().await?;
    let ghost = game.spawn("ghost", (square(), Opacity(0.5))).await?;
    let label = Text::new("boo").color(Color::WHITE.alpha(0.5));
    let label = game.spawn("label", (label, Opacity(0.5))).await?;
    game.cx(move |cx| cx.world.set_parent(label, ghost)).await?;
    assert_eq!(game.colors(), [0.5, 0.125].map(|alpha| Color::WHITE.alpha(alpha)));
    game.cx(move |cx| cx.world.insert(ghost, Opacity(0.0))).await?;
    assert_eq!(game.drawn(), []);
    Ok(())
}

#[tokio::test]
async fn the_pivot_sits_at_the_position_and_is_turned_around() -> Outcome {
    let mut game = Harness::new().await?;
    let at = Transform::at(100.0, 100.0);
    game.spawn("post", (Shape::rect(10.0, 40.0), Pivot::BOTTOM, at)).await?;
    game.spawn("fallen", (Shape::rect(10.0, 40.0), Pivot::BOTTOM, at.rotated(FRAC_PI_2))).await?;
    game.spawn("score", (Text::new("Score"), Pivot::TOP_LEFT, at)).await?;
    game.spawn("title", (Text::new("Title"), at)).await?;
    let [post, fallen, score, title] = game.bounds()[..] else { panic!("four things are drawn") };
    assert_eq!(post, Rect::new(95.0, 60.0, 10.0, 40.0));
    assert_at(fallen.center(), vec2(120.0, 100.0));
    assert_at(score.min, at.pos);
    assert_at(title.center(), at.pos);
    Ok(())
}

#[tokio::test]
async fn screen_space_ignores_the_camera_lies_over_the_world_and_is_inherited() -> Outcome {
    let mut game = Harness::new().await?;
    let hud = game.spawn("hud", (ScreenSpace, Transform::at(20.0, 20.0))).await?;
    let heart = game.spawn("heart", (square(), Transform::at(30.0, 0.0))).await?;
    game.spawn("tower", (square(), Transform::at(5000.0, 0.0).z(99.0))).await?;
    game.cx(move |cx| {
        cx.world.set_parent(heart, hud);
        cx.camera.set_position(vec2(5000.0, 0.0));
        cx.camera.set_zoom(2.0);
    })
    .await?;
    let tower = Rect::around(CENTER, Vec2::splat(40.0));
    assert_eq!(game.bounds(), [tower, Rect::new(40.0, 10.0, 20.0, 20.0)]);
    Ok(())
}

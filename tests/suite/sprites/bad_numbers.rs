//! A sprite, animation, emitter or tile grid with bad settings is a fault, and is not drawn.

use greenroom::{Bundle, prelude::*};

use super::harness::*;
use crate::support::{Blank, Outcome};

async fn assert_refused<B: Bundle + Send + 'static>(
    cause: &str,
    make: fn(&mut Cx) -> B,
) -> Outcome {
    let mut game = game_with_textures().collect_faults().headless(Blank).await?;
    let entity = game.spawn(make).await?;
    game.step(3).await?;
    let faults = game.take_faults();
    let names =
        |it: &Fault| it.message.contains(cause) && it.message.contains(&format!("{entity:?}"));
    assert!(!faults.is_empty() && faults.iter().all(names), "{cause}: {faults:?}");
    assert_eq!(game.drawn(), []);
    Ok(())
}

#[tokio::test]
async fn a_bad_sprite_is_a_fault_that_names_its_entity() -> Outcome {
    assert_refused("cell 6 of \"sheet.png\", which has 6", |cx| (cell(cx, 6),)).await?;
    assert_refused("cell 9", |cx| (cell(cx, 0), Animation::new([9], 1.0))).await?;
    assert_refused("cells of [0, 8]", |cx| (cell(cx, 0).sheet(0.0, 8.0),)).await?;
    assert_refused("which has 0", |cx| (cell(cx, 0).sheet(80.0, 8.0),)).await?;
    assert_refused("source", |cx| (cell(cx, 0).source(Rect::new(20.0, 0.0, 8.0, 8.0)),)).await?;
    assert_refused("size [-1, 8]", |cx| (cell(cx, 0).size(-1.0, 8.0),)).await?;
    assert_refused("size [NaN, 8]", |cx| (cell(cx, 0).size(f32::NAN, 8.0),)).await?;
    assert_refused("NaN", |cx| (cell(cx, 0).color(Color::RED.alpha(f32::NAN)),)).await
}

#[tokio::test]
async fn a_bad_animation_is_a_fault_that_names_its_entity() -> Outcome {
    assert_refused("no cells", |_| (Animation::new([], 1.0),)).await?;
    assert_refused("too many", |_| (Animation::new(0.., 1.0),)).await?;
    assert_refused("-1 cells a second", |_| (Animation::new(0..2, -1.0),)).await?;
    assert_refused("NaN cells a second", |_| (Animation::new(0..2, f32::NAN),)).await
}

#[tokio::test]
async fn a_bad_emitter_is_a_fault_that_names_its_entity() -> Outcome {
    assert_refused("rate", |_| (Emitter::new(f32::INFINITY),)).await?;
    assert_refused("lifetime", |_| (Emitter::one_off(9).lifetime(-1.0, 1.0),)).await?;
    assert_refused("gravity", |_| (Emitter::one_off(9).gravity(0.0, f32::NAN),)).await
}

#[tokio::test]
async fn a_bad_grid_is_a_fault_that_names_its_entity() -> Outcome {
    assert_refused("size [0, 20]", |cx| (grid(cx, ["*"]).tile_size(0.0, 20.0),)).await?;
    assert_refused("NaN", |cx| (grid(cx, ["#"]).tile_size(f32::NAN, 20.0),)).await?;
    assert_refused("friction", |cx| (grid(cx, ["#"]).friction(-1.0),)).await?;
    assert_refused("cell 7", |cx| (grid(cx, ["?"]).tile('?', Tile::new(7)),)).await
}

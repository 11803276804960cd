//! Scenes that are large enough for helper threads to paint a part of them.

use greenroom::{Drawn, Flash, YSort, prelude::*};

use super::harness::{cell, game_with_textures};
use crate::support::{Blank, InScene, Outcome};

const COUNT: u32 = 30_000;

/// Sprites and shapes of every kind that painting tells apart, a third of them off the screen.
fn spawn_crowd(cx: &mut Cx, has_styles: bool) -> Vec<Entity> {
    let mut all: Vec<Entity> = Vec::new();
    for index in 0..COUNT {
        let at = Transform::at(cx.rng.range(-50.0..250.0), cx.rng.range(0.0..100.0));
        let (at, sprite) = (at.z((index % 5) as f32), cell(cx, index / 5_000));
        let entity = match index % 3 {
            0 => cx.world.spawn((at, Shape::circle(1.0 + index as f32 / 1.0e4))),
            _ => cx.world.spawn((at, sprite)),
        };
        match index % 101 {
            1 => cx.world.insert(entity, Hidden),
            2 => cx.world.insert(entity, Opacity(0.5)),
            3 => cx.world.insert(entity, ScreenSpace),
            4 => cx.world.insert(entity, YSort(0.0)),
            5 => cx.world.insert(entity, Pivot::TOP_LEFT),
            6 => cx.world.insert(entity, Body::dynamic()),
            7..20 => cx.world.set_parent(entity, all[all.len() - 6]),
            20 if has_styles => cx.world.insert(entity, Flash(Color::WHITE)),
            _ => {}
        }
        all.push(entity);
    }
    all
}

/// The draw list and the faults of each of a few frames.
async fn play(workers: usize, has_styles: bool) -> Result<Vec<(Vec<Drawn>, Vec<String>)>, Error> {
    let mut game = game_with_textures().workers(workers).collect_faults().headless(Blank).await?;
    let all = game.cx(move |cx| spawn_crowd(cx, has_styles)).await?;
    let mut frames = Vec::new();
    for frame in 0..4 {
        let entity = all[all.len() - 1 - 3_000 * frame];
        game.cx(move |cx| match frame {
            1 => cx.world.get_mut::<Transform>(entity).unwrap().pos.x = f32::NAN,
            2 => cx.world.get_mut::<Sprite>(entity).unwrap().cell = 99,
            3 => cx.world.destroy(entity),
            _ => {}
        })
        .await?;
        game.step_by(0.02).await?;
        frames.push((game.drawn(), game.take_faults().into_iter().map(|it| it.message).collect()));
    }
    Ok(frames)
}

#[tokio::test]
async fn a_large_scene_is_painted_and_reported_alike_on_one_worker_and_on_several() -> Outcome {
    for has_styles in [false, true] {
        let alone = play(1, has_styles).await?;
        assert!((15_000..25_000).contains(&alone[0].0.len()), "{} are drawn", alone[0].0.len());
        assert!(alone[1].1[0].contains("NaN") && alone[2].1[0].contains("cell 99"));
        assert!(play(4, has_styles).await? == alone, "with styles: {has_styles}");
    }
    Ok(())
}

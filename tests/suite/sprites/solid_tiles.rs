//! Tile grids as colliders.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{InScene, Log, Outcome, assert_fails, assert_near};

async fn level(rows: &'static [&str]) -> Result<(Headless, Entity), Error> {
    let mut game = start().await?;
    let level = game.spawn(move |cx| (grid(cx, rows).friction(0.0),)).await?;
    Ok((game, level))
}

async fn crate_at(game: &mut Headless, x: f32, y: f32, body: Body) -> Result<Entity, Error> {
    game.spawn(move |_| (Transform::at(x, y), body, Collider::rect(16.0, 16.0))).await
}

async fn position(game: &mut Headless, entity: Entity) -> Result<Vec2, Error> {
    Ok(game.read::<Transform>(entity).await?.pos)
}

/// Sets the horizontal velocity in every frame, as a game does while the player holds a key.
async fn hold_speed(game: &mut Headless, entity: Entity, speed: f32, frames: u32) -> Outcome {
    for _ in 0..frames {
        game.edit(entity, move |body: &mut Body| body.velocity.x = speed).await?;
        game.step(1).await?;
    }
    Ok(())
}

const BODIES: [Body; 2] = [Body::character(), Body::dynamic().lock_rotation()];

#[tokio::test]
async fn a_body_crosses_a_floor_of_many_kinds_to_the_wall_in_one_contact() -> Outcome {
    for body in BODIES {
        let (mut game, level) = level(&["            #", "###==##=#####", "#     ###  ##"]).await?;
        let (walker, log) = (crate_at(&mut game, 10.0, 5.0, body).await?, Log::default());
        log_events(&mut game, walker, &log, |hit: &Collided| format!("{:?}", hit.other)).await?;
        log_events(&mut game, walker, &log, |_: &Separated| "apart".into()).await?;
        game.step(30).await?;
        hold_speed(&mut game, walker, 120.0, 100).await?;
        assert_near(position(&mut game, walker).await?.x, 210.0, 0.1);
        hold_speed(&mut game, walker, 120.0, 30).await?;
        assert!(position(&mut game, walker).await?.abs_diff_eq(vec2(232.0, 12.0), 0.5));
        assert_eq!(log.take(), [format!("{level:?}")], "{body:?}");
        assert_eq!(game.cx(move |cx| cx.physics.ground(walker)).await?, Some(level));
    }
    Ok(())
}

#[tokio::test]
async fn a_body_that_is_pressed_to_a_wall_of_many_boxes_slides_down_it_freely() -> Outcome {
    const WALL: &[&str] = &["#", "#", "##", "#", "###", "##", "#", "##", "#", "###", "#", "##"];
    for (body, speed) in BODIES.into_iter().flat_map(|it| [(it, 60.0), (it, 400.0)]) {
        let (mut game, _) = level(WALL).await?;
        let slider = crate_at(&mut game, -9.0, 10.0, body).await?;
        let free = crate_at(&mut game, -90.0, 10.0, body).await?;
        hold_speed(&mut game, slider, speed, 38).await?;
        let (slid, fell) = (position(&mut game, slider).await?, position(&mut game, free).await?);
        assert!(slid.abs_diff_eq(vec2(-8.0, fell.y), 1.0), "{slid} beside {fell}");
    }
    Ok(())
}

#[tokio::test]
async fn a_jump_passes_one_way_tiles_and_lands_on_them_but_not_solid_ones() -> Outcome {
    for body in BODIES {
        let (mut game, _) = level(&["", "", "==##", "", "", "####"]).await?;
        let jump = body.moving(vec2(0.0, -420.0));
        let through = crate_at(&mut game, 20.0, 90.0, jump).await?;
        let stopped = crate_at(&mut game, 60.0, 90.0, jump).await?;
        game.step(90).await?;
        assert_near(position(&mut game, through).await?.y, 32.0, 0.5);
        assert_near(position(&mut game, stopped).await?.y, 92.0, 0.5);
    }
    Ok(())
}

#[tokio::test]
async fn a_resting_body_falls_when_its_tile_or_its_grid_goes_and_not_before() -> Outcome {
    for body in BODIES {
        let (mut game, level) = level(&["", "###", "", "###"]).await?;
        let (rester, log) = (crate_at(&mut game, 30.0, 10.0, body).await?, Log::default());
        log_events(&mut game, rester, &log, |_: &Separated| "apart".into()).await?;
        game.step(200).await?;
        for (cell, y, separations) in [((0, 1), 12.0, 0), ((1, 1), 52.0, 1)] {
            game.edit(level, move |it: &mut TileGrid| it.set(cell, '*')).await?;
            game.step(200).await?;
            assert_near(position(&mut game, rester).await?.y, y, 0.5);
            assert_eq!(log.take().len(), separations);
        }
        game.cx(move |cx| cx.world.remove::<TileGrid>(level)).await?;
        game.step(30).await?;
        assert!(position(&mut game, rester).await?.y > 100.0);
    }
    Ok(())
}

#[tokio::test]
async fn queries_name_the_grid_once_and_respect_its_layers() -> Outcome {
    let mut game = start().await?;
    let level = game.spawn(|cx| (MIDDLE, grid(cx, ["*#", "##"]).layers(2))).await?;
    game.cx(move |cx| {
        let (probe, from, to) = (cx.physics.probe(), vec2(110.0, 0.0), vec2(110.0, 200.0));
        let hit = probe.ray(from, to).unwrap();
        assert_eq!((hit.entity, hit.point.round()), (level, vec2(110.0, 70.0)));
        assert_eq!(probe.overlapping(&Collider::circle(99.0), MIDDLE.pos), [level]);
        assert_eq!([probe.except(level), probe.hits(1)].map(|it| it.ray(from, to)), [None; 2]);
    })
    .await
}

#[tokio::test]
async fn a_moving_grid_carries_a_character() -> Outcome {
    let (mut game, raft) = level(&["", "###"]).await?;
    let rider = crate_at(&mut game, 30.0, 10.0, Body::character()).await?;
    game.step(20).await?;
    game.cx(move |cx| cx.world.insert(raft, Body::kinematic().moving(vec2(60.0, 0.0)))).await?;
    game.step(60).await?;
    assert_near(position(&mut game, rider).await?.x, 90.0, 0.5);
    Ok(())
}

#[tokio::test]
async fn a_body_slides_along_a_long_floor_without_slowing() -> Outcome {
    let mut game = start().await?;
    game.spawn(|cx| (grid(cx, ["#".repeat(70), "# ".repeat(35)]).friction(0.0),)).await?;
    for (body, speed) in BODIES.into_iter().flat_map(|it| [(it, 480.0), (it, 1300.0)]) {
        let slider = crate_at(&mut game, 16.0, -8.2, body).await?;
        game.step(10).await?;
        hold_speed(&mut game, slider, speed, 60).await?;
        let end = position(&mut game, slider).await?;
        assert!(end.abs_diff_eq(vec2(16.0 + speed, -8.0), 0.4), "{end}");
        game.cx(move |cx| cx.world.destroy(slider)).await?;
    }
    Ok(())
}

#[tokio::test]
async fn after_any_changes_the_solid_cells_are_those_that_queries_find() -> Outcome {
    let mut game = start().await?;
    let level = game.spawn(|cx| (grid(cx, (0..50).map(|row| "#= *".repeat(row % 13))),)).await?;
    for round in 0..12 {
        game.cx(move |cx| {
            // Inserting a changed copy must update the colliders, just as a change in place does.
            let mut grid = cx.world.get::<TileGrid>(level).unwrap().clone();
            for _ in 0..[1, 20, 2000][round % 3] {
                let cell = (cx.rng.range(0..48), cx.rng.range(0..50));
                grid.set(cell, [' ', '#', ' ', '='][round % 4]);
            }
            cx.world.insert(level, grid);
            match round {
                4 => cx.world.insert(level, Body::kinematic()),
                7 => cx.world.insert(level, Body::fixed()),
                9 => cx.world.teleport(level, vec2(300.0, 70.0)),
                _ => {}
            }
        })
        .await?;
        game.step(1).await?;
        game.cx(move |cx| {
            let grid = cx.world.get::<TileGrid>(level).unwrap();
            for cell in (0..48 * 50).map(|at| (at % 48, at / 48)) {
                let found = cx.physics.probe().at(cx.world.cell_center(level, cell).unwrap());
                assert_eq!(found == [level], "#=".contains(grid.get(cell).unwrap()), "{cell:?}");
            }
        })
        .await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_body_that_is_hinged_to_a_grid_passes_through_its_tiles() -> Outcome {
    let (mut game, level) = level(&["", "####"]).await?;
    let door = crate_at(&mut game, 60.0, 10.0, Body::dynamic()).await?;
    game.cx(move |cx| cx.world.insert(level, Body::fixed())).await?;
    game.cx(move |cx| cx.physics.join(level, door, Joint::revolute(Vec2::ZERO))).await?;
    game.step(20).await?;
    assert!(position(&mut game, door).await?.y > 40.0);
    Ok(())
}

/// Returns rows that make a grid of ten billion cells, nearly all of them past the end of a short
/// row.
fn ragged_rows() -> impl Iterator<Item = String> {
    std::iter::once("#".repeat(200_000)).chain(std::iter::repeat_n(String::new(), 50_000))
}

#[tokio::test]
async fn one_long_row_among_many_empty_ones_costs_only_what_is_written() -> Outcome {
    let mut game = start().await?;
    let level = game.spawn(|cx| (grid(cx, ragged_rows()),)).await?;
    let rester = crate_at(&mut game, 900.0, -20.0, Body::dynamic()).await?;
    game.save("slot").await?;
    game.load("slot").await?;
    game.step(20).await?;
    assert_eq!(game.cx(move |cx| cx.physics.ground(rester)).await?, Some(level));
    assert_eq!(game.edit(level, |it: &mut TileGrid| it.find('#').len()).await?, 200_000);
    Ok(())
}

#[tokio::test]
async fn such_rows_are_refused_if_the_spaces_after_them_are_tiles() -> Outcome {
    for space in [Tile::INVISIBLE.solid(), Tile::new(0)] {
        let mut game = start().await?;
        let spawned = game.spawn(move |cx| (grid(cx, ragged_rows()).tile(' ', space),)).await;
        assert_fails(spawned, &["a space is a tile", "another character"]);
    }
    Ok(())
}

//! A character under ceilings that are tilted or that move.

use greenroom::prelude::*;

use super::{
    lab::{FLOOR, InLab},
    walker::{SKIN, Walker, assert_steady, walkers},
};
use crate::support::{Outcome, assert_near};

impl Walker {
    /// Its underside passes x = 0 at this height, and comes down by this angle going forward.
    async fn ceiling(&mut self, height: f32, degrees: f32) -> Result<Entity, Error> {
        let along = Vec2::from_angle(-degrees.to_radians()) * 900.0;
        let corners = [-along, along, along + vec2(0.0, 99.0), vec2(0.0, 99.0) - along];
        self.game.spawn(self.polygon(&corners.map(|it| it + vec2(0.0, height)))).await
    }

    /// In its own terms.
    async fn throw(&mut self, velocity: Vec2) -> Outcome {
        let velocity = self.turned(velocity);
        self.game.edit(self.me, move |body: &mut Body| body.velocity = velocity).await
    }

    async fn touches(&mut self, other: Entity) -> Result<bool, Error> {
        let me = self.me;
        self.game.act(move |cx| cx.physics.contacts(me).any(|it| it == other)).await
    }
}

#[tokio::test]
async fn a_tilted_ceiling_turns_a_jump_down_and_leaves_the_run_alone() -> Outcome {
    for degrees in [-30.0, -10.0, 1.0, 10.0, 30.0, 45.0] {
        for mut it in walkers().await? {
            let roof = it.ceiling(60.0, degrees).await?;
            it.throw(vec2(200.0, 450.0)).await?;
            let mut touches = 0;
            for _ in 0..30 {
                it.game.step(1).await?;
                touches += u32::from(it.touches(roof).await?);
            }
            assert!((1..=6).contains(&touches), "{touches} frames against {degrees}°");
            assert_near(it.game.velocity(it.me).await?.x, 200.0 * it.side, 0.0);
            assert_near(it.game.pos(it.me).await?.x, 100.0 * it.side, 0.1);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_steep_overhang_is_a_wall_unless_it_falls_clear_of_it() -> Outcome {
    for (rise, run_left) in [(0.0, 0.0), (-700.0, 300.0)] {
        for mut it in walkers().await? {
            it.ceiling(if it.is_box { 52.0 } else { 44.0 }, 60.0).await?;
            it.throw(vec2(300.0, rise)).await?;
            it.game.step(10).await?;
            assert_near(it.game.velocity(it.me).await?.x, run_left * it.side, 0.0);
        }
    }
    Ok(())
}

#[tokio::test]
async fn it_stops_where_a_ceiling_comes_down_to_the_floor() -> Outcome {
    for jump in [0.0, 300.0] {
        for mut it in walkers().await? {
            it.floor().await?;
            it.ceiling(60.0, 20.0).await?;
            it.go(0.0, 10).await?;
            it.jump(jump).await?;
            let end = it.go(200.0, 60).await?;
            assert_near(end.x, if it.is_box { 65.5 } else { 73.7 }, 0.5);
            assert_near(end.y, 0.0, 0.3);
            assert_steady(&it.walk(200.0, 20).await?, 0.0, 0.0);
        }
    }
    Ok(())
}

#[tokio::test]
async fn it_leaves_a_moving_ceiling_at_the_ceilings_speed() -> Outcome {
    for (speed, jump) in [(-900.0, 400.0), (-240.0, 400.0), (-240.0, 0.0), (100.0, 600.0)] {
        for mut it in walkers().await? {
            let roof = it.platform([-99.0, 99.0], 64.0, false).await?;
            it.drive(roof, vec2(0.0, speed)).await?;
            it.jump(jump).await?;
            let mut close = Vec::new();
            for _ in 0..40 {
                it.game.step(1).await?;
                let gap = it.game.pos(it.me).await?.y - it.game.pos(roof).await?.y - 20.0;
                assert!(gap > SKIN / 2.0, "it is {gap} under a ceiling that rises at {speed}");
                let rise = -it.game.velocity(it.me).await?.y;
                close.extend((gap < 2.0 * SKIN || (rise - speed).abs() < 0.1).then_some(rise));
            }
            assert!((1..=2).contains(&close.len()), "{close:?} at {speed}");
            assert_near(close[0], speed, 0.1);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_sinking_ceiling_does_not_press_it_through_the_floor() -> Outcome {
    for mut it in walkers().await? {
        it.game.spawn(it.slab([-900.0, 900.0], 0.0, 2.0)).await?;
        let roof = it.platform([-99.0, 99.0], 64.0, false).await?;
        it.drive(roof, vec2(0.0, -240.0)).await?;
        it.game.step(60).await?;
        assert_near(it.game.pos(it.me).await?.y, FLOOR - 16.0 - SKIN, 0.1);
    }
    Ok(())
}

//! A character and platforms that rotate.

use greenroom::prelude::*;

use super::{
    lab::{FLOOR, Heard, InLab, assert_at},
    walker::{SKIN, Walker, walkers},
};
use crate::support::{Outcome, assert_near};

impl Walker {
    /// 400 by 8 and level, with its top at this height and its middle at this x.
    async fn plank(&mut self, middle: f32, top: f32, one_way: bool) -> Result<Entity, Error> {
        self.platform([middle - 200.0, middle + 200.0], top, one_way).await
    }

    /// A positive spin raises the forward end.
    async fn spin(&mut self, plank: Entity, spin: f32) -> Outcome {
        let spin = -spin * self.side;
        self.game.edit(plank, move |body: &mut Body| body.spin = spin).await
    }

    /// How far it is outside the plank's nearer long side.
    async fn gap_to(&mut self, plank: Entity) -> Result<f32, Error> {
        let plank = self.game.get::<Transform>(plank).await?;
        let across = plank.forward().perp();
        let (corner, radius) =
            if self.is_box { (vec2(10.0, 16.0), 0.0) } else { (Vec2::Y * 6.0, 10.0) };
        let own = corner.dot(across.abs()) + radius;
        Ok((self.game.pos(self.me).await? - plank.pos).dot(across).abs() - own - 4.0)
    }
}

#[tokio::test]
async fn it_rides_a_seesaw_up_and_down_and_ends_where_it_began() -> Outcome {
    for (one_way, spin, frames) in [(false, 0.5, 60), (true, 0.5, 60), (true, 4.0, 9)] {
        for mut it in walkers().await? {
            let plank = it.plank(-150.0, 0.0, one_way).await?;
            it.go(0.0, 10).await?;
            for spin in [spin, -spin, -spin, spin] {
                it.spin(plank, spin).await?;
                for _ in 0..frames {
                    assert_eq!(it.walk(0.0, 1).await?[0].ground, Some(plank));
                    assert_near(it.gap_to(plank).await?, SKIN, 0.2);
                }
            }
            it.spin(plank, 0.0).await?;
            assert_at(it.go(0.0, 2).await?, Vec2::ZERO, 1.0);
            assert_eq!(it.game.heard(it.me).await?, [Heard::Collided(plank), Heard::Landed(plank)]);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_wheel_carries_it_at_the_speed_of_its_rim_until_it_slides_off() -> Outcome {
    for mut it in walkers().await? {
        let at = Transform::at(0.0, FLOOR + 60.0);
        let wheel = it.game.spawn((at, Body::kinematic(), Collider::circle(60.0))).await?;
        it.go(0.0, 10).await?;
        it.spin(wheel, -1.0).await?;
        assert_near(it.go(0.0, 6).await?.x, 6.0, 0.1);
        let path = it.walk(0.0, 120).await?;
        assert!(path[..40].iter().all(|pace| pace.ground == Some(wheel)), "{path:?}");
        assert!(path[119].ground.is_none() && path[119].at.y < -120.0, "{path:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_swinging_door_pushes_it_and_never_passes_through_it() -> Outcome {
    for (spin, frames) in [(1.0, 24), (8.0, 3)] {
        for mut it in walkers().await? {
            it.floor().await?;
            let hinge = Transform::at(-40.0 * it.side, FLOOR - 200.0).rotated(1.57);
            // Long enough that its tip stays under the floor, since a capsule rolls over a low edge.
            let door =
                it.game.spawn((hinge, Body::kinematic(), Collider::rect(480.0, 8.0))).await?;
            it.go(0.0, 10).await?;
            it.spin(door, spin).await?;
            for _ in 0..frames {
                assert_near(it.go(0.0, 1).await?.y, 0.0, 0.1);
                let (at, own) = (it.game.pos(it.me).await?, it.game.get(it.me).await?);
                let there = it.game.act(move |cx| cx.physics.probe().overlapping(&own, at)).await?;
                assert_eq!(there, [it.me], "at a spin of {spin}");
            }
            assert!(it.go(0.0, 1).await?.x > 40.0);
            assert!(it.game.heard(it.me).await?.contains(&Heard::Collided(door)));
        }
    }
    Ok(())
}

#[tokio::test]
async fn the_rising_end_of_a_plank_catches_a_jump() -> Outcome {
    for one_way in [false, true] {
        for mut it in walkers().await? {
            let plank = it.plank(-150.0, 0.0, one_way).await?;
            it.go(0.0, 10).await?;
            it.game.heard(it.me).await?;
            it.spin(plank, 1.5).await?;
            it.jump(350.0).await?;
            let path = it.walk(0.0, 24).await?;
            assert_eq!((path[3].ground, path[23].ground), (None, Some(plank)));
            assert_near(it.gap_to(plank).await?, SKIN, 0.1);
            assert!(it.game.heard(it.me).await?.ends_with(&[Heard::Landed(plank)]));
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_one_way_plank_swings_down_through_it_and_picks_it_up_on_the_way_back() -> Outcome {
    for mut it in walkers().await? {
        it.floor().await?;
        let plank = it.plank(-150.0, 40.0, true).await?;
        it.go(0.0, 10).await?;
        it.spin(plank, -1.0).await?;
        let path = it.walk(0.0, 30).await?;
        assert!(path.iter().all(|pace| pace.at.length() < 0.03), "{path:?}");
        it.spin(plank, 1.0).await?;
        assert_near(it.go(0.0, 30).await?.y, 40.0, 0.2);
        assert_eq!(it.game.ground(it.me).await?, Some(plank));
    }
    Ok(())
}

#[tokio::test]
async fn it_is_drawn_standing_on_a_plank_that_a_tween_turns() -> Outcome {
    // The box that faces left, which the plank carries onto the screen.
    let mut it = walkers().await?.swap_remove(1);
    let (plank, me) = (it.plank(-150.0, 0.0, false).await?, it.me);
    it.go(0.0, 10).await?;
    it.game
        .act(move |cx| {
            cx.world.insert(me, Shape::rect(20.0, 32.0));
            cx.timers.tween(0.5).rotation(plank, 0.0, 0.5)
        })
        .await?;
    for _ in 0..60 {
        it.game.step_by(1.0 / 144.0).await?;
        let corner = it.game.drawn()[0].bounds.center() + vec2(-10.0, 16.0);
        let plank = it.game.get::<Transform>(plank).await?;
        assert_near((plank.pos - corner).dot(plank.forward().perp()), 4.0 + SKIN, 0.5);
    }
    Ok(())
}

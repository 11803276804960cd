//! What physics keeps in a save.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::harness::block;
use crate::support::{Outcome, game};

/// Spawns and destroys bodies of every kind, over a row of blocks with a spinning bat and a sensor.
#[derive(Default, Serialize, Deserialize)]
struct Churn(Vec<Entity>);

impl Scene for Churn {
    const NAME: &str = "churn";

    fn enter(&mut self, cx: &mut Cx) {
        (0..12_u8).for_each(|at| _ = cx.world.spawn(block(f32::from(at) * 16.0, 0.0, 16.0, 16.0)));
        let bat = (Body::kinematic().spinning(20.0), Collider::rect(60.0, 3.0));
        cx.world.spawn((Transform::at(150.0, -40.0), bat.0, bat.1));
        cx.world.spawn((Transform::at(90.0, -20.0), Collider::rect(2.0, 40.0).sensor()));
    }

    fn update(&mut self, cx: &mut Cx) {
        if self.0.len() >= 20 {
            cx.world.destroy(self.0.remove(0));
        }
        let pair = Collider::compound([-4.0, 4.0].map(|x| Collider::circle(4.0).offset(x, 0.0)));
        let (body, collider) = match cx.rng.range(0..3) {
            0 => (Body::dynamic(), Collider::rect(10.0, 10.0)),
            1 => (Body::dynamic().ccd(), pair),
            _ => (Body::kinematic().ccd(), Collider::circle(2.0)),
        };
        let body = body.moving(vec2(cx.rng.range(0.0..900.0), 300.0));
        let new = cx.world.spawn((Transform::at(cx.rng.range(0.0..60.0), -20.0), body, collider));
        if let Some(&last) = self.0.last().filter(|_| cx.rng.chance(0.2)) {
            cx.physics.join(last, new, Joint::spring(20.0, 5.0, 1.0));
        }
        self.0.push(new);
    }
}

#[tokio::test]
async fn destroyed_bodies_leave_nothing_in_the_save() -> Outcome {
    let mut game = game().scene::<Churn>().headless(Churn::default()).await?;
    let mut sizes = Vec::new();
    for frames in [300, 1200] {
        game.step(frames).await?;
        game.with(|churn: &mut Churn, cx| churn.0.drain(..).for_each(|it| cx.world.destroy(it)))
            .await?;
        game.step(1).await?;
        game.save("slot").await?;
        sizes.push(game.export_save("slot").await?.len());
    }
    assert!(sizes[1] < sizes[0] + 3000, "{sizes:?}");
    Ok(())
}

#[tokio::test]
async fn every_frame_of_a_busy_scene_survives_a_save_and_a_load() -> Outcome {
    game().scene::<Churn>().verify_saves().headless(Churn::default()).await?.step(90).await
}

#[tokio::test]
async fn a_busy_scene_goes_on_bit_for_bit_after_a_load() -> Outcome {
    let mut game = game().scene::<Churn>().headless(Churn::default()).await?;
    game.step(50).await?;
    game.save("slot").await?;
    game.step(200).await?;
    let hash = game.state_hash().await?;
    game.load("slot").await?;
    game.step(200).await?;
    assert_eq!((game.state_hash().await?, game.take_warnings()), (hash, vec![]));
    Ok(())
}

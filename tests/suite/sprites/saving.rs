//! Saving and loading sprites, animations, emitters and tile grids.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::harness::*;
use crate::support::Outcome;

/// Uses sprites, animation, particles, bodies and tiles at once. Two diggers remove the tiles under
/// them.
#[derive(Serialize, Deserialize)]
struct Quarry;

impl Scene for Quarry {
    const NAME: &str = "quarry";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_entity(|_, cx, digger, _: &AnimationEnded| {
            let (level, at) =
                (cx.world.single::<TileGrid>().unwrap(), cx.world.world_transform(digger).unwrap());
            if let Some(below) = cx.world.cell_at(level, at.pos + vec2(0.0, 12.0)) {
                cx.world.get_mut::<TileGrid>(level).unwrap().set(below, ' ');
            }
            cx.world.spawn((at, Emitter::one_off(5).color(Color::GOLD)));
            cx.world.get_mut::<Animation>(digger).unwrap().restart();
        });
    }

    fn enter(&mut self, cx: &mut Cx) {
        let rows = ["#*       #", "#  ==    #", "###  ## ##", "##########", "##########"];
        let (level, look) = (grid(cx, rows), cell(cx, 0));
        cx.world.spawn((level,));
        for (x, body) in [(70.0, Body::character()), (120.0, Body::dynamic().spinning(3.0))] {
            let (dig, dust) = (Animation::new(3..6, 7.0).once(), Emitter::new(13.0));
            let solid = Collider::rect(8.0, 8.0);
            let digger =
                cx.world.spawn((Transform::at(x, 5.0), body, solid, look.clone(), dig, dust));
            cx.world.set_time_scale(digger, 0.9);
        }
    }
}

#[tokio::test]
async fn every_frame_survives_a_save_and_a_load() -> Outcome {
    let mut game = game_with_textures().scene::<Quarry>().verify_saves().headless(Quarry).await?;
    game.step(90).await
}

#[tokio::test]
async fn a_load_goes_on_exactly_as_the_game_did() -> Outcome {
    let mut game = game_with_textures().scene::<Quarry>().headless(Quarry).await?;
    game.step(35).await?;
    game.save("slot").await?;
    game.step(40).await?;
    let (hash, picture) = (game.state_hash().await?, game.drawn());
    game.load("slot").await?;
    game.step(40).await?;
    assert_eq!((game.drawn(), game.take_warnings()), (picture, vec![]));
    assert_eq!(game.state_hash().await?, hash);
    Ok(())
}

//! A save that version 0.1.0 wrote, with rapier's state in it. It is never made again.
//!
//! It holds the named bodies below at rest, and the remains of 800 that were destroyed.

use greenroom::{MemoryStorage, Storage, prelude::*};

use super::lab::{Heard, InLab, Lab, assert_at};
use crate::support::{Outcome, assert_near, game};

const SAVE: &[u8] = include_bytes!("../../fixtures/format-1/bodies.json");

fn one_pixel() -> &'static [u8] {
    let mut file = Vec::new();
    png::Encoder::new(&mut file, 1, 1).write_header().unwrap().write_image_data(&[255]).unwrap();
    file.leak()
}

async fn loaded() -> Result<Headless, Error> {
    let storage = MemoryStorage::new();
    storage.save("bodies.json", SAVE).unwrap();
    let game = game().scene::<Lab>().embed("tile.png", one_pixel()).storage(storage);
    let mut game = game.headless(Lab::default()).await?;
    game.load("bodies").await?;
    Ok(game)
}

async fn named(game: &mut Headless, name: &'static str) -> Result<Entity, Error> {
    game.act(move |cx| cx.world.find(name).unwrap()).await
}

#[tokio::test]
async fn it_loads_exactly_and_its_contacts_go_on() -> Outcome {
    let mut game = loaded().await?;
    assert_eq!(game.take_warnings(), [""; 0]);
    for name in ["on tiles", "on blocks", "in the notch"] {
        let it = named(&mut game, name).await?;
        let (ground, start) = (game.ground(it).await?, game.pos(it).await?);
        assert!(ground.is_some(), "{name}");
        game.step(10).await?;
        assert_at(game.pos(it).await?, start, 0.2);
        assert_eq!(game.ground(it).await?, ground, "{name}");
        // The box on the blocks parts from the side of the next block, which is a seam.
        let is_seam = |heard: &Heard| matches!(*heard, Heard::Separated(it) if Some(it) != ground);
        assert!(game.heard(it).await?.iter().all(is_seam), "{name}");
    }
    Ok(())
}

#[tokio::test]
async fn its_bodies_behave_as_new_ones_do() -> Outcome {
    let mut game = loaded().await?;
    let (bob, slider) = (named(&mut game, "bob").await?, named(&mut game, "on blocks").await?);
    let (grid, rester) = (named(&mut game, "grid").await?, named(&mut game, "on tiles").await?);
    let ball = named(&mut game, "ccd ball").await?;
    game.edit(slider, |body: &mut Body| body.velocity.x = 200.0).await?;
    game.edit(grid, |grid: &mut TileGrid| _ = grid.set((1, 1), ' ')).await?;
    game.edit(rester, |it: &mut Collider| *it = Collider::rect(10.0, 20.0)).await?;
    let bat = Body::kinematic().moving(vec2(3000.0, 0.0));
    let bat = game.spawn((Transform::at(-75.0, -500.0), bat, Collider::rect(4.0, 80.0))).await?;
    game.step(30).await?;
    assert!(game.pos(bob).await?.y > 40.0);
    assert_at(game.pos(slider).await?, vec2(610.0, 10.0), 0.5);
    assert_near(game.pos(rester).await?.y, 50.0, 0.5);
    assert!(game.pos(ball).await?.x > game.pos(bat).await?.x);
    Ok(())
}

#[tokio::test]
async fn saved_again_it_is_smaller_and_goes_on_bit_for_bit() -> Outcome {
    let mut game = loaded().await?;
    game.save("again").await?;
    let size = game.export_save("again").await?.len();
    assert!(size < SAVE.len() - 3000, "{size} of {}", SAVE.len());
    game.step(40).await?;
    let hash = game.state_hash().await?;
    game.load("again").await?;
    game.step(40).await?;
    assert_eq!((game.state_hash().await?, game.take_warnings()), (hash, vec![]));
    Ok(())
}

//! Loading a save that version 0.1.0 wrote, with rapier's state in it. The fixture must never be
//! regenerated.
//!
//! It holds the bodies that the tests below find by name, at rest, and the remains of 800 bodies
//! that were destroyed.

use greenroom::{MemoryStorage, Storage, prelude::*};

use super::harness::{ContactEvent, Lab, PhysicsHarness, assert_at};
use crate::support::{Outcome, assert_near, game};

const SAVE: &[u8] = include_bytes!("../../fixtures/format-1/bodies.json");

fn one_pixel_png() -> &'static [u8] {
    let mut file = Vec::new();
    png::Encoder::new(&mut file, 1, 1).write_header().unwrap().write_image_data(&[255]).unwrap();
    file.leak()
}

async fn load_fixture() -> Result<Headless, Error> {
    let storage = MemoryStorage::new();
    storage.save("bodies.json", SAVE).unwrap();
    let game = game().scene::<Lab>().embed("tile.png", one_pixel_png()).storage(storage);
    let mut game = game.headless(Lab::default()).await?;
    game.load("bodies").await?;
    Ok(game)
}

async fn find_entity(game: &mut Headless, name: &'static str) -> Result<Entity, Error> {
    game.with_cx(move |cx| cx.world.find(name).unwrap()).await
}

#[tokio::test]
async fn the_save_loads_exactly_and_its_contacts_go_on() -> Outcome {
    let mut game = load_fixture().await?;
    assert_eq!(game.take_warnings(), [""; 0]);
    for name in ["on tiles", "on blocks", "in the notch"] {
        let entity = find_entity(&mut game, name).await?;
        let (ground, start) = (game.ground(entity).await?, game.pos(entity).await?);
        assert!(ground.is_some(), "{name}");
        game.step(10).await?;
        assert_at(game.pos(entity).await?, start, 0.2);
        assert_eq!(game.ground(entity).await?, ground, "{name}");
        // In the save, the box "on blocks" also touches the side of the next block. That side is a
        // seam, so that contact may end.
        let is_seam = |heard: &ContactEvent| matches!(*heard, ContactEvent::Separated(entity) if Some(entity) != ground);
        assert!(game.take_events(entity).await?.iter().all(is_seam), "{name}");
    }
    Ok(())
}

#[tokio::test]
async fn the_loaded_bodies_behave_as_new_ones_do() -> Outcome {
    let mut game = load_fixture().await?;
    let (bob, slider) =
        (find_entity(&mut game, "bob").await?, find_entity(&mut game, "on blocks").await?);
    let (grid, rester) =
        (find_entity(&mut game, "grid").await?, find_entity(&mut game, "on tiles").await?);
    let ball = find_entity(&mut game, "ccd ball").await?;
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
    let mut game = load_fixture().await?;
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

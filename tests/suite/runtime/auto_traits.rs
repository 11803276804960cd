//! The auto traits of returned futures, which `public-api.txt` cannot show.

use greenroom::prelude::*;

use crate::support::{Blank, Outcome};

fn send_and_sync(_: impl Send + Sync) {}

#[tokio::test]
async fn the_futures_of_a_headless_game_are_send_and_sync() -> Outcome {
    let mut game = Game::new("threads").headless(Blank).await?;
    send_and_sync(game.step(1));
    send_and_sync(game.step_by(0.1));
    send_and_sync(game.tap(Key::A));
    send_and_sync(game.click("Play"));
    send_and_sync(game.click_at(Vec2::ZERO));
    send_and_sync(game.state_hash());
    send_and_sync(game.screenshot("unwritten.png"));
    send_and_sync(game.save("slot"));
    send_and_sync(game.load("slot"));
    send_and_sync(game.delete_save("slot"));
    send_and_sync(game.export_save("slot"));
    send_and_sync(game.import_save("slot", ""));
    send_and_sync(game.set_data("key", &1));
    send_and_sync(game.delete_data("key"));
    send_and_sync(game.finish_replay());
    #[cfg(feature = "sound")]
    send_and_sync(game.take_samples());
    send_and_sync(game.quit());
    Ok(())
}

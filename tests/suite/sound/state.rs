//! The part of sound that is game state, with or without a mixer.

use greenroom::prelude::*;

use super::test_files::{game_with, play_music};
use crate::support::{Blank, InScene, Outcome, assert_fails, blank};

async fn hash_after(setup: Game, action: fn(&mut Cx)) -> Result<u64, Error> {
    let mut game = setup.scene::<Blank>().verify_saves().headless(Blank).await?;
    game.cx(|cx| cx.assets.sound("low.wav")).await?;
    game.cx(action).await?;
    game.step(3).await?;
    game.state_hash().await
}

#[tokio::test]
async fn loops_and_volumes_are_in_the_hash_and_a_mixer_is_not() -> Outcome {
    let actions: [fn(&mut Cx); 7] = [
        |_| {},
        |cx| play_music(cx, "low.wav", 0.0),
        |cx| _ = cx.audio.looping().beep(440.0, 1.0),
        |cx| _ = cx.audio.looping().volume(0.5).beep(440.0, 1.0),
        |cx| cx.audio.set_master_volume(0.5),
        |cx| cx.audio.set_music_volume(0.5),
        |cx| cx.audio.set_mute_on_blur(false),
    ];
    let mut hashes = Vec::new();
    for action in actions {
        let hash = hash_after(game_with([]), action).await?;
        #[cfg(feature = "sound")]
        assert_eq!(hash_after(game_with([]).capture_sound(), action).await?, hash);
        assert!(!hashes.contains(&hash));
        hashes.push(hash);
    }
    Ok(())
}

#[tokio::test]
async fn a_bad_number_is_a_fault_and_changes_nothing() -> Outcome {
    type Mistake = fn(&mut Cx);
    let mut game = blank().await?;
    let mistakes: [(Mistake, _); 6] = [
        (|cx| _ = cx.audio.beep(f32::NAN, 1.0), "frequency is NaN"),
        (|cx| _ = cx.audio.beep(440.0, 61.0), "length is 61"),
        (|cx| _ = cx.audio.pitch(0.0).beep(440.0, 1.0), "pitch is 0"),
        (|cx| _ = cx.audio.fade_in(-1.0).beep(440.0, 1.0), "fade is -1"),
        (|cx| cx.audio.fade_out_music(f32::INFINITY), "fade is inf"),
        (|cx| cx.audio.set_master_volume(-0.5), "volume is -0.5"),
    ];
    for (mistake, cause) in mistakes {
        assert_fails(game.cx(mistake).await, &[cause, "Give", "state.rs"]);
    }
    game.cx(|cx| cx.audio.set_music_volume(7.0)).await?;
    let volumes = game.cx(|cx| (cx.audio.master_volume(), cx.audio.music_volume())).await?;
    assert_eq!(volumes, (1.0, 1.0));
    Ok(())
}

#[tokio::test]
async fn loops_are_limited_until_one_is_stopped() -> Outcome {
    let mut game = blank().await?;
    let hum = |cx: &mut Cx| cx.audio.looping().beep(100.0, 1.0);
    let hums = game.cx(move |cx| [(); 64].map(|()| hum(cx))).await?;
    game.cx(move |cx| (cx.audio.stop(hums[0]), hum(cx))).await?;
    assert_fails(game.cx(hum).await, &["64 sounds are looping", "cx.audio.stop"]);
    Ok(())
}

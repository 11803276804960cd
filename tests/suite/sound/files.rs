//! Files that cannot be played, with or without a mixer.

use greenroom::prelude::*;

use super::tones::{OGG, game_with, music, wav};
use crate::support::{Blank, InScene, Outcome, assert_fails};

#[tokio::test]
async fn a_bad_file_is_a_fault_with_its_path_and_cause_and_the_game_goes_on() -> Outcome {
    let good = wav(8_000, 16, &[400.0], 0.1);
    let (mut flipped, mut compressed) = (OGG.to_vec(), good.clone());
    flipped[OGG.len() - 9] ^= 1;
    compressed[20] = 2;
    let cases = [
        ("cut.wav", good[..900].into(), "cut short"),
        ("cut.ogg", OGG[..OGG.len() - 1].into(), "cut short"),
        ("flipped.ogg", flipped, "damaged"),
        ("really-wav.ogg", good, "Rename it"),
        ("really-ogg.wav", OGG.into(), "Rename it"),
        ("song.mp3", b"ID3 and so on".into(), "not a WAV or OGG"),
        ("adpcm.wav", compressed, "PCM"),
        ("empty.wav", wav(8_000, 16, &[400.0], 0.0), "no samples"),
        ("surround.wav", wav(8_000, 16, &[400.0; 6], 0.1), "6 channels"),
        ("slow.wav", wav(10, 16, &[1.0], 1.0), "10 Hz"),
        ("long.wav", wav(1_000, 8, &[100.0], 601.0), "limit at its rate is 600 s"),
    ];
    let files = cases.clone().map(|(path, bytes, _)| (path, bytes));
    let mut game = game_with(files).headless(Blank).await?;
    let expected = cases.map(|(path, _, cause)| (path, cause));
    for (path, cause) in expected.into_iter().chain([("missing.wav", "no such file")]) {
        game.cx(move |cx| music(cx, path, 0.0)).await?;
        assert_fails(game.step(2).await, &[path, cause]);
        game.cx(move |cx| cx.audio.play(&cx.assets.sound(path))).await?;
        game.step(1).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_file_that_is_cut_anywhere_fails_without_a_panic() -> Outcome {
    for whole in [wav(8_000, 16, &[400.0], 0.01), OGG.into()] {
        for length in (1..whole.len()).step_by(whole.len() / 20) {
            let setup = game_with([("cut", whole[..length].into())]).collect_faults();
            let mut game = setup.headless(Blank).await?;
            game.cx(|cx| cx.assets.sound("cut")).await?;
            game.step(2).await?;
            let [fault] = &game.take_faults()[..] else { panic!("one fault at {length}") };
            assert!(fault.kind == FaultKind::Asset && !fault.message.contains("panic"), "{fault}");
        }
    }
    Ok(())
}

//! Files that cannot be played, with or without a mixer.

use greenroom::prelude::*;

use super::test_files::{FLAC, MP3, OGG, Wav, game_with, play_music, wav};
use crate::support::{Blank, InScene, Outcome, assert_fails};

#[tokio::test]
async fn a_bad_file_is_a_fault_with_its_path_and_cause_and_the_game_goes_on() -> Outcome {
    let good = wav(8_000, 16, &[400.0], 0.1);
    let (mut flipped, mut compressed) = (OGG.to_vec(), good.clone());
    flipped[OGG.len() - 9] ^= 1;
    // 0x31 is the format tag of GSM, which is not supported.
    compressed[20] = 0x31;
    let mut damaged_flac = FLAC.to_vec();
    damaged_flac[FLAC.len() / 2] ^= 1;
    let (long, mut piped) = (wav(1_000, 8, &[100.0], 3_601.0), wav(1_000, 8, &[100.0], 3_601.0));
    piped[Wav::length_field(&long)].fill(0xff);
    let mut damaged_page = include_bytes!("samples/many-pages.ogg").to_vec();
    let middle = damaged_page.len() - 900;
    damaged_page[middle] ^= 1;
    // Set the top bits of the header's count of frames, so that the file claims to be very long.
    let mut overlong_header = FLAC.to_vec();
    overlong_header[21] |= 0x0f;
    let undeclared = include_bytes!("samples/no-length.mp3").repeat(6_600);
    let streamed = wav(8_000, 8, &[100.0], 300.0);
    let cases = [
        ("cut-long.wav", streamed[..streamed.len() - 5_000].into(), "cut short"),
        ("cut.wav", good[..900].into(), "cut short"),
        ("cut.ogg", OGG[..OGG.len() - 1].into(), "cut short"),
        ("flipped.ogg", flipped, "damaged"),
        ("really-wav.ogg", good, "Rename it"),
        ("really-ogg.wav", OGG.into(), "Rename it"),
        ("really-flac.mp3", FLAC.into(), "in FLAC format, but is named as MP3"),
        ("cut.mp3", MP3[..MP3.len() / 2].into(), "cut short"),
        ("cut.flac", FLAC[..FLAC.len() - 1].into(), "cut short"),
        ("holed.ogg", damaged_page, "damaged"),
        ("scratched.flac", damaged_flac, "damaged"),
        ("song.mp3", b"only some words".into(), "not a WAV"),
        ("gsm.wav", compressed, "PCM"),
        ("opus.ogg", include_bytes!("samples/opus.ogg").into(), "Vorbis"),
        ("empty.wav", wav(8_000, 16, &[400.0], 0.0), "no samples"),
        ("surround.wav", wav(8_000, 16, &[400.0; 6], 0.1), "6 channels"),
        ("slow.wav", wav(10, 16, &[1.0], 1.0), "10 Hz"),
        ("long.wav", long, "limit is 3600 s"),
        ("long-piped.wav", piped, "3601 s long"),
        ("long.flac", overlong_header, "limit is 3600 s"),
        ("long.mp3", undeclared, "limit is 3600 s"),
    ];
    let files = cases.clone().map(|(path, bytes, _)| (path, bytes));
    let mut game = game_with(files).patience(60.0).headless(Blank).await?;
    let expected = cases.map(|(path, _, cause)| (path, cause));
    for (path, cause) in expected.into_iter().chain([("missing.wav", "no such file")]) {
        game.cx(move |cx| play_music(cx, path, 0.0)).await?;
        assert_fails(game.step(2).await, &[path, cause]);
        game.cx(move |cx| cx.audio.play(&cx.assets.sound(path))).await?;
        game.step(1).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_file_that_is_cut_anywhere_fails_without_a_panic() -> Outcome {
    for whole in
        [wav(8_000, 16, &[400.0], 0.01), OGG.into(), FLAC.into(), MP3[..MP3.len() * 3 / 4].into()]
    {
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

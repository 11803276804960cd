//! Each kind of file plays at its own level and for its own length.

use greenroom::prelude::*;

use super::{
    capture::{Samples, capture},
    test_files::{FLAC, MP3, OGG, Wav, game_with, play_music},
};
use crate::support::{Blank, InScene, Outcome, assert_near};

const HALF_SECOND: usize = Headless::SAMPLE_RATE as usize / 2;
const TWO_TONES: Wav = Wav { rate: 22_050, tones: &[440.0, 660.0], seconds: 0.5, ..Wav::PLAIN };

/// Returns a game that has loaded this file, and has played nothing yet.
async fn game_with_loaded(path: &'static str, file: Vec<u8>) -> Result<Headless, Error> {
    let mut game = game_with([(path, file)]).patience(60.0).capture_sound().headless(Blank).await?;
    game.cx(move |cx| cx.assets.sound(path)).await?;
    game.step(2).await?;
    Ok(game)
}

#[track_caller]
fn assert_has_two_tones(samples: &[[f32; 2]]) {
    let heard = Samples(samples.into());
    let levels = [heard.levels(440.0), heard.levels(660.0)];
    let expected = [0.5, 0.0, 0.0, 0.5];
    levels
        .as_flattened()
        .iter()
        .zip(expected)
        .for_each(|(&level, it)| assert_near(level, it, 0.04));
}

/// Asserts that the file plays as the two tones for half a second, to the sample, both once and in
/// a loop.
async fn assert_plays(path: &'static str, file: impl Into<Vec<u8>>) -> Outcome {
    println!("playing {path}");
    let mut game = game_with_loaded(path, file.into()).await?;
    game.cx(move |cx| cx.audio.play(&cx.assets.sound(path))).await?;
    let Samples(once) = capture(&mut game, 36).await?;
    assert_has_two_tones(&once[..HALF_SECOND]);
    assert!(Samples(once[HALF_SECOND + 1..].into()).is_silent());

    game.cx(move |cx| play_music(cx, path, 0.0)).await?;
    let Samples(twice) = capture(&mut game, 60).await?;
    let (first, second) = twice.split_at(HALF_SECOND);
    first.iter().zip(second).for_each(|(a, b)| assert_near(a[0], b[0], 0.002));
    Ok(())
}

#[tokio::test]
async fn compressed_files_play_without_their_padding() -> Outcome {
    assert_plays("tones.ogg", OGG).await?;
    assert_plays("pages.ogg", include_bytes!("samples/many-pages.ogg")).await?;
    assert_plays("tones.mp3", MP3).await?;
    assert_plays("tones.flac", FLAC).await?;
    assert_plays("ima.wav", include_bytes!("samples/ima.wav")).await?;
    assert_plays("microsoft.wav", include_bytes!("samples/microsoft.wav")).await?;
    assert_plays("tagged.ogg", [OGG, &[0; 100_000]].concat()).await?;
    assert_plays("chained.ogg", OGG.repeat(2)).await
}

#[tokio::test]
async fn wide_samples_keep_their_level() -> Outcome {
    assert_plays("24-in-32.wav", Wav { bits: 32, valid_bits: Some(24), ..TWO_TONES }.bytes())
        .await?;
    assert_plays("20-in-24.wav", Wav { bits: 24, valid_bits: Some(20), ..TWO_TONES }.bytes())
        .await?;
    assert_plays("32.wav", Wav { bits: 32, ..TWO_TONES }.bytes()).await?;
    assert_plays("double.wav", Wav { bits: 64, is_float: true, ..TWO_TONES }.bytes()).await?;

    // A WAV from ALSA declares 24 bits for a sample that takes 32, and keeps them at the low end.
    let mut low = Wav { bits: 32, ..TWO_TONES }.bytes();
    let start = Wav::length_field(&low).end;
    low[34] = 24;
    for sample in low[start..].as_chunks_mut().0 {
        *sample = (i32::from_le_bytes(*sample) >> 8).to_le_bytes();
    }
    assert_plays("alsa.wav", low).await
}

#[tokio::test]
async fn a_wav_that_was_written_to_a_pipe_plays_to_its_end() -> Outcome {
    for (path, file_length, data_length) in [
        ("ffmpeg.wav", u32::MAX, u32::MAX),
        ("sox.wav", 0x7fff_f024, 0x7fff_f000),
        ("lame.wav", 0x8000_0023, 0x7fff_ffff),
        ("unfinished.wav", 0, 0),
    ] {
        let mut file = TWO_TONES.bytes();
        let field = Wav::length_field(&file);
        file[4..8].copy_from_slice(&file_length.to_le_bytes());
        file[field].copy_from_slice(&data_length.to_le_bytes());
        assert_plays(path, file).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_wav_plays_despite_a_broken_tag_and_a_wrong_total_length() -> Outcome {
    let mut file = TWO_TONES.bytes();
    file.splice(12..12, *b"LIST\x10\0\0\0INFOINAM\x63\0\0\0Hum\0");
    assert_plays("tagged.wav", file).await
}

#[tokio::test]
async fn an_mp3_that_declares_no_length_plays_to_its_end() -> Outcome {
    let mut game =
        game_with_loaded("a.mp3", include_bytes!("samples/no-length.mp3").into()).await?;
    game.cx(|cx| cx.audio.play(&cx.assets.sound("a.mp3"))).await?;
    let Samples(samples) = capture(&mut game, 36).await?;
    // The file also does not declare the codec's delay of 1,105 frames, so the tones start that
    // late.
    let delay = 1_105 * Headless::SAMPLE_RATE as usize / 22_050;
    assert_has_two_tones(&samples[delay..][..HALF_SECOND]);
    Ok(())
}

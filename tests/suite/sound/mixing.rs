//! The mixer's output: beeps, files, volumes, pitch, fades and muting.

use greenroom::prelude::*;

use super::{
    capture::{Samples, capture, capture_settled, capturing_game},
    test_files::{OGG, game_with, play_music, wav},
};
use crate::support::{Blank, InScene, Outcome, assert_fails, assert_near, blank};

async fn play(game: &mut Headless, path: &'static str) -> Result<SoundId, Error> {
    game.cx(move |cx| cx.audio.play(&cx.assets.sound(path))).await
}

#[tokio::test]
async fn a_beep_has_its_note_and_its_length() -> Outcome {
    let mut game = capturing_game().await?;
    game.cx(|cx| cx.audio.beep(440.0, 0.5)).await?;
    let heard = capture(&mut game, 30).await?;
    assert_eq!(heard.0.len(), 24_000);
    heard.assert_levels(&[(440.0, 0.25), (460.0, 0.0)]);
    assert!(capture_settled(&mut game).await?.is_silent());
    Ok(())
}

#[tokio::test]
async fn a_beep_does_not_click_when_it_ends_or_is_stopped_on_a_crest() -> Outcome {
    let mut game = capturing_game().await?;
    game.cx(|cx| cx.audio.beep(100.0, 0.0525)).await?;
    game.step(6).await?;
    let long = game.cx(|cx| cx.audio.beep(105.0, 5.0)).await?;
    game.step(3).await?;
    game.cx(move |cx| cx.audio.stop(long)).await?;
    game.step(3).await?;
    let steepest = Samples(game.take_samples().await?).largest_step();
    assert!((0.002..0.006).contains(&steepest), "{steepest}");
    assert!(capture(&mut game, 1).await?.is_silent());
    Ok(())
}

#[tokio::test]
async fn wavs_of_every_usual_kind_play_once_at_their_own_pitch() -> Outcome {
    for (rate, bits) in [(8_000, 8), (22_050, 16), (48_000, 24), (96_000, 32)] {
        let files = [
            ("mono.WAV", wav(rate, bits, &[500.0], 0.1)),
            ("stéréo 2.wav", wav(rate, bits, &[300.0, 700.0], 0.1)),
        ];
        let mut game = game_with(files).capture_sound().headless(Blank).await?;
        play(&mut game, "mono.WAV").await?;
        capture(&mut game, 6).await?.assert_levels(&[(500.0, 0.5)]);
        play(&mut game, "stéréo 2.wav").await?;
        let heard = capture(&mut game, 6).await?;
        let rounded = |hz| heard.levels(hz).map(|level| (level * 20.0).round() / 20.0);
        assert_eq!([rounded(300.0), rounded(700.0)], [[0.5, 0.0], [0.0, 0.5]]);
        assert!(capture_settled(&mut game).await?.is_silent());
    }
    Ok(())
}

#[tokio::test]
async fn an_ogg_loops_in_stereo_without_a_gap() -> Outcome {
    let mut game = game_with([("tones.ogg", OGG.into())]).capture_sound().headless(Blank).await?;
    game.cx(|cx| play_music(cx, "tones.ogg", 0.0)).await?;
    let heard = capture(&mut game, 120).await?;
    assert_near(heard.levels(440.0)[0], 0.5, 0.04);
    assert_near(heard.levels(660.0)[1], 0.5, 0.04);
    assert_near(heard.levels(660.0)[0], 0.0, 0.04);
    Ok(())
}

#[tokio::test]
async fn volumes_multiply_and_pitch_shifts_the_note() -> Outcome {
    let mut game = capturing_game().await?;
    let start = |cx: &mut Cx| {
        play_music(cx, "high.wav", 0.0);
        cx.audio.volume(0.5).pitch(1.5).looping().play(&cx.assets.sound("low.wav"))
    };
    let hum = game.cx(start).await?;
    capture(&mut game, 30).await?.assert_levels(&[(600.0, 0.25), (400.0, 0.0), (1000.0, 0.5)]);
    game.cx(move |cx| (cx.audio.set_volume(hum, 0.8), cx.audio.set_music_volume(0.4))).await?;
    capture_settled(&mut game).await?.assert_levels(&[(600.0, 0.4), (1000.0, 0.2)]);
    game.cx(|cx| cx.audio.set_master_volume(0.5)).await?;
    capture_settled(&mut game).await?.assert_levels(&[(600.0, 0.2), (1000.0, 0.1)]);
    game.cx(|cx| cx.audio.stop_all()).await?;
    assert!(capture_settled(&mut game).await?.is_silent());
    Ok(())
}

#[tokio::test]
async fn music_fades_in_crosses_to_the_next_track_and_fades_out() -> Outcome {
    let mut game = capturing_game().await?;
    game.cx(|cx| play_music(cx, "low.wav", 1.0)).await?;
    capture(&mut game, 30).await?.assert_levels(&[(400.0, 0.125)]);
    // Asking for the same music again neither restarts it nor plays it twice.
    game.cx(|cx| play_music(cx, "low.wav", 1.0)).await?;
    capture(&mut game, 30).await?.assert_levels(&[(400.0, 0.375)]);
    game.cx(|cx| play_music(cx, "high.wav", 1.0)).await?;
    capture(&mut game, 30).await?.assert_levels(&[(400.0, 0.375), (1000.0, 0.125)]);
    capture(&mut game, 30).await?.assert_levels(&[(400.0, 0.125), (1000.0, 0.375)]);
    game.cx(|cx| cx.audio.fade_out_music(0.5)).await?;
    capture(&mut game, 30).await?.assert_levels(&[(400.0, 0.0), (1000.0, 0.25)]);
    assert!(capture_settled(&mut game).await?.is_silent());
    Ok(())
}

#[tokio::test]
async fn blur_mutes_unless_the_game_says_otherwise() -> Outcome {
    let mut game = capturing_game().await?;
    game.cx(|cx| play_music(cx, "low.wav", 0.0)).await?;
    game.set_focus(false);
    assert!(capture(&mut game, 6).await?.is_silent());
    game.set_focus(true);
    capture_settled(&mut game).await?.assert_levels(&[(400.0, 0.5)]);
    game.cx(|cx| cx.audio.set_mute_on_blur(false)).await?;
    game.set_focus(false);
    capture_settled(&mut game).await?.assert_levels(&[(400.0, 0.5)]);
    Ok(())
}

#[tokio::test]
async fn a_flood_of_sounds_stays_in_range_and_leaves_the_music_playing() -> Outcome {
    let mut game =
        game_with([]).capture_sound().limit(Limit::Sounds, 4_000).headless(Blank).await?;
    let flood = |cx: &mut Cx| {
        for nth in 0..2_000 {
            let beep = cx.audio.beep(200.0, 0.05);
            (nth % 2 == 0).then(|| cx.audio.fade_out(beep, 0.05));
        }
        play_music(cx, "high.wav", 0.0);
    };
    game.cx(flood).await?;
    let heard = capture(&mut game, 6).await?;
    assert!(heard.0.as_flattened().iter().all(|sample| sample.abs() <= 1.0));
    assert!(heard.levels(200.0)[0] > 0.25);
    capture_settled(&mut game).await?.assert_levels(&[(200.0, 0.0), (1000.0, 0.5)]);
    Ok(())
}

#[tokio::test]
async fn a_test_has_to_ask_for_samples() -> Outcome {
    assert_fails(blank().await?.take_samples().await, &["capture_sound"]);
    Ok(())
}

#[tokio::test]
async fn music_starts_again_as_its_new_file_when_that_is_saved() -> Outcome {
    use super::test_files::{play_music, wav};

    let folder = crate::assets::live::LiveFolder::with("a.wav", wav(44_100, 16, &[400.0], 0.1));
    let mut game = folder.game().capture_sound().headless(Blank).await?;
    game.cx(|cx| play_music(cx, "a.wav", 0.0)).await?;
    game.step(3).await?;
    capture_settled(&mut game).await?.assert_levels(&[(400.0, 0.5), (1000.0, 0.0)]);
    folder.save("a.wav", wav(44_100, 16, &[1000.0], 0.1));
    game.step(1).await?;
    capture_settled(&mut game).await?.assert_levels(&[(400.0, 0.0), (1000.0, 0.5)]);
    Ok(())
}

//! What a match does to the game outside it, and replays of it.

use greenroom::{Link, MatchEnd, prelude::*};
use serde::{Deserialize, Serialize};

use super::harness::{Arena, Lounge, Note, Party, bad_link, game};
use crate::support::{Outcome, assert_fails};

/// A race for the second player, who has until frame 100 to press "fire". The first player's machine
/// predicts that they never do.
#[derive(Default, Serialize, Deserialize)]
struct Race {
    frames: u32,
    has_fired: bool,
}

#[derive(Serialize, Deserialize)]
struct Prize;

impl Scene for Prize {
    const NAME: &str = "prize";
}

impl Scene for Race {
    const NAME: &str = "race";

    fn update(&mut self, cx: &mut Cx) {
        self.frames += 1;
        if cx.input.player(1).just_pressed("fire") {
            self.has_fired = true;
            cx.audio.beep(440.0, 0.05);
        }
        match (self.frames, self.has_fired) {
            (100, false) => {
                cx.stack.broadcast(Note("lost".into()));
                cx.saves.set_data("lost", &true);
                cx.audio.beep(220.0, 30.0);
                cx.time.set_scale(f32::NAN);
                cx.game.quit();
            }
            (100, true) => {
                cx.stack.send(Lounge::NAME, Note("won".into()));
                cx.saves.set_data("won", &true);
                cx.players.open_menu(1, Prize);
            }
            (200, _) => cx.game.quit(),
            _ => {}
        }
    }
}

async fn race(change: fn(Game) -> Game) -> Result<Party, Error> {
    let link = Link::new(0).delay(0.15);
    let games = [1, 1].map(|it| (change(game(&link).scene::<Race>().scene::<Prize>()), it));
    let mut party = Party::start(Race::default(), games).await?;
    party.until(|party| party.progress(1).frame == 96).await?;
    party.0[1].press(Key::Space);
    party.until(|party| party.progress(0).frame == 101).await?;
    assert!(!party.0[0].with(|race: &mut Race, _| race.has_fired).await?, "the loss is predicted");
    Ok(party)
}

#[tokio::test]
async fn mail_writes_menus_faults_and_quitting_wait_for_a_confirmed_frame() -> Outcome {
    let mut party = race(|game| game).await?;
    party.step(200).await?;
    for (index, stack) in [&["lounge"][..], &["lounge", "prize"]].into_iter().enumerate() {
        let game = &mut party.0[index];
        assert_eq!(
            game.with(|lounge: &mut Lounge, _| lounge.letters.clone()).await?,
            [Note("won".into())]
        );
        assert_eq!(
            (game.data("won")?, game.data::<bool>("lost")?, game.has_quit()),
            (Some(true), None, false)
        );
        assert_eq!(game.stack(), stack);
        assert_eq!(
            (party.ending(index).await?.unwrap().0, party.progress(index).confirmed),
            (MatchEnd::Finished, 200)
        );
    }
    Ok(())
}

#[cfg(feature = "sound")]
#[tokio::test]
async fn a_sound_plays_once_and_fades_if_its_cause_is_undone() -> Outcome {
    let mut party = race(Game::capture_sound).await?;
    party.step(20).await?;
    let is_heard = |samples: &[[f32; 2]]| samples.iter().any(|it| it[0].abs() > 0.01);
    assert!(is_heard(&party.0[0].take_samples().await?));
    party.0[1].take_samples().await?;

    // The first player's keys make the second's machine play the frame of its own beep again and again.
    party.0[1].release(Key::Space);
    party.step(1).await?;
    party.0[1].with(|_: &mut Prize, cx| cx.stack.close()).await?;
    let before = party.progress(1).rollbacks;
    for frame in 0..40 {
        (frame == 15).then(|| party.0[1].press(Key::Space));
        if frame % 2 == 0 {
            party.0[0].press(Key::Right)
        } else {
            party.0[0].release(Key::Right)
        }
        party.step(1).await?;
    }
    assert!(party.progress(1).rollbacks > before + 20);
    for game in &mut party.0 {
        let samples = game.take_samples().await?;
        let loud =
            samples.chunks(Headless::SAMPLE_RATE as usize / 200).filter(|it| is_heard(it)).count();
        assert!((9..=11).contains(&loud), "{loud} parts of 5 ms are loud, and one beep has 10");
    }
    Ok(())
}

#[tokio::test]
async fn a_recorded_match_replays_with_no_network_and_is_checked() -> Outcome {
    let (link, folder) = (bad_link(6), tempfile::tempdir().unwrap());
    let file = folder.path().join("match.replay");
    let mut party =
        Party::start(Arena::default(), [(game(&link), 1), (game(&link).record(&file), 1)]).await?;
    for turn in 0..10 {
        party.0[turn % 2].tap(Key::Space).await?;
        party.step(7).await?;
    }
    party.settle().await?;
    let (shots, confirmed) = (party.arena(1).await?.shots, party.progress(1).confirmed);
    let hash = party.0[1].state_hash().await?;
    party.0[1].quit().await?;

    let mut replay = game(&Link::new(0)).replay(&file).headless(Lounge::default()).await?;
    replay.finish_replay().await?;
    assert_eq!(replay.with(|arena: &mut Arena, _| arena.shots.clone()).await?, shots);
    assert_eq!(
        (replay.match_progress().unwrap().frame, replay.state_hash().await?),
        (confirmed, hash)
    );
    assert_eq!(replay.drawn().len(), 2);

    let text = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, text.replace("\"held\":0,", "\"held\":3,")).unwrap();
    let mut changed = game(&Link::new(0)).replay(&file).headless(Lounge::default()).await?;
    assert_fails(changed.finish_replay().await, &["its match differs at frame"]);
    Ok(())
}

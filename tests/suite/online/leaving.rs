//! Machines that leave, fall silent or come back.

use greenroom::{Link, MatchEnd, MatchEvent, prelude::*};

use super::harness::{ADDRESS, Arena, Lounge, Party, bad_link, game};
use crate::support::Outcome;

#[tokio::test]
async fn whoever_leaves_or_vanishes_the_others_agree_on_the_frame_and_play_on() -> Outcome {
    for (seed, (count, leaver, says_so)) in (0..).zip([
        (2, 1, true),
        (2, 0, false),
        (3, 0, true),
        (3, 2, false),
        (4, 1, true),
        (4, 0, false),
    ]) {
        let mut party = Party::in_arena(&bad_link(seed), &vec![1; count]).await?;
        party.0[leaver].press(Key::Right);
        party.step(40).await?;
        let mut gone = party.0.remove(leaver);
        if says_so {
            gone.quit().await?;
        }
        let before = party.progress(0).frame;
        party.step(if says_so { 200 } else { 400 }).await?;
        assert!(
            party.progress(0).confirmed > before + 60,
            "seed {seed}: {:?}",
            party.events(0).await?
        );
        party.settle().await?;
        let left = party.arena(0).await?.left;
        assert!(matches!(left[..], [(player, _)] if player == leaver), "{left:?}");
        for game in 0..count - 1 {
            assert_eq!(party.arena(game).await?.left, left);
            assert_eq!(party.leaver(game).await?, Some(leaver));
        }
    }
    Ok(())
}

#[tokio::test]
async fn play_goes_on_if_two_vanish_in_turn_and_ends_with_its_cause_if_they_do_together() -> Outcome
{
    for frames_between in [300, 0] {
        let mut party = Party::in_arena(&bad_link(9), &[1; 4]).await?;
        party.0.pop();
        party.step(frames_between).await?;
        party.0.pop();
        party.step(400).await?;
        match party.ending(0).await? {
            Some((_, message)) => {
                assert!(frames_between == 0 && message.contains("lost at once"), "{message}")
            }
            None => assert_eq!((frames_between, party.arena(1).await?.left.len()), (300, 2)),
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_short_silence_is_announced_and_then_play_goes_on() -> Outcome {
    let link = Link::new(0).delay(0.05);
    let mut party = Party::in_arena(&link, &[1, 1]).await?;
    party.step(30).await?;
    let link = link.loss(1.0);
    party.step(90).await?;
    let waiting = party.progress(0);
    assert_eq!(waiting.frame - waiting.confirmed, 29);
    link.loss(0.0);
    party.settle().await?;
    let events = party.events(0).await?;
    let has_come_back = matches!(
        events[..],
        [.., MatchEvent::Interrupted { player: 1, .. }, MatchEvent::Resumed { player: 1, .. }]
    );
    assert!(has_come_back, "{events:?}");
    Ok(())
}

#[tokio::test]
async fn a_spectator_that_vanishes_holds_nobody_up_and_one_that_stays_ends_with_the_host() -> Outcome
{
    let mut party = Party::in_arena(&Link::new(0).delay(0.05), &[1, 0, 0, 1]).await?;
    party.0.remove(1);
    let before = party.progress(0).frame;
    party.step(400).await?;
    assert!(party.progress(0).frame > before + 380);
    party.0[0].with(|_: &mut Lounge, cx| cx.online.leave()).await?;
    party.step(300).await?;
    assert_eq!(party.ending(0).await?.unwrap().0, MatchEnd::Left);
    assert!(party.ending(1).await?.unwrap().1.contains("the host has left"));
    assert_eq!(party.ending(2).await?, None);
    Ok(())
}

#[tokio::test]
async fn a_match_is_left_when_the_scene_that_started_it_exits() -> Outcome {
    let mut party = Party::in_arena(&Link::new(0), &[1, 1]).await?;
    assert_eq!(party.0[1].drawn().len(), 2);
    party.0[1].with(|_: &mut Lounge, cx| cx.stack.go(Lounge::default())).await?;
    party.step(10).await?;
    assert_eq!((party.ending(1).await?.unwrap().0, party.0[1].drawn().len()), (MatchEnd::Left, 0));
    assert_eq!(party.leaver(0).await?, Some(1));
    Ok(())
}

#[tokio::test]
async fn guests_that_vanish_while_they_wait_do_not_spoil_the_start() -> Outcome {
    let (link, mut party) = (Link::new(0).delay(0.05), Party(Vec::new()));
    // A player and a spectator join and vanish. Then the others come.
    for (nth, players) in [1, 1, 0, 1, 1].into_iter().enumerate() {
        let mut game = game(&link).headless(Lounge::default()).await?;
        let connect = move |_: &mut Lounge, cx: &mut Cx| match nth {
            0 => cx.online.players(3).host(Arena::default(), ADDRESS),
            _ => cx.online.local_players(players).join(ADDRESS),
        };
        game.with(connect).await?;
        party.0.push(game);
        party.step(30).await?;
        if nth == 2 {
            party.0.truncate(1);
            party.step(40).await?;
        } else if nth == 3 {
            party.step(150).await?;
        }
    }
    party.step(60).await?;
    assert!((0..3).all(|game| party.progress(game).verified > 0));
    Ok(())
}

#[tokio::test]
async fn a_spectator_hears_of_a_guest_who_leaves() -> Outcome {
    let mut party = Party::in_arena(&Link::new(0).delay(0.05), &[1, 0, 1]).await?;
    party.0.pop().unwrap().quit().await?;
    party.step(60).await?;
    assert_eq!(party.leaver(1).await?, Some(1));
    Ok(())
}

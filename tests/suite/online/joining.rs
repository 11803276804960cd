//! Gathering a match, and what the machines must agree on.

use greenroom::{Link, MatchEnd, MatchEvent, Transport, prelude::*};
use serde::{Deserialize, Serialize};

use super::harness::{ADDRESS, Arena, Lounge, Party, bad_link, game};
use crate::support::{Outcome, assert_fails};

#[tokio::test]
async fn each_machine_hears_who_has_joined_and_which_players_are_its_own() -> Outcome {
    let link = bad_link(4);
    let games =
        [(1, 1), (2, 0), (3, 2), (4, 1)].map(|(seed, players)| (game(&link).seed(seed), players));
    let mut party = Party::start(Arena::default(), games).await?;
    assert_eq!(party.waits(0).await?[..3], [(1, 4), (3, 4), (4, 4)]);
    for (game, own) in [(0, 0..1), (1, 4..4), (2, 1..3), (3, 3..4)] {
        let is_start =
            |it: &_| matches!(it, MatchEvent::Started { players: 4, local, .. } if *local == own);
        assert!(party.events(game).await?.iter().any(is_start));
    }
    // The arena places its balls at random, so this also shows that all have the host's seed.
    party.settle().await?;

    let mut late = game(&link).headless(Lounge::default()).await?;
    late.with(|_: &mut Lounge, cx| cx.online.join(ADDRESS)).await?;
    party.0.push(late);
    party.step(120).await?;
    assert_eq!(
        party.ending(4).await?,
        Some((MatchEnd::Failed, "the match is full, or has started.".into()))
    );
    Ok(())
}

#[tokio::test]
async fn another_build_is_told_what_differs_and_the_host_waits_on() -> Outcome {
    let link = Link::new(0);
    for (other, named) in [
        (Game::new("chess").link(&link), "the game \"duel\", and this machine has \"chess\""),
        (game(&link).version(3), "version 1 of the game, and this machine has version 3"),
        (game(&link).action("jump", [Key::J]), "list of actions"),
        (game(&link).fixed_step(0.01), "fixed step"),
    ] {
        let mut party = Party::gather(Arena::default(), [(game(&link), 1), (other, 1)]).await?;
        party.step(30).await?;
        let (reason, message) = party.ending(1).await?.unwrap();
        assert!(reason == MatchEnd::Mismatch && message.contains(named), "{message}");
        assert_eq!((party.ending(0).await?, party.0[0].take_warnings().len()), (None, 1));
    }
    Ok(())
}

/// It asks for a file as it enters, and for another in frame 50.
#[derive(Default, Serialize, Deserialize)]
struct Reader {
    frames: u32,
    arrivals: Vec<(String, u32)>,
}

impl Scene for Reader {
    const NAME: &str = "reader";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|it, _, asset: &AssetLoaded| it.arrivals.push((asset.path.clone(), it.frames)));
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.assets.json("first.json");
    }

    fn update(&mut self, cx: &mut Cx) {
        self.frames += 1;
        (self.frames == 50).then(|| cx.assets.json("later.json"));
    }
}

async fn readers(guests_files: [&'static [u8]; 2]) -> Result<Party, Error> {
    let link = bad_link(5);
    let with = |[first, later]: [&'static [u8]; 2]| {
        (game(&link).scene::<Reader>().embed("first.json", first).embed("later.json", later), 1)
    };
    let mut party =
        Party::gather(Reader::default(), [with([b"[1,\n2]", b"3"]), with(guests_files)]).await?;
    party.step(300).await?;
    Ok(party)
}

#[tokio::test]
async fn assets_arrive_in_the_same_frame_whatever_their_line_endings() -> Outcome {
    let mut party = readers([b"\xef\xbb\xbf[1,\r\n2]", b"3"]).await?;
    party.settle().await?;
    for game in &mut party.0 {
        let arrivals = game.with(|it: &mut Reader, _| it.arrivals.clone()).await?;
        assert_eq!(arrivals, [("first.json".into(), 0), ("later.json".into(), 50)]);
    }
    Ok(())
}

#[tokio::test]
async fn an_asset_that_differs_is_named_on_both_machines() -> Outcome {
    for (files, named, has_begun) in
        [([&b"[1,\n9]"[..], b"3"], "first.json", false), ([b"[1,\n2]", b"4"], "later.json", true)]
    {
        let mut party = readers(files).await?;
        for game in 0..2 {
            let (reason, message) = party.ending(game).await?.unwrap();
            assert!(reason == MatchEnd::Mismatch && message.contains(named), "{message}");
            assert_eq!(party.progress(game).frame > 0, has_begun);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_guest_gives_up_on_a_silent_host_and_a_host_frees_a_silent_guests_place() -> Outcome {
    let link = Link::new(0);
    let mut alone = Party(vec![game(&link).headless(Lounge::default()).await?]);
    alone.0[0].with(|_: &mut Lounge, cx| cx.online.join("nobody")).await?;
    alone.0[0].step(21 * 60).await?;
    assert!(alone.ending(0).await?.unwrap().1.contains("the host does not answer"));

    alone.0[0]
        .with(|_: &mut Lounge, cx| cx.online.players(3).host(Arena::default(), ADDRESS))
        .await?;
    alone.0.push(game(&link).headless(Lounge::default()).await?);
    alone.0[1].with(|_: &mut Lounge, cx| cx.online.join(ADDRESS)).await?;
    alone.step(20).await?;
    alone.0[0].step(4 * 60).await?;
    let events = alone.events(0).await?;
    assert!(
        matches!(
            events[1..],
            [
                MatchEvent::Waiting { joined: 1, players: 3, .. },
                MatchEvent::Waiting { joined: 2, players: 3, .. },
                MatchEvent::Waiting { joined: 1, players: 3, .. }
            ]
        ),
        "{events:?}"
    );
    Ok(())
}

#[tokio::test]
async fn a_match_that_cannot_be_is_a_fault_at_its_line() -> Outcome {
    let mut game = game(&Link::new(0)).headless(Lounge::default()).await?;
    type Call = fn(&mut Cx);
    let calls: [(Call, &str); 5] = [
        (|cx| cx.online.players(5).host(Arena::default(), "a"), "Give 2 to 4"),
        (|cx| cx.online.local_players(0).host(Arena::default(), "a"), "local players is 0"),
        (|cx| cx.online.input_delay(16).join("a"), "Give 0 to 15"),
        (|cx| cx.online.local_players(3).join("a"), "`Game::players` is 2"),
        (|cx| cx.online.host(Reader::default(), "a"), "Register it"),
    ];
    for (call, remedy) in calls {
        assert_fails(game.with(move |_: &mut Lounge, cx| call(cx)).await, &[remedy, "joining.rs"]);
    }
    Ok(())
}

#[test]
fn text_is_a_room_or_an_address_by_its_scheme() {
    assert_eq!(Transport::from(" WSS://a.example/b "), Transport::webrtc("WSS://a.example/b"));
    assert_eq!(Transport::from("[::1]:7000"), Transport::udp("[::1]:7000"));
}

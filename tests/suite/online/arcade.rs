//! The arcade's two online games, from its lobby.

use greenroom::prelude::*;
use greenroom_examples::{Adventurer, Crypt, Item, Title, Versus, arcade, next_waypoint};

use super::harness::{Party, bad_link};
use crate::support::Outcome;

async fn from_the_lobby(is_crypt: bool) -> Result<Party, Error> {
    let (link, mut party) = (bad_link(10), Party(Vec::new()));
    for button in ["Host", "Join"] {
        let mut game = arcade().workers(0).link(&link).headless(Title).await?;
        game.click("Online").await?;
        if is_crypt {
            game.click("Game").await?;
        }
        game.click(button).await?;
        party.0.push(game);
    }
    party
        .until(|party| party.0.iter().all(|it| it.match_progress().is_some_and(|it| it.frame > 5)))
        .await?;
    Ok(party)
}

fn shows(game: &Headless, text: &str) -> bool {
    game.texts().iter().any(|it| it == text)
}

#[tokio::test]
async fn rally_is_played_to_its_end_and_again_and_a_menu_stops_nobody() -> Outcome {
    let mut party = from_the_lobby(false).await?;
    assert!(shows(&party.0[1], "You are player 2"));
    party.0[1].tap(Key::Escape).await?;
    assert_eq!(party.0[1].stack(), ["lobby", "match_menu"]);
    party.settle().await?;
    party.0[1].click("Resume").await?;

    party.0.iter_mut().for_each(|game| game.press(Key::Up));
    party.until(|party| shows(&party.0[0], "Play again")).await?;
    party.0[0].click("Play again").await?;
    party.settle().await?;
    assert_eq!(party.0[1].with(|rally: &mut Versus, _| rally.points).await?, [0, 0]);

    party.0[1].tap(Key::Escape).await?;
    party.0[1].click("Leave the match").await?;
    party.step(30).await?;
    assert!(shows(&party.0[0], "Player 2 has left") && shows(&party.0[1], "Join"));
    assert!(party.0.iter_mut().all(|game| game.take_warnings().is_empty()));
    Ok(())
}

#[tokio::test]
async fn in_the_crypt_the_guest_talks_and_opens_the_bag_on_their_own_machine() -> Outcome {
    let mut party = from_the_lobby(true).await?;
    let way = |_: &mut Crypt, cx: &mut Cx| {
        let at = cx
            .world
            .iter::<(&Adventurer, &Transform)>()
            .find(|it| it.1.0.player == 1)
            .unwrap()
            .1
            .1
            .pos;
        let goal = vec2(328.0, 122.0);
        (at.distance(goal) > 5.0)
            .then(|| (next_waypoint(cx, at, goal).unwrap_or(goal) - at).normalize())
    };
    while let Some(way) = party.0[1].with(way).await? {
        assert!(party.progress(1).frame < 900, "the guest never gets to the ghost");
        party.0[1].move_axis(PadAxis::LeftX, way.x);
        party.0[1].move_axis(PadAxis::LeftY, way.y);
        party.step(3).await?;
    }
    party.0[1].move_axis(PadAxis::LeftX, 0.0);
    party.0[1].move_axis(PadAxis::LeftY, -1.0);
    party.step(4).await?;
    party.0[1].move_axis(PadAxis::LeftY, 0.0);
    party.0[1].tap(Key::Space).await?;
    party.settle().await?;
    assert_eq!(
        (party.0[0].stack(), party.0[1].stack()),
        (vec!["lobby"], vec!["lobby", "crypt_talk"])
    );

    party.0[1].type_text("Ada");
    party.step(1).await?;
    for answer in ["That is my name", "I could use some help", "I will", "Farewell"] {
        party.0[1].click(answer).await?;
        party.step(1).await?;
    }
    party.step(10).await?;
    party.settle().await?;
    let quest = party.0[0].with(|crypt: &mut Crypt, _| crypt.quest.clone()).await?;
    assert_eq!((&*quest.name, quest.bag[0]), ("Ada", Some(Item::Potion)));

    party.0[1].tap(Key::I).await?;
    party.settle().await?;
    assert_eq!(
        (party.0[0].stack(), party.0[1].stack()),
        (vec!["lobby"], vec!["lobby", "crypt_bag"])
    );
    party.0[1].press(Key::I);
    party.settle().await?;
    assert_eq!(party.0[1].stack(), ["lobby"]);
    Ok(())
}

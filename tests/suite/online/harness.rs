//! Several games on one link, each with a [`Lounge`], and an [`Arena`] for them to play.

use greenroom::{Link, MatchEvent, MatchProgress, prelude::*};
use serde::{Deserialize, Serialize};

use crate::support::Outcome;

pub(crate) const ADDRESS: &str = "the host";

/// The scene outside the match. It notes what it hears.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Lounge {
    pub(crate) events: Vec<MatchEvent>,
    pub(crate) letters: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Note(pub(crate) String);

impl Scene for Lounge {
    const NAME: &str = "lounge";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|lounge, _, event: &MatchEvent| lounge.events.push(event.clone()));
        wire.on(|lounge, _, note: &Note| lounge.letters.push(note.clone()));
    }
}

/// Each player pushes a ball with "right", and the balls collide.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Arena {
    pub(super) frames: u32,
    /// For each player, the frames in which "fire" went down.
    pub(super) shots: [Vec<u32>; 4],
    pub(super) commands: Vec<(usize, Note)>,
    /// Who has left, and in which frame.
    pub(super) left: Vec<(usize, u32)>,
}

#[derive(Serialize, Deserialize)]
struct Ball(usize);

impl Scene for Arena {
    const NAME: &str = "arena";

    fn wire(wire: &mut Wire<Self>) {
        wire.saves::<(Ball,)>();
        wire.on_command(|arena, _, player, note: &Note| {
            arena.commands.push((player, note.clone()))
        });
        wire.on(|arena, _, event: &MatchEvent| {
            let MatchEvent::Left { player, .. } = *event else { panic!("a match heard {event:?}") };
            arena.left.push((player, arena.frames));
        });
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(480.0, 400.0), Collider::rect(2_000.0, 20.0)));
        for player in 0..cx.players.count() {
            let at = Transform::at(400.0 + 30.0 * player as f32, cx.rng.range(300.0..380.0));
            cx.world.spawn((
                Ball(player),
                at,
                Shape::circle(10.0),
                Body::dynamic(),
                Collider::circle(10.0),
            ));
        }
    }

    fn fixed_update(&mut self, cx: &mut Cx) {
        self.frames += 1;
        for (_, (Ball(player), body)) in cx.world.each::<(&Ball, &mut Body)>() {
            let input = cx.input.player(*player);
            body.velocity.x = if input.is_down("right") { 90.0 } else { -20.0 };
            self.shots[*player].extend(input.just_pressed("fire").then_some(self.frames));
        }
    }
}

pub(super) fn game(link: &Link) -> Game {
    let game = Game::new("duel").workers(0).link(link).scene::<Arena>().players(2);
    let game = game.action("right", Key::Right | Pad::LeftStickRight).action("fire", [Key::Space]);
    game.player_action(1, "fire", [Key::F])
}

pub(super) fn bad_link(seed: u64) -> Link {
    Link::new(seed).delay(0.15).jitter(0.03).loss(0.1)
}

/// The games of one match. The first is the host.
pub(crate) struct Party(pub(crate) Vec<Headless>);

impl Party {
    /// Has each game connect with its number of players, without waiting for the match to start.
    pub(crate) async fn gather(
        scene: impl Into<AnyScene> + Send + 'static,
        games: impl IntoIterator<Item = (Game, usize)>,
    ) -> Result<Self, Error> {
        let (games, mut scene, mut party) = (Vec::from_iter(games), Some(scene), Self(Vec::new()));
        let players = games.iter().map(|it| it.1).sum();
        for (game, local) in games {
            let (mut game, scene) = (game.headless(Lounge::default()).await?, scene.take());
            let connect = move |_: &mut Lounge, cx: &mut Cx| match scene {
                Some(scene) => cx.online.players(players).local_players(local).host(scene, ADDRESS),
                None => cx.online.local_players(local).join(ADDRESS),
            };
            game.with(connect).await?;
            party.0.push(game);
            // The games join in order, so that each knows its players' numbers.
            for _ in 0..300 {
                if !party.events(party.0.len() - 1).await?.is_empty() {
                    break;
                }
                party.step(1).await?;
            }
        }
        Ok(party)
    }

    /// Returns once every game has played a frame of the match.
    pub(crate) async fn start(
        scene: impl Into<AnyScene> + Send + 'static,
        games: impl IntoIterator<Item = (Game, usize)>,
    ) -> Result<Self, Error> {
        let mut party = Self::gather(scene, games).await?;
        party
            .until(|party| {
                party.0.iter().all(|it| it.match_progress().is_some_and(|it| it.frame > 0))
            })
            .await?;
        Ok(party)
    }

    /// Starts an [`Arena`], with this many players at each machine.
    pub(super) async fn in_arena(link: &Link, players: &[usize]) -> Result<Self, Error> {
        Self::start(Arena::default(), players.iter().map(|&it| (game(link), it))).await
    }

    pub(crate) async fn step(&mut self, frames: u32) -> Outcome {
        for _ in 0..frames {
            for game in &mut self.0 {
                game.step(1).await?;
            }
        }
        Ok(())
    }

    pub(crate) async fn until(&mut self, is_done: impl Fn(&Self) -> bool) -> Outcome {
        for _ in 0..1_500 {
            if is_done(self) {
                return Ok(());
            }
            self.step(1).await?;
        }
        let warnings = Vec::from_iter(self.0.iter_mut().map(Headless::take_warnings));
        panic!(
            "it never happened: {:?} {warnings:?}",
            Vec::from_iter(self.0.iter().map(Headless::match_progress))
        );
    }

    /// Plays until every game has verified all the input that any has been given so far.
    pub(crate) async fn settle(&mut self) -> Outcome {
        let frame =
            self.0.iter().filter_map(Headless::match_progress).map(|it| it.frame).max().unwrap()
                + 5;
        self.until(|party| {
            party.0.iter().all(|it| it.match_progress().is_some_and(|it| it.verified > frame))
        })
        .await
    }

    pub(crate) fn progress(&self, game: usize) -> &MatchProgress {
        self.0[game].match_progress().unwrap()
    }

    pub(crate) async fn events(&mut self, game: usize) -> Result<Vec<MatchEvent>, Error> {
        self.0[game].with(|lounge: &mut Lounge, _| lounge.events.clone()).await
    }

    /// For each `Waiting` that this game has heard, how many of how many players had joined.
    pub(super) async fn waits(&mut self, game: usize) -> Result<Vec<(usize, usize)>, Error> {
        let counts = |event| match event {
            MatchEvent::Waiting { joined, players, .. } => Some((joined, players)),
            _ => None,
        };
        Ok(self.events(game).await?.into_iter().filter_map(counts).collect())
    }

    /// The player who has left, if that is the last that this game has heard.
    pub(super) async fn leaver(&mut self, game: usize) -> Result<Option<usize>, Error> {
        Ok(match self.events(game).await?.last() {
            Some(MatchEvent::Left { player, .. }) => Some(*player),
            _ => None,
        })
    }

    /// How this game's match has ended, if it has.
    pub(crate) async fn ending(
        &mut self,
        game: usize,
    ) -> Result<Option<(greenroom::MatchEnd, String)>, Error> {
        Ok(self.events(game).await?.into_iter().find_map(|event| match event {
            MatchEvent::Ended { reason, message, .. } => Some((reason, message)),
            _ => None,
        }))
    }

    pub(super) async fn arena(&mut self, game: usize) -> Result<Arena, Error> {
        self.0[game].with(|arena: &mut Arena, _| arena.clone()).await
    }
}

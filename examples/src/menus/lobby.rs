//! Hosting and joining a match. The match itself is drawn under this scene.

use greenroom::{Invitation, MatchEnd, MatchEvent, prelude::*};
use serde::{Deserialize, Serialize};

use super::{BUTTON_WIDTH, Title};
use crate::{
    Crypt, Rally, Versus,
    controls::{BACK, DOWN, FIRE, LEFT, PAUSE, RIGHT, UP},
    look::{self, AMBER, MIST, NIGHT},
};

const GAMES: [(&str, &str); 2] = [(Versus::NAME, "Rally"), (Crypt::NAME, "Crypt")];
const NEWS_SECONDS: f32 = 4.0;

/// The menu for playing online.
#[derive(Serialize, Deserialize)]
pub struct Lobby {
    game: String,
    address: String,
    stage: Stage,
    news: String,
    /// During a match, the news shows for as long as this runs.
    showing_news: TimerId,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Stage {
    Choosing,
    Connecting(Role),
    Playing,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Role {
    Host,
    Guest,
    Spectator,
}

/// The pause menu of a match, which goes on behind it.
#[derive(Serialize, Deserialize)]
pub(crate) struct MatchMenu;

impl Default for Lobby {
    fn default() -> Self {
        let (game, address) = (Versus::NAME.into(), "127.0.0.1:7000".into());
        Self {
            game,
            address,
            stage: Stage::Choosing,
            news: String::new(),
            showing_news: TimerId::default(),
        }
    }
}

impl Scene for Lobby {
    const NAME: &str = "lobby";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(Self::hear);
        wire.on_press(PAUSE, |lobby, cx| {
            _ = (lobby.stage == Stage::Playing).then(|| cx.stack.push(MatchMenu))
        });
        wire.on_press(BACK, |lobby, cx| match lobby.stage {
            Stage::Choosing => _ = cx.stack.go(Title),
            Stage::Connecting(_) => cx.online.leave(),
            Stage::Playing => {}
        });
    }

    fn enter(&mut self, cx: &mut Cx) {
        if let Stage::Connecting(role) = self.stage {
            self.connect(cx, role);
        }
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        if self.stage == Stage::Playing {
            return self.over_the_match(cx, view);
        }
        look::sky(cx, view);
        look::enlarge_for_touch(cx, view);
        view.panel(Anchor::Center, |view| {
            view.text("PLAY ONLINE").size(28.0).bold();
            match self.stage {
                Stage::Choosing => self.form(view),
                _ => _ = view.button("Cancel", |_, cx| cx.online.leave()).width(BUTTON_WIDTH),
            }
            view.text(&self.news).size(16.0).color(AMBER).wrap(460.0);
        });
    }
}

impl Lobby {
    /// The lobby for `--host` and `--join`.
    pub(crate) fn invited(Invitation { hosting, address, scene, .. }: Invitation) -> Self {
        // Rally for two is a scene of its own.
        let game = scene.filter(|it| it != Rally::NAME).unwrap_or(Versus::NAME.into());
        let stage = Stage::Connecting(if hosting { Role::Host } else { Role::Guest });
        Self { game, address, stage, ..Self::default() }
    }

    fn connect(&mut self, cx: &mut Cx, role: Role) {
        let address = &self.address;
        match role {
            Role::Host => cx.online.host(AnyScene::named(&self.game, ()), address),
            Role::Guest => cx.online.join(address),
            Role::Spectator => cx.online.local_players(0).join(address),
        }
        (self.stage, self.news) = (Stage::Connecting(role), format!("Looking for {address}"));
    }

    fn hear(&mut self, cx: &mut Cx, event: &MatchEvent) {
        self.news = match event {
            MatchEvent::Waiting { joined, players, .. } => {
                format!("{joined} of {players} players are at {}", self.address)
            }
            MatchEvent::Started { local, .. } => {
                self.stage = Stage::Playing;
                local
                    .clone()
                    .next()
                    .map_or("You are watching".into(), |it| format!("You are player {}", it + 1))
            }
            MatchEvent::Interrupted { player, .. } => format!("Waiting for player {}", player + 1),
            MatchEvent::Resumed { player, .. } => format!("Player {} is back", player + 1),
            MatchEvent::Left { player, .. } => format!("Player {} has left", player + 1),
            MatchEvent::Ended { reason, message, .. } => {
                self.stage = Stage::Choosing;
                let menus =
                    cx.stack.scenes().iter().filter(|it| !it.global && it.id != cx.stack.me());
                Vec::from_iter(menus.map(|it| it.id))
                    .into_iter()
                    .for_each(|menu| cx.stack.stop(menu));
                if *reason == MatchEnd::Left {
                    String::new()
                } else {
                    format!("No match: {message}")
                }
            }
            _ => return,
        };
        self.showing_news = cx.timers.after(NEWS_SECONDS, ());
    }

    fn form(&self, view: &mut View<Self>) {
        let chosen = GAMES.iter().position(|it| it.0 == self.game).unwrap_or(0);
        view.choice("Game", GAMES.map(|it| it.1), chosen, |lobby, _, nth| {
            lobby.game = GAMES[nth].0.into()
        });
        view.text_field(&self.address, |lobby, _, typed| lobby.address = typed)
            .id("address")
            .width(460.0);
        view.text("The host's address and port, or a ws:// room for browsers")
            .size(14.0)
            .color(MIST);
        view.row(|view| {
            view.button("Host", |lobby, cx| lobby.connect(cx, Role::Host)).focus_first();
            view.button("Join", |lobby, cx| lobby.connect(cx, Role::Guest));
            view.button("Watch", |lobby, cx| lobby.connect(cx, Role::Spectator));
            view.button("Back", |_, cx| cx.stack.go(Title));
        });
    }

    /// A match knows nothing of this machine's screen, so its touch controls are shown from here.
    fn over_the_match(&self, cx: &Cx, view: &mut View<Self>) {
        if cx.timers.is_running(self.showing_news) {
            let news = |view: &mut View<Self>| {
                _ = view.text(&self.news).size(20.0).bold().color(AMBER).outline(3.0, NIGHT)
            };
            view.anchored(Anchor::Bottom, news).offset(0.0, -40.0);
        }
        let stick = |view: &mut View<Self>| _ = view.touch_stick(LEFT, RIGHT, UP, DOWN);
        look::touch_controls(cx, view, 0.0, stick, |view| _ = view.touch_button("Fire", FIRE));
    }
}

impl Scene for MatchMenu {
    const NAME: &str = "match_menu";
    const POLICY: Policy = Policy::MODAL;

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(BACK, |_, cx| cx.stack.close());
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        let width = BUTTON_WIDTH + look::enlarge_for_touch(cx, view);
        view.panel(Anchor::Center, |view| {
            view.text("The match goes on").size(22.0).bold();
            view.button("Resume", |_, cx| cx.stack.close()).width(width);
            view.button("Leave the match", |_, cx| cx.online.leave());
        });
    }
}
